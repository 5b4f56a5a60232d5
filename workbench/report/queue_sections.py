"""The queues and the state of the sources, as sections. They are saved, so none holds a barcode."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from workbench import figures, months, theme
from workbench.analysis.names import labels, named
from workbench.analysis.weights import weight_map
from workbench.curation.explain import neighbours as read_neighbours
from workbench.files.spreadsheets import texts
from workbench.log import standing
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.report.blocks import Block, Columns, Section, Table, Text
from workbench.settings import LIVE_SCAN_WEIGHT
from workbench.wording import about_sources, titles
from workbench.wording.tables import for_table

_LEGEND = (
    "Score is seed (blue: the popularity that came with the catalog) plus weight × live (orange: our own lookups). The "
    f"arrow is a row's move against the weight {LIVE_SCAN_WEIGHT}. Only gap is the demand of the products that this "
    "row alone keeps from an answer."
)
_NEIGHBOUR_ROWS = 10


def banners(measurement: Measurement) -> list[Block]:
    scans = about_sources.scans(measurement.scans) if measurement.scans.status != "ok" else ""
    return [Text(about_sources.DEMO if measurement.demo else "", "banner"), Text(scans, "banner")]


def sources(measurement: Measurement) -> Section:
    scans, settings, knowledge = measurement.scans, measurement.settings, measurement.knowledge

    def files(paths: Sequence[str]) -> str:
        return f" from {some([Path(path).name for path in paths])}" if paths else ""

    tags = figures.counted(measurement.standings("all").rows.height, "tag")
    states = {
        "Catalog": f"{measurement.catalog.description}, with {tags}.",
        "Live counts": f"{about_sources.scans(scans)} {about_sources.expiry(scans)}",
        "Taxonomy": f"{figures.counted(len(knowledge.base.entries), 'ingredient')}{files(settings.taxonomy)}.",
        "Rules": f"{figures.counted(len(knowledge.rule_book.filed), 'rule')}{files(settings.rules)}. "
        + (f"Conditions: {some(measurement.conditions, 20)}." if measurement.conditions else "Nothing is scored."),
        "Decisions": f"{standing.made(measurement.ledger):,} made.",
        "Measured": f"{months.today()}, at weight {figures.number(measurement.weight)}. "
        f"{about_sources.scope(measurement)}",
    }
    warnings = [Text(warning, "note", "Warning:") for warning in measurement.warnings]
    return Section(
        "sources",
        "The sources",
        [*banners(measurement)[:1], Table(texts(states.items(), "source", "state")), *warnings],
    )


def queues(measurement: Measurement, names: Sequence[str], weight: float, top: int) -> Section:
    def column(queue: str) -> list[Block]:
        rows = for_table(
            measurement, queue, measurement.queue(queue, weight, top).drop("proposed", strict=False), weight
        )
        minor = ("products", "seed", "live", "only_gap", "seed_part")
        return [
            Text(titles.QUEUE_TITLES[queue], "heading"),
            Table(rows, {"move": f"vs {LIVE_SCAN_WEIGHT}"}, minor, queue),
        ]

    return Section("queues", "The queues", [Columns(list(map(column, names))), Text(_LEGEND, "note")])


def sliding(measurement: Measurement, names: Sequence[str], top: int) -> dict[str, Any]:
    """What the report's slider needs: every row that some weight brings into the top."""
    embedded = {}
    for queue in names:
        rows = weight_map(measurement, queue, top).reach
        rows = rows.with_columns(usual=measurement.standings(queue).ranks_of(rows["tag"], LIVE_SCAN_WEIGHT))
        if queue != "all":
            seed, live = measurement.only_gap(rows["tag"])
            rows = rows.with_columns(only_seed=seed, only_live=live)
        embedded[queue] = named(measurement, rows).to_dicts()
    return {"weight": measurement.weight, "steps": theme.WEIGHT_STEPS, "queues": embedded}


def products(measurement: Measurement) -> Section:
    rows = measurement.queue("products", limit=None)
    totals = rows.group_by("problem").agg(barcodes=pl.len(), lookups=pl.sum("live"))
    totals = totals.sort("lookups", "problem", descending=[True, False])
    lookups = figures.counted(int(rows["live"].sum()), "lookup")
    finding = f"{lookups} went to {figures.counted(rows.height, 'barcode')} whose ingredients the app cannot read."
    note = "A saved report holds no barcode with its count. The desk and `workbench rank --queue products` list them."
    table = Table(totals.with_columns(pl.col("problem").replace(titles.BUCKET_TITLES)))
    return Section("products", titles.QUEUE_TITLES["products"], [Text(finding), table, Text(note, "note")])


def neighbours(measurement: Measurement, names: Sequence[str]) -> Section:
    tags = measurement.queue(names[0], limit=_NEIGHBOUR_ROWS)["tag"].to_list() if names else []
    found = read_neighbours(measurement, tags)
    beside = [", ".join(labels(measurement, found.filter(pl.col("row") == row)["tag"])) for row in tags]
    rows = named(measurement, texts(zip(tags, beside, strict=True), "tag", "unusually often beside"))
    body = Table(rows) if found.height else Text("There are no neighbours to show.", "note")
    return Section("neighbours", f"What the first {len(tags)} rows share labels with", [body])
