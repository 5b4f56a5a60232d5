"""The desk's state, and what the page shows of it. It knows nothing of widgets, so it can be driven from Python."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import polars as pl

from workbench import theme
from workbench.analysis import wording
from workbench.analysis.coverage import coverage
from workbench.analysis.defaults import BUDGET
from workbench.analysis.plan import plan
from workbench.analysis.tables import for_table, labels
from workbench.curation.standing import listed
from workbench.measurement import order
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.settings import checked_count, checked_weight
from workbench.tags import folded

PAGE = 15
_RECENT = 30


@dataclass(frozen=True)
class View:
    weight: float
    queue: str = "unnamed"
    planned: bool = False
    budget: int = BUDGET
    search: str = ""
    page: int = 0


class Desk:
    def __init__(self, measurement: Measurement) -> None:
        measurement.need_taxonomy()
        measurement.shelf.stocked()
        self.measurement = measurement
        self.view = View(measurement.weight)
        # None of these changes with the page, and only the plan with the weight.
        self._plan = lru_cache(maxsize=1)(plan)
        self._matches = lru_cache(maxsize=1)(_matches)
        self._header = lru_cache(maxsize=1)(_header)

    def change(self, changes: Mapping[str, Any]) -> None:
        changes = dict(changes)
        if "condition" in changes:
            self.measurement = self.measurement.for_condition(changes.pop("condition") or None)
        view = replace(self.view, **{"page": 0, **changes})
        self.view = replace(view, weight=checked_weight(view.weight), budget=checked_count("budget", view.budget))

    def state(self) -> dict[str, Any]:
        view = self.view
        found = (
            self._plan(self.measurement, view.budget, None, view.weight)
            if view.planned and view.queue in GAP_QUEUES
            else None
        )
        rows, total = self._products() if view.queue == "products" else self._gaps(found.steps if found else None)
        return {
            **self._header(self.measurement),
            **vars(self.view),
            "rows": rows,
            "total": total,
            "pages": _pages(total),
            "plan": f"{wording.plan(found)} The plan spans both queues. {wording.plan_notes(found)}" if found else "",
        }

    def _page(self, total: int) -> slice:
        self.view = replace(self.view, page=min(max(self.view.page, 0), _pages(total) - 1))
        return slice(self.view.page * PAGE, (self.view.page + 1) * PAGE)

    def _products(self) -> tuple[list[dict[str, Any]], int]:
        rows = self.measurement.queue("products", limit=None)
        rows = rows.filter(pl.col("barcode").str.contains(self.view.search.strip().lstrip("0"), literal=True))
        shown = rows[self._page(rows.height)].with_columns(
            tag="barcode", title=pl.col("problem").replace(wording.BUCKET_TITLES)
        )
        return shown.to_dicts(), rows.height

    def _gaps(self, steps: pl.DataFrame | None) -> tuple[list[dict[str, Any]], int]:
        measurement, view = self.measurement, self.view
        standings = measurement.standings(view.queue, GAP_QUEUES)
        if steps is None and not view.search.strip():
            total = standings.rows.height
            page = self._page(total)
            rows = standings.top(view.weight, page.stop)[page]
        else:
            lines = standings.everyone
            ranked = lines.order(view.weight)
            places = np.flatnonzero(self._matches(self.measurement, view.queue, view.search)[ranked])
            if steps is not None:
                step = lines.rows.join(steps, on="tag", how="left", maintain_order="left")["step"].fill_null(
                    steps.height + 1
                )
                places = places[np.argsort(step.to_numpy()[ranked[places]], kind="stable")]
            total, places = len(places), places[self._page(len(places))]
            chosen = ranked[places]
            scores = order.scores(lines.seed[chosen], lines.live[chosen], view.weight)
            rows = lines.rows[chosen].with_columns(rank=pl.Series(places + 1), score=pl.Series(scores))
        rows = for_table(self.measurement, view.queue, measurement.with_only_gap(rows, view.weight), view.weight)
        planned = {step["tag"]: step for step in steps.iter_rows(named=True)} if steps is not None else {}
        return [self._row(row, planned.get(row["tag"])) for row in rows.iter_rows(named=True)], total

    def _row(self, row: dict[str, Any], step: Mapping[str, Any] | None) -> dict[str, Any]:
        row |= {name: wording.number(row[name]) for name in ("products", "seed", "live", "score", "only_gap")}
        if step:
            partners = f", with {some(labels(self.measurement, step['goes_with']))}" if step["goes_with"] else ""
            row |= {
                "step": step["step"],
                "why": f"Step {step['step']} unlocks {wording.number(step['unlocks'])}{partners}.",
            }
        return row


def _pages(total: int) -> int:
    return max(-(-total // PAGE), 1)


def _matches(measurement: Measurement, queue: str, search: str) -> np.ndarray:
    tags = measurement.standings(queue).everyone.rows["tag"]
    if not (search := search.strip().lower()):
        return np.ones(len(tags), bool)
    words = folded(search)
    found = tags.str.contains(search, literal=True) | tags.str.contains(words or search, literal=True)
    if queue == "unscored":
        found |= tags.is_in(measurement.knowledge.taxonomy.search(search))
    return found.to_numpy()


def _header(measurement: Measurement) -> dict[str, Any]:
    found = coverage(measurement)
    counts = {queue: measurement.standings(queue).rows.height for queue in GAP_QUEUES}
    counts["products"] = measurement.queue("products", limit=None).height
    scans, standing = measurement.scans, [each for each, _ in listed(measurement.ledger)][::-1]
    about = [
        scans.status == "ok" and wording.scans(scans),
        wording.scope(measurement),
        measurement.demo and wording.DEMO,
    ]
    return {
        "headline": wording.coverage(found),
        "buckets": [
            (name, wording.BUCKET_TITLES[name], count) for name, count in reversed(list(found.buckets.items())) if count
        ],
        "about": " ".join(part for part in about if part),
        "banner": "" if scans.status == "ok" else wording.scans(scans),
        "warnings": [warning for warning in measurement.warnings if warning != wording.scans(scans)],
        "queues": [(queue, wording.QUEUE_TITLES[queue], count) for queue, count in counts.items()],
        "condition": measurement.condition or "",
        "conditions": measurement.conditions,
        "steps": theme.WEIGHT_STEPS,
        "log": str(measurement.settings.log_path),
        "decided": len(standing),
        "recent": [
            (each.id, f"{each.at[:10]}, {each.curator}", str(each.act)) for each in reversed(standing[-_RECENT:])
        ],
    }
