"""What the app would answer for a product, and why."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from workbench import barcodes as barcode_rules
from workbench.curation import arguments
from workbench.errors import UsageError
from workbench.knowledge.state import Knowledge
from workbench.measurement import judging, naming, reading
from workbench.measurement.shelf import Rack
from workbench.measurement.value import Measurement
from workbench.sources import connect, matching

_TEXTS = ("product_name", "brands", "ingredients_text")


@dataclass(frozen=True)
class JudgedTag:
    tag: str
    ingredient: str | None
    name: str
    # `named`, `unnamed` or `ignored`.
    state: str
    # By condition: its verdict, the rule or decision behind that, and why it is a suspect.
    verdicts: Mapping[str, str]
    rules: Mapping[str, str]
    suspect: Mapping[str, str]


@dataclass(frozen=True)
class Product:
    # As it was asked for.
    barcode: str
    # `absent`, `withheld`, `other_country` or `no_ingredients`. Every answer is then `unknown`.
    problem: str | None
    answers: Mapping[str, str]
    tags: Sequence[JudgedTag]
    # The stored tags that --drop-implied leaves out.
    implied: Sequence[str] = ()
    product_name: str | None = None
    brands: str | None = None
    ingredients_text: str | None = None


def product(barcodes: str | Iterable[str], measurement: Measurement | None = None, **settings: Any) -> list[Product]:
    """The answer for each barcode and condition. Their rows are read from the catalog now."""
    wanted = [str(each).strip() for each in ([barcodes] if isinstance(barcodes, str) else barcodes)]
    for barcode in (each for each in wanted if not barcode_rules.is_valid(each)):
        raise UsageError(f"{barcode[:40]!r} is not a barcode. Expected 4 to 24 digits.")
    ledger, chosen = arguments.known(measurement, settings)
    knowledge, conditions = ledger.knowledge, ledger.knowledge.conditions(chosen.condition)
    catalog = measurement.catalog if measurement else connect.catalog(chosen)
    with catalog.transaction() as view:
        queries = reading.asking(catalog, view, chosen, None)
        spelled, rows = matching.locate(queries, pl.Series(wanted, dtype=pl.String))
        rows = rows.join(queries.labels(spelled.drop_nulls().unique().to_list()), on="barcode").with_row_index(
            "product"
        )

    pairs = rows.filter(pl.col("problem").is_null()).select("product", tag="tags").explode("tag")
    pairs = pairs.filter(pl.col("tag") != "").unique(maintain_order=True)
    tags = naming.named(pairs.select("tag").unique(), knowledge.taxonomy)
    pairs = pairs.join(tags.with_row_index("row"), on="tag", maintain_order="left")
    printed = rows.select("product", tag="printed").explode("tag").join(tags.with_row_index("row"), on="tag")
    rack = Rack.of(rows, pairs, printed).counting(tags["tag"], knowledge.base if chosen.drop_implied else None)
    counted = set(zip(*(each.tolist() for each in rack.counted), strict=True))
    verdicts = judging.judge(tags, knowledge.rule_book, rack.counted, rows.height, [*conditions, None])
    answers = {name: each.answers() for name, each in zip(conditions, verdicts, strict=False)}
    judged = {tag: _judged(tag, knowledge, conditions) for tag in tags["tag"]}
    own: dict[tuple[int, bool], list[str]] = {}
    for place, tag, number in pairs.select("product", "tag", "row").iter_rows():
        own.setdefault((place, (place, number) in counted), []).append(tag)

    def found(barcode: str, row: Mapping[str, Any] | None) -> Product:
        if row is None:
            return Product(barcode, "absent", dict.fromkeys(conditions, "unknown"), [])
        place = row["product"]
        return Product(
            barcode,
            row["problem"] or (None if verdicts[-1].worded[place] else "no_ingredients"),
            {name: judging.ANSWERS[each[place]] for name, each in answers.items()},
            [judged[tag] for tag in own.get((place, True), ())],
            own.get((place, False), []),
            *(row[name] for name in _TEXTS),
        )

    by_barcode = {row["barcode"]: row for row in rows.iter_rows(named=True)}
    return [found(barcode, by_barcode.get(row)) for barcode, row in zip(wanted, spelled, strict=True)]


def _judged(tag: str, knowledge: Knowledge, conditions: Sequence[str]) -> JudgedTag:
    taxonomy = knowledge.taxonomy
    key = taxonomy.identify(tag)
    rules = {name: rule for name, rule in knowledge.rule_book.verdicts(key).items() if name in conditions}
    return JudgedTag(
        tag,
        key,
        taxonomy.label(key or tag),
        "named" if key else "ignored" if taxonomy.ignores(tag) else "unnamed",
        {name: rule.verdict for name, rule in rules.items()},
        {name: str(rule) for name, rule in rules.items()},
        {name: reason for name in conditions if (reason := knowledge.tag_suspicion(tag, name))},
    )
