"""Why a row ranks where it does, and what a curator needs in order to place it."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from workbench.curation.marking import Marker
from workbench.errors import WorkbenchError
from workbench.files.spreadsheets import texts
from workbench.knowledge.placing import find_ingredient
from workbench.knowledge.state import Knowledge
from workbench.measurement import decoration, naming, order
from workbench.measurement.value import Measurement
from workbench.settings import checked_count

_RELATIVES = 12
_MARKED = {"before": pl.String, "word": pl.String, "after": pl.String, "guessed": pl.Boolean}


@dataclass(frozen=True, eq=False)
class Explanation:
    tag: str
    ingredient: str | None
    # `unnamed`, `unscored`, `scored`, `ignored` or `deferred`; `all` without a taxonomy.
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


def explain(measurement: Measurement, tag: str, weight: float | None = None, limit: int = 8) -> Explanation:
    """Reads the row's products and neighbours from the catalog. If that fails, they are empty, with a warning."""
    weight, limit, knowledge = measurement.weight_or(weight), checked_count("limit", limit), measurement.knowledge
    stored = measurement.tags.filter(pl.col("tag") == tag)
    ingredient = knowledge.taxonomy.identify(tag) if stored.height else find_ingredient(tag, knowledge.taxonomy)
    if not stored.height and ingredient is None:
        raise WorkbenchError(
            f"No served product has the tag {tag}. Give it as `workbench rank` shows it, prefix included."
        )
    row = ingredient or tag
    spellings = measurement.spellings(row)
    where = state(measurement, row, ingredient)
    queue, tags = (where, [row]) if where in ("unnamed", "unscored") else ("all", spellings)
    rows = measurement.standings(queue).top(weight, None).filter(pl.col("tag").is_in(tags))
    products, near = evidence(measurement, row, weight, limit)
    alike = variants(measurement, tag) if where != "all" and not ingredient else []
    kin, family = relatives(knowledge, ingredient), members(measurement, ingredient, weight)
    return Explanation(tag, ingredient, where, rows, spellings, products, near, kin, alike, family)


def evidence(measurement: Measurement, tag: str, weight: float, limit: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A row's products with their labels marked, and its neighbours."""
    taxonomy = measurement.knowledge.taxonomy
    row = taxonomy.identify(tag) or tag
    carriers = decoration.carriers(measurement, row, weight, limit)
    marker = Marker(measurement.spellings(row) or [row], taxonomy.identify(tag), taxonomy)
    marked = pl.DataFrame([marker.split(label or "") for label in carriers["ingredients_text"]], _MARKED, orient="row")
    return carriers.drop("ingredients_text").hstack(marked), decoration.neighbours(measurement, [row], limit).drop(
        "row"
    )


def neighbours(measurement: Measurement, rows: Sequence[str], limit: int = 5) -> pl.DataFrame:
    """`row, tag, shared, labels, lift`: for up to 50 queue rows, the tags that share their labels unusually often."""
    return decoration.neighbours(
        measurement, [rows] if isinstance(rows, str) else list(rows), checked_count("limit", limit)
    )


def members(measurement: Measurement, ingredient: str | None, weight: float) -> pl.DataFrame:
    """By demand. `verdicts` has a field for each condition; `suspect` is for the chosen condition, or for any."""
    knowledge, conditions = measurement.knowledge, measurement.conditions
    keys = sorted(knowledge.taxonomy.descendants(ingredient)) if ingredient else []
    totals = (
        measurement.totals.filter(naming.among(keys, pl.col("ingredient")))
        .group_by("ingredient")
        .agg(pl.sum("seed", "live"))
    )
    in_view = [measurement.condition] if measurement.condition else conditions
    reasons = (next(filter(None, (knowledge.suspicion(key, name) for name in in_view)), None) for key in keys)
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
    no_verdict: list[tuple[str | None, ...]] = [(None, None)]
    rows = [
        (relation, key, taxonomy.label(key), *judgement)
        for relation, key in family
        for judgement in [(name, rule.verdict) for name, rule in book.verdicts(key).items()] or no_verdict
    ]
    return texts(rows, "relation", "ingredient", "name", "condition", "verdict")


def variants(measurement: Measurement, tag: str) -> list[str]:
    from workbench.suggestions import spelling_variants  # It imports SciPy, which `rank` need not pay for.

    return spelling_variants(
        tag, measurement.standings("unnamed").rows["tag"].to_list(), measurement.knowledge.taxonomy
    )


def state(measurement: Measurement, row: str, ingredient: str | None) -> str:
    knowledge = measurement.knowledge
    if not knowledge.base.entries:
        return "all"
    if ingredient is None and row in knowledge.taxonomy.splits:
        return "split"
    if ingredient is None and knowledge.taxonomy.ignores(row):
        return "ignored"
    if ingredient and knowledge.rule_book.scores(ingredient, measurement.condition):
        return "scored"
    if row in measurement.ledger.hidden():
        return "deferred"
    return "unscored" if ingredient else "unnamed"
