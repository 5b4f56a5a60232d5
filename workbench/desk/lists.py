"""The rows of each tab, a page at a time. Every row has a `tag`, by which the page names it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from workbench import barcodes, figures
from workbench.analysis.names import labels
from workbench.desk.session import Desk, View
from workbench.language.tags import SPELT_OUT, plain, split_tag, unaccented
from workbench.log import standing
from workbench.log.kinds import Record, ids_used
from workbench.log.ledger import Ledger
from workbench.log.standing import said
from workbench.measurement import order
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.wording import about_plan, titles
from workbench.wording.tables import for_table

PAGE = 25
Row = dict[str, Any]


@dataclass(frozen=True)
class Listing:
    total: int
    # The rows of a slice.
    rows: Callable[[slice], list[Row]]
    about: str = ""

    @classmethod
    def of(cls, rows: Sequence[Row], search: str, about: str = "") -> "Listing":
        words = plain(search).split()
        kept = [row for row in rows if _holds(words, *map(str, row.values()))] if words else list(rows)
        return cls(len(kept), kept.__getitem__, about)

    def page(self, wanted: int) -> dict[str, Any]:
        pages = max(-(-self.total // PAGE), 1)
        page = min(wanted, pages - 1)
        rows = self.rows(slice(page * PAGE, (page + 1) * PAGE))
        return {"rows": rows, "total": self.total, "page": page, "pages": pages, "about": self.about}


def listing(desk: Desk, view: View, measurement: Measurement) -> Listing:
    if view.tab in GAP_QUEUES:
        return _gaps(measurement, view)
    if view.tab == "plan":
        return _plan(desk, view, measurement)
    if view.tab == "review":
        about = "Proposals change nothing until a colleague approves them. In a conflict, the cautious side holds."
        return Listing.of(review(measurement.ledger), view.search, about)
    return _products(measurement, view.search) if view.tab == "products" else _history(measurement.ledger, view.search)


def review(ledger: Ledger) -> list[Row]:
    rows = [
        {
            "tag": conflict_key(each),
            "name": f"{ledger.knowledge.taxonomy.label(each.subject)}"
            + f", for {each.condition}" * bool(each.condition),
            "who": " and ".join(
                [*dict.fromkeys(record.curator for record in each.records), *["the rules"] * bool(each.rule)]
            ),
            "status": "conflict",
        }
        for each in standing.conflicts(ledger)
    ]
    batches: dict[str, list[Record]] = {}
    for record in sorted(ledger.history.waiting.values(), key=lambda each: each.order):
        batches.setdefault(record.batch or record.id, []).append(record)
    for key, own in batches.items():
        more = f", and {len(own) - 1:,} more in its batch" * (len(own) > 1)
        rows.append(_record(ledger, own[0], "proposed") | {"tag": key, "name": said(ledger, own[0]) + more})
    return rows


def conflict_key(conflict: standing.Conflict) -> str:
    return f"conflict {conflict.subject} {conflict.condition} {bool(conflict.rule)}"


def _record(ledger: Ledger, record: Record, status: str) -> Row:
    return {
        "tag": record.id,
        "name": said(ledger, record),
        "who": record.curator,
        "date": record.at[:10],
        "status": status,
    }


def _history(ledger: Ledger, search: str) -> Listing:
    records, words = list(standing.decided(ledger)), plain(search).split()
    if words:
        label = ledger.knowledge.taxonomy.label

        def fits(record: Record, status: str) -> bool:
            texts = (said(ledger, record), record.curator, record.at[:10], record.note, record.source, status)
            return search.strip() in (record.id, record.batch) or _holds(
                words, *texts, *map(label, ids_used(record.act))
            )

        records = [each for each, status in standing.statuses(ledger, records) if fits(each, status)]
    return Listing(
        len(records), lambda page: [_record(ledger, *each) for each in standing.statuses(ledger, records[page])]
    )


def _holds(words: Sequence[str], *texts: str) -> bool:
    text = plain(" ".join(texts))
    return all(word in text for word in words)


def _products(measurement: Measurement, search: str) -> Listing:
    rows, search = measurement.queue("products", limit=None), "".join(search.split())
    rows = rows.filter(pl.col("barcode").str.contains(search.lstrip("0"), literal=True))
    rows = rows.select(
        "rank", "live", tag="barcode", name="barcode", problem=pl.col("problem").replace(titles.BUCKET_TITLES)
    )
    if barcodes.is_valid(search) and search.lstrip("0") not in rows["tag"].str.strip_chars_start("0"):
        asked = pl.DataFrame({"tag": [search], "name": [search], "problem": ["Look this barcode up"]})
        rows = pl.concat([rows, asked], how="diagonal")
    return Listing(rows.height, lambda page: rows[page].to_dicts(), "Search for any whole barcode to see its answers.")


def _gaps(measurement: Measurement, view: View) -> Listing:
    standings = measurement.standings(view.tab, GAP_QUEUES)

    def shown(rows: pl.DataFrame) -> list[Row]:
        rows = for_table(measurement, view.tab, measurement.with_only_gap(rows, view.weight), view.weight)
        return [
            row
            | {name: figures.number(row[name]) for name in ("products", "seed", "live", "score", "only_gap")}
            | {"status": "proposed" * (row["tag"] in measurement.proposed), "queue": view.tab}
            for row in rows.iter_rows(named=True)
        ]

    if not view.search.strip():
        return Listing(standings.rows.height, lambda page: shown(standings.top(view.weight, page.stop)[page]))
    lines = standings.everyone
    ranked = lines.order(view.weight)
    places = np.flatnonzero(_matching(measurement, lines.rows["tag"], view)[ranked])

    def found(page: slice) -> list[Row]:
        chosen = ranked[places[page]]
        scores = order.scores(lines.seed[chosen], lines.live[chosen], view.weight)
        return shown(lines.rows[chosen].with_columns(rank=pl.Series(places[page] + 1), score=pl.Series(scores)))

    return Listing(len(places), found)


def _matching(measurement: Measurement, tags: pl.Series, view: View) -> np.ndarray:
    search = view.search.strip().lower()
    bare = (
        tags.str.to_lowercase().str.normalize("NFKD").str.replace_all("[\u0300-\u036f]", "").str.replace_many(SPELT_OUT)
    )
    found = bare.str.contains(unaccented(search), literal=True)
    if not split_tag(search)[0] and (words := plain(search).split()):
        found |= pl.select(pl.all_horizontal(bare.str.contains(word, literal=True) for word in words)).to_series()
    if view.tab == "unscored":
        found |= tags.is_in(measurement.knowledge.taxonomy.search(search))
    return found.to_numpy()


def _plan(desk: Desk, view: View, measurement: Measurement) -> Listing:
    found = desk.plan(view)
    gaps = measurement.gaps.filter(pl.col("tag").is_in(found.steps["closes"].explode().implode()))
    still_open = set(gaps["tag"]) - set(measurement.ledger.hidden()) - measurement.proposed
    rows = []
    for step in (each for each in found.steps.iter_rows(named=True) if not still_open.isdisjoint(each["closes"])):
        why = f"Step {step['step']} unlocks a demand of {figures.number(step['unlocks'])}"
        why += f", with {some(labels(measurement, step['goes_with']))}." if step["goes_with"] else "."
        rows.append(
            {name: step[name] for name in ("tag", "step", "queue", "family")}
            | {"name": labels(measurement, [step["tag"]])[0], "unlocks": figures.number(step["unlocks"])}
            | {"closes": len(step["closes"]), "why": why}
        )
    done = f"{found.steps.height - len(rows):,} of {found.steps.height:,} done."
    hint = " Family steps and settled products need a condition." * (
        (view.families or view.avoid_settles) and not view.condition
    )
    return Listing.of(rows, view.search, f"{done} {about_plan.plan(found)}{hint}")
