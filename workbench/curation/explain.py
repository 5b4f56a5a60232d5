"""Why a row ranks where it does, and what a curator needs in order to place it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from workbench.curation.marking import Marker
from workbench.curation.words import Blocker, blockers
from workbench.errors import WorkbenchError
from workbench.files.spreadsheets import texts
from workbench.knowledge.how_read import how_read
from workbench.knowledge.placing import find_ingredient
from workbench.knowledge.state import Knowledge
from workbench.language.tags import in_tag_form
from workbench.measurement import decoration, naming, order
from workbench.measurement.value import Measurement
from workbench.settings import checked_count

_RELATIVES = 12
_MARKED = {"before": pl.String, "word": pl.String, "after": pl.String, "guessed": pl.Boolean}


@dataclass(frozen=True, eq=False)
class Explanation:
    tag: str
    ingredient: str | None
    # `unnamed`, `unscored`, `scored`, `ignored`, `split`, `read` or `deferred`; `all` without a taxonomy.
    state: str
    # Its row in its queue, or the rows of its stored spellings in `all`.
    rows: pl.DataFrame
    spellings: list[str]
    # `barcode, product_name, brands, seed, live`, and the label text as `before, word, after`. Where the label
    # does not print the tag, as in another language, `word` is the likeliest phrase and `guessed` is true.
    products: pl.DataFrame
    neighbours: pl.DataFrame
    # `relation, ingredient, name, condition, verdict`, for itself, its parents, its children and its siblings.
    relatives: pl.DataFrame
    # For an unknown word, the other unnamed tags that one decision could cover, closest first.
    variants: list[str]
    # `ingredient, name, score, verdicts, suspect, reason`: every descendant, which a family verdict would cover.
    members: pl.DataFrame
    # The ingredients of a word that is split or read.
    parts: list[str] = field(default_factory=list)
    # For a word that names nothing: how it was read from known words, or what stands in the way; and its unknown words.
    reading: str | None = None
    blockers: list[Blocker] = field(default_factory=list)


def explain(measurement: Measurement, tag: str, weight: float | None = None, limit: int = 8) -> Explanation:
    """Reads the row's products and neighbours from the catalog. If that fails, they are empty, with a warning."""
    weight, limit, knowledge = measurement.weight_or(weight), checked_count("limit", limit), measurement.knowledge
    taxonomy = knowledge.taxonomy
    if in_tag_form(tag) in measurement.totals["tag"]:
        tag = in_tag_form(tag)
        ingredient = taxonomy.identify(tag)
    else:
        ingredient = find_ingredient(tag, taxonomy)
        if ingredient is None:
            raise WorkbenchError(
                f"No served product has the tag {tag}.",
                command="Give it as `workbench rank` shows it, prefix included.",
            )
    row = ingredient or tag
    spellings = measurement.spellings(row)
    where = state(measurement, row, ingredient)
    if where in naming.GAP_QUEUES:
        rows = measurement.standings(where).top(weight, None).filter(tag=row)
    else:
        rows = measurement.standings("all").top(weight, None).filter(naming.among(spellings, pl.col("tag")))
    products, near = evidence(measurement, row, weight, limit)
    alike = []
    if where != "all" and not ingredient:
        alike = variants(measurement, tag)
    kin, family = relatives(knowledge, ingredient), members(measurement, ingredient, weight)
    split = taxonomy.split_of(tag)
    parts = [*split.parts] if split else []
    reading = how_read(tag, taxonomy), blockers(measurement, [tag], weight)[tag]
    return Explanation(tag, ingredient, where, rows, spellings, products, near, kin, alike, family, parts, *reading)


