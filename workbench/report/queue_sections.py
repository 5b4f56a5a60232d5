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
from workbench.log import statuses
from workbench.measurement.naming import TAG_QUEUES
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.report.blocks import Block, Columns, DataTable, Section, Text
from workbench.settings import LIVE_SCAN_WEIGHT
from workbench.wording import about_coverage, about_sources, shares, titles
from workbench.wording.tables import for_table, moves

_LEGEND = (
    "Score is seed (the popularity that came with the catalog) plus weight × live (our own lookups). "
    f"An arrow is a row's move against the weight {LIVE_SCAN_WEIGHT}."
)
_ROUNDED = (
    "The sign ≈ marks rounded lookups: a word on one or two products would otherwise give away their counts. The "
    "desk ranks by the exact ones, so its order may differ a little."
)
_COLOURS = "Seed is blue and live is orange."
_ONLY_GAP = "Only gap is the demand of the products that have no other row in these queues."
_ONLY_GAP_FOR_A_CONDITION = "Only gap is the demand of the products that this row alone keeps from an answer."
_MINOR = ("products", "seed", "live", "only_gap", "seed_part")
_NEIGHBOUR_ROWS = 10


def of_tags(measurement: Measurement, queue: str | None) -> Sequence[str]:
    """The queues of tags that `queue` stands for. A queue of barcodes stands for none."""
    if queue is None:
        return measurement.default_queues
    if queue in TAG_QUEUES:
        return (queue,)
    return ()


def banners(measurement: Measurement) -> list[Block]:
    """What a reader must know before trusting any figure."""
    said = []
    if measurement.demo:
        said.append(about_sources.DEMO)
    if measurement.scans.status != "ok":
        said.append(about_sources.scans(measurement.scans))
    said.append(about_sources.missing_knowledge(measurement))
    return [Text(words, "banner") for words in said if words]


def status(measurement: Measurement) -> Section:
    read = [f"Read {measurement.catalog.description}, at weight {figures.number(measurement.weight)}."]
    if measurement.scans.status == "ok":
        read.append(about_sources.scans(measurement.scans))
    read += [about_sources.scope(measurement), _decisions(measurement)]
    return Section("status", "", [*banners(measurement), Text(shares.sentences(*read), "note")])


def sources(measurement: Measurement) -> Section:
    scans, settings, knowledge = measurement.scans, measurement.settings, measurement.knowledge
    tags = figures.counted(measurement.standings("all").rows.height, "tag")
    scored = f"Conditions: {some(measurement.conditions, 20)}." if measurement.conditions else "Nothing is scored."
    measured = f"{months.today()}, at weight {figures.number(measurement.weight)}."
    states = {
        "Catalog": f"{measurement.catalog.description}, with {tags}.",
        "Live counts": shares.sentences(about_sources.scans(scans), about_sources.expiry(scans)),
        "Taxonomy": _read_from(settings.taxonomy, figures.counted(len(knowledge.base.entries), "ingredient")),
        "Rules": f"{_read_from(settings.rules, figures.counted(len(knowledge.rule_book.filed), 'rule'))} {scored}",
        "Decisions": _decisions(measurement),
        "Measured": shares.sentences(measured, about_sources.scope(measurement)),
    }
    warnings = [Text(warning, "note", "Warning:") for warning in measurement.warnings]
    return Section(
        "sources",
        "The sources",
        [*banners(measurement), DataTable(texts(states.items(), "source", "state")), *warnings],
    )


def _read_from(paths: Sequence[str], what: str) -> str:
    if not paths:
        return "None was given."
    return f"{what} from {some([Path(path).name for path in paths])}."


def _decisions(measurement: Measurement) -> str:
    path = measurement.settings.log_path
    made = statuses.made(measurement.ledger)
    if not made and not path.exists():
        return f"There is no decision log yet at {path.name}."
    return f"{figures.counted(made, 'decision')} in {path.name}."


def queues(measurement: Measurement, names: Sequence[str], weight: float, top: int) -> Section:
    columns: list[list[Block]] = []
    minor_legend = _COLOURS
    for queue in names:
        rows = measurement.queue(queue, weight, top).drop("proposed", "suspect", strict=False)
        # A notebook's reader may filter on the move, so it stays a number until it is drawn.
        shown = for_table(measurement, queue, rows, weight).with_columns(move=moves(measurement, queue, rows))
        table = DataTable(shown, {"move": f"vs {LIVE_SCAN_WEIGHT}"}, _MINOR, queue)
        columns.append([Text(titles.QUEUE_TITLES[queue], "heading"), table])
        if "only_gap" in rows:
            minor_legend = f"{_COLOURS} {_ONLY_GAP_FOR_A_CONDITION if measurement.condition else _ONLY_GAP}"
    legend = f"{_LEGEND} {_ROUNDED}" if measurement.rounds_lookups else _LEGEND
    return Section("queues", "The queues", [Columns(columns), Text(legend, "note"), Text(minor_legend, "note minor")])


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
    title = titles.QUEUE_TITLES["products"]
    if not measurement.scans.lookups:
        return Section("products", title, [Text(about_coverage.NO_LOOKUPS)])
    totals = measurement.queue("products", limit=None).group_by("problem").agg(pl.sum("live"), barcodes=pl.len())
    totals = totals.sort("live", "problem", descending=[True, False])
    lookups = measurement.subtotals(totals["live"].to_numpy(), totals["barcodes"].to_numpy())
    finding = (
        f"Of {figures.counted(measurement.scans.lookups, 'lookup')}, "
        f"{shares.whole_percent(int(lookups.sum()), measurement.scans.lookups)} went to "
        f"{figures.counted(int(totals['barcodes'].sum()), 'barcode')} whose ingredients the app cannot read."
    )
    note = "A saved report holds no barcode with its count. The desk and “workbench rank --queue products” list them."
    rows = totals.select(
        pl.col("problem").replace(titles.BUCKET_TITLES),
        "barcodes",
        pl.Series("share", lookups / measurement.scans.lookups, pl.Float64),
    )
    table = DataTable(rows, {"share": "share of lookups"}, whole_percents=True)
    return Section("products", title, [Text(finding), Columns([[table], []]), Text(note, "note")])


def neighbours(measurement: Measurement, names: Sequence[str]) -> Section:
    tags: list[str] = []
    if names:
        tags = measurement.queue(names[0], limit=_NEIGHBOUR_ROWS)["tag"].to_list()
    found = read_neighbours(measurement, tags)
    title = f"What the first {len(tags)} rows share labels with"
    if found.is_empty():
        return Section("neighbours", title, [Text("There are no neighbours to show.", "note")])
    beside = [", ".join(labels(measurement, found.filter(pl.col("row") == row)["tag"])) for row in tags]
    rows = named(measurement, texts(zip(tags, beside, strict=True), "tag", "unusually_often_beside"))
    return Section("neighbours", title, [DataTable(rows)])
