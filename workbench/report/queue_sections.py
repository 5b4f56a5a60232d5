"""The queues and the state of the sources, as sections. They are saved, so none holds a barcode."""

import json
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from workbench import months, theme
from workbench.analysis import wording
from workbench.analysis.explain import neighbours as read_neighbours
from workbench.analysis.tables import for_table, labels, named
from workbench.analysis.weights import weight_map
from workbench.curation import standing
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.report import markup
from workbench.report.markup import Section, tag
from workbench.settings import LIVE_SCAN_WEIGHT

_TITLES = {"rank": "#", "seed_part": "", "move": f"vs {LIVE_SCAN_WEIGHT}", "name": ""}
_LEGEND = (
    "Score is seed (blue) plus weight × live (orange). The arrow is a row's move against the weight "
    f"{LIVE_SCAN_WEIGHT}. Only gap is the demand of the products that this row alone keeps from an answer."
)
_NEIGHBOUR_ROWS = 10


def banners(measurement: Measurement) -> str:
    scans = wording.scans(measurement.scans) if measurement.scans.status != "ok" else ""
    return tag("p", wording.DEMO if measurement.demo else "", "banner") + tag("p", scans, "banner")


def sources(measurement: Measurement) -> Section:
    scans = measurement.scans
    settings, knowledge = measurement.settings, measurement.knowledge

    def files(paths: Sequence[str]) -> str:
        return f" from {some([Path(path).name for path in paths])}" if paths else ""

    expiry = wording.expiry(scans)
    tags = wording.counted(measurement.standings("all").rows.height, "tag")
    states = {
        "Catalog": f"{measurement.catalog.description}, with {tags}.",
        "Live counts": f"{wording.scans(scans)} {expiry}",
        "Taxonomy": f"{wording.counted(len(knowledge.base.entries), 'ingredient')}{files(settings.taxonomy)}.",
        "Rules": f"{wording.counted(len(knowledge.rule_book.filed), 'rule')}{files(settings.rules)}. "
        + (f"Conditions: {', '.join(measurement.conditions)}." if measurement.conditions else "Nothing is scored."),
        "Decisions": f"{sum(1 for _ in standing.listed(measurement.ledger)):,} standing.",
        "Measured": f"{months.today()}, at weight {wording.number(measurement.weight)}. {wording.scope(measurement)}",
    }
    rows = pl.DataFrame({"source": list(states), "state": list(states.values())})
    warnings = tag("h3", "Warnings") + markup.bullets(measurement.warnings) if measurement.warnings else ""
    return Section("sources", tag("h2", "The sources") + markup.table(rows) + warnings)


def tables(measurement: Measurement, queues: Sequence[str], weight: float, top: int) -> str:
    return markup.pair(
        f'<div data-queue="{queue}">{tag("h3", wording.QUEUE_TITLES[queue])}'
        f"{markup.table(for_table(measurement, queue, measurement.queue(queue, weight, top), weight), _TITLES)}</div>"
        for queue in queues
    ) + tag("p", _LEGEND, "note")


def sliding(measurement: Measurement, queues: Sequence[str], top: int) -> Section:
    """The report's queues: the tables, and every row that some weight brings into them."""
    weight = measurement.weight
    embedded = {}
    for queue in queues:
        rows = weight_map(measurement, queue, top).reach
        rows = rows.with_columns(usual=measurement.standings(queue).ranks_of(rows["tag"], LIVE_SCAN_WEIGHT))
        if queue != "all" and measurement.shelf.stock:
            seed, live = measurement.only_gap(rows["tag"])
            rows = rows.with_columns(only_seed=seed, only_live=live)
        embedded[queue] = named(measurement, rows).to_dicts()
    # With no "<" left in it, no tag can end the script element.
    data = json.dumps({"steps": theme.WEIGHT_STEPS, "queues": embedded}).replace("<", "\\u003c")
    controls = (
        '<div class="controls"><label for="weight">Weight</label>'
        f'<input id="weight-slider" type="range" min="0" max="{len(theme.WEIGHT_STEPS) - 1}" '
        f'value="{markup.step_of(weight)}" aria-label="Weight" autocomplete="off">'
        f'<input id="weight" type="number" min="0" step="any" value="{weight}" autocomplete="off">'
        f"{tag('span', f'It moves the queues. The charts stay at {wording.number(weight)}.', 'note')}</div>"
    )
    script = f'<script type="application/json" id="queue-data">{data}</script>'
    return Section("queues", tag("h2", "The queues") + controls + tables(measurement, queues, weight, top) + script)


def products(measurement: Measurement) -> Section:
    rows = measurement.queue("products", limit=None)
    totals = rows.group_by("problem").agg(barcodes=pl.len(), lookups=pl.sum("live"))
    totals = totals.sort("lookups", "problem", descending=[True, False]).with_columns(
        pl.col("problem").replace(wording.BUCKET_TITLES)
    )
    lookups = wording.counted(int(rows["live"].sum()), "lookup")
    finding = f"{lookups} went to {wording.counted(rows.height, 'barcode')} whose ingredients the app cannot read."
    note = "A saved report holds no barcode with its count. The desk and `workbench rank --queue products` list them."
    body = tag("p", finding) + (markup.table(totals) if rows.height else "") + tag("p", note, "note")
    return Section("products", tag("h2", wording.QUEUE_TITLES["products"]) + body)


def neighbours(measurement: Measurement, queues: Sequence[str]) -> Section:
    tags = measurement.queue(queues[0], limit=_NEIGHBOUR_ROWS)["tag"].to_list() if queues else []
    found = read_neighbours(measurement, tags)
    if found.is_empty():
        return Section("neighbours", tag("p", "There are no neighbours to show.", "note") if queues else "")
    beside = [", ".join(labels(measurement, found.filter(pl.col("row") == row)["tag"])) for row in tags]
    rows = named(measurement, pl.DataFrame({"tag": tags, "unusually often beside": beside}))
    return Section("neighbours", tag("h2", "What the top rows share labels with") + markup.table(rows, _TITLES))