def evidence(measurement: Measurement, tag: str, weight: float, limit: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A row's products with their labels marked, and its neighbours."""
    row = measurement.knowledge.taxonomy.identify(tag) or tag
    carriers = decoration.carriers(measurement, row, weight, limit)
    return marked(measurement, row, carriers), decoration.neighbours(measurement, [row], limit).drop("row")


def marked(measurement: Measurement, row: str, carriers: pl.DataFrame) -> pl.DataFrame:
    """Some of a row's products, each with its label cut at the place where the row's word stands."""
    taxonomy = measurement.knowledge.taxonomy
    marker = Marker(measurement.spellings(row) or [row], taxonomy.identify(row), taxonomy)
    parts = pl.DataFrame([marker.split(label or "") for label in carriers["ingredients_text"]], _MARKED, orient="row")
    return carriers.drop("ingredients_text").hstack(parts)


def neighbours(measurement: Measurement, rows: Sequence[str], limit: int = 5) -> pl.DataFrame:
    """`row, tag, shared, labels, lift`: for up to 50 queue rows, the tags that share their labels unusually often."""
    if isinstance(rows, str):
        rows = [rows]
    return decoration.neighbours(measurement, list(rows), checked_count("limit", limit))


def members(measurement: Measurement, ingredient: str | None, weight: float) -> pl.DataFrame:
    """By demand. `verdicts` has a field for each condition; `suspect` is for the chosen condition, or for any."""
    knowledge, conditions = measurement.knowledge, measurement.conditions
    keys = sorted(knowledge.taxonomy.descendants(ingredient)) if ingredient else []
    demand = measurement.tags.filter(naming.among(keys, pl.col("ingredient")))
    totals = demand.group_by("ingredient").agg(pl.sum("seed", "live"))
    in_view = [measurement.condition] if measurement.condition else conditions
    reasons = [_first_suspicion(knowledge, key, in_view) for key in keys]
    rows = texts(zip(keys, map(knowledge.taxonomy.label, keys), reasons, strict=True), "ingredient", "name", "reason")
    rows = rows.join(totals, on="ingredient", how="left", maintain_order="left").fill_null(0)
    verdicts = [
        pl.Series(name, [knowledge.rule_book.verdict(key, name) for key in keys], pl.String) for name in conditions
    ]
    return rows.select(
        "ingredient",
        "name",
        score=pl.Series(order.scores(rows["seed"].to_numpy(), rows["live"].to_numpy(), weight)),
        verdicts=pl.DataFrame(verdicts).to_struct() if verdicts else pl.Series([{}] * len(keys), dtype=pl.Struct([])),
        suspect=pl.col("reason").is_not_null(),
        reason="reason",
    ).sort("score", "ingredient", descending=[True, False])


def _first_suspicion(knowledge: Knowledge, ingredient: str, conditions: Sequence[str]) -> str | None:
    for condition in conditions:
        if reason := knowledge.suspicion(ingredient, condition):
            return reason
    return None


def relatives(knowledge: Knowledge, ingredient: str | None) -> pl.DataFrame:
    taxonomy, book = knowledge.taxonomy, knowledge.rule_book
    family: list[tuple[str, str]] = []
    if ingredient:
        parents = taxonomy.entries[ingredient].parents
        others = {key: "sibling" for parent in parents for key in taxonomy.children[parent] if key != ingredient}
        others |= dict.fromkeys(taxonomy.children.get(ingredient, ()), "child")
        # Only a relative with a verdict helps to choose one.
        judged = [(relation, key) for key, relation in others.items() if book.verdicts(key)]
        family = [("itself", ingredient), *(("parent", key) for key in parents), *sorted(judged)[:_RELATIVES]]
    rows: list[tuple[str | None, ...]] = []
    for relation, key in family:
        verdicts = book.verdicts(key)
        rows += [(relation, key, taxonomy.label(key), name, rule.verdict) for name, rule in verdicts.items()]
        if not verdicts:
            rows.append((relation, key, taxonomy.label(key), None, None))
    return texts(rows, "relation", "ingredient", "name", "condition", "verdict")


def variants(measurement: Measurement, tag: str) -> list[str]:
    # It imports SciPy, which `rank` need not pay for.
    from workbench.suggestions.variants import candidates, spelling_variants

    others = candidates(tag, measurement.standings("unnamed").rows["tag"])
    return spelling_variants(tag, others, measurement.knowledge.taxonomy)


def state(measurement: Measurement, row: str, ingredient: str | None) -> str:
    knowledge = measurement.knowledge
    if not knowledge.base.entries:
        return "all"
    if ingredient is None and row in knowledge.taxonomy.splits:
        return "split"
    if ingredient is None and knowledge.taxonomy.split_of(row):
        return "read"
    if ingredient is None and knowledge.taxonomy.ignores(row):
        return "ignored"
    if ingredient and knowledge.rule_book.scores(ingredient, measurement.condition):
        return "scored"
    if row in measurement.ledger.hidden():
        return "deferred"
    return "unscored" if ingredient else "unnamed"
