"""What the desk's page can ask for, whether it is served alone or is a widget."""

import base64
import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any

from workbench import figures, notices, theme
from workbench.analysis.coverage import coverage, coverage_by_condition
from workbench.analysis.names import named
from workbench.curation import sheet_applying, sheet_writing
from workbench.curation.decisions import concerned
from workbench.curation.preview import effect
from workbench.curation.sheet_reading import Sheet
from workbench.deciding import saving
from workbench.deciding.trial import Outcome
from workbench.desk import details, lists, wishes
from workbench.desk.session import TABS, Desk, View
from workbench.errors import WorkbenchError
from workbench.export import folder as export_folder
from workbench.export.queues import queue_file
from workbench.files import spreadsheets
from workbench.log import standing
from workbench.log.kinds import Control
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement
from workbench.wording import about_coverage, about_decisions, about_sources, titles

Answer = dict[str, Any]
_FOUND = 8
_UNDOABLE = 20
_ANSWERS_KEPT = 200
_SHEET_ROWS = 200
_FOLDERS = {False: Path("exported-decisions"), True: Path("exported-for-the-app")}
_TITLES = {**titles.QUEUE_TITLES, "plan": "Plan", "review": "Review", "history": "History"}
_ON_DISK = (
    "The taxonomy or the rules have changed on the disk. This desk has the earlier ones until it is started again."
)


class Dispatcher:
    """Answers each message once, so that a page can send one again after a lost connection."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._answers: OrderedDict[str, Future[Answer]] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, message: Mapping[str, Any]) -> Answer:
        key, own = str(message.get("key")), Future[Answer]()
        with self._lock:
            answer = own if message.get("request") == "poll" else self._answers.setdefault(key, own)
            if len(self._answers) > _ANSWERS_KEPT:
                self._answers.popitem(last=False)
        if answer is own:
            own.set_result(self._answer(message))
        return {"key": key, **answer.result()}

    def _answer(self, message: Mapping[str, Any]) -> Answer:
        try:
            if message["request"] not in _REQUESTS:
                raise WorkbenchError("The page and the workbench differ in version. Reload the page.")
            self._desk.catch_up()
            requests = Requests(self._desk, self._desk.view(message["view"]))
            return getattr(requests, message["request"])(**message["arguments"])  # type: ignore[no-any-return]
        except WorkbenchError as error:
            return {"error": str(error)}
        except Exception as error:
            # The page waits for an answer, so even a bug must give one.
            notices.log.exception("The desk could not answer.")
            return {"error": f"Something went wrong ({type(error).__name__}). Reload the page."}


class Requests:
    """Every public method is a request."""

    def __init__(self, desk: Desk, view: View) -> None:
        self._desk, self._view = desk, view

    @property
    def _measurement(self) -> Measurement:
        return self._desk.seen(self._view)[1]

    def poll(self) -> Answer:
        return {"version": self._desk.version}

    def start(self) -> Answer:
        """With this curator's latest decisions, which are where the tab's own list for undo begins."""
        keys = islice(saving.latest(self._measurement.ledger, self._view.curator), _UNDOABLE)
        return {"view": asdict(self._view), "mine": list(keys)[::-1], "steps": theme.WEIGHT_STEPS}

    def look(self, mine: Sequence[str] = ()) -> Answer:
        """The top of the desk and the page of rows. `undo` names the last of `mine` that can still be undone."""
        desk, view = self._desk, self._view
        desk.last_view, (version, measurement) = view, desk.seen(view)
        header = desk.derived(("header", version, view.condition, view.avoid_settles), lambda: _header(measurement))
        ledger = measurement.ledger
        records = ((key, saving.undoable(ledger, key)) for key in reversed(mine))
        undo = next(
            ({"key": key, "said": standing.said(ledger, own[-1]), "size": len(own)} for key, own in records if own),
            None,
        )
        banners = [*header["banners"], *[_ON_DISK] * desk.files_changed]
        page = lists.listing(desk, view, measurement).page(view.page)
        return {**header, **page, "banners": banners, "version": version, "undo": undo, "tab": view.tab}

    def select(self, tag: str, kind: str = "gap") -> Answer:
        version, measurement = self._desk.seen(self._view)
        if kind == "gap":
            detail = details.of_gap(self._desk, measurement, tag)
        else:
            detail = (
                details.of_product(measurement, tag) if kind == "product" else details.of_decision(measurement, tag)
            )
        return detail | {"tag": tag, "version": version}

    def evidence(self, tag: str) -> Answer:
        return details.evidence(self._measurement, tag, self._view.weight)

    def find(self, text: str) -> Answer:
        knowledge = self._measurement.knowledge
        return {"found": [details.entry(knowledge, key) for key in knowledge.taxonomy.search(text)[:_FOUND]]}

    def preview(self, asked: wishes.Asked) -> Answer:
        version, measurement = self._desk.seen(self._view)
        with notices.collected() as warnings, notices.silenced():
            wish = wishes.wish(asked, measurement)
        outcome = wish(measurement.ledger, measurement.settings)
        found = effect(outcome, measurement)
        shown = wishes.shown(replace(found, warnings=(*warnings, *found.warnings)), outcome, measurement)
        if isinstance(wish, Sheet):
            shown["effects"].insert(
                0, about_decisions.applied(sheet_applying.applied(wish, outcome, None), outcome, True)
            )
        return shown | {"version": version}

    def save(self, asked: wishes.Asked, version: int, confirmed: str | None = None) -> Answer:
        """`version` is that of the state which the curator saw."""
        with notices.silenced():
            wish = wishes.wish(asked, self._measurement)
        try:
            outcome = self._desk.save(self._view, wishes.Guarded(wish, self._desk.ledger_at(version), confirmed))
        except (wishes.Stale, wishes.Unconfirmed) as refusal:
            return {"error": str(refusal), "refused": type(refusal).__name__.lower()}
        return self._saved(asked["action"], outcome)

    def refresh(self) -> Answer:
        self._desk.refresh()
        return {"message": f"Refreshed. {about_sources.scans(self._desk.measurement.scans)}"}

    def export(self, full: bool) -> Answer:
        measurement, folder = self._measurement.for_condition(None), _FOLDERS[full]
        paths = export_folder.write(folder, measurement.ledger, measurement.settings, measurement, full)
        return {"message": f"Wrote {', '.join(path.name for path in paths)} to {folder.resolve()}."}

    def download(self, kind: str) -> Answer:
        measurement, view = self._measurement, self._view
        rows = named(measurement, measurement.queue(view.tab, view.weight, limit=None))
        return _file(f"{view.tab}{kind}", queue_file(measurement, {view.tab: rows}, kind))

    def sheet(self, kind: str, tags: Sequence[str] = ()) -> Answer:
        """Of the ticked rows, or else of the top of the list as it is searched."""
        measurement = replace(self._measurement, settings=replace(self._measurement.settings, weight=self._view.weight))
        listing = lists.listing(self._desk, replace(self._view, search="") if tags else self._view, measurement)
        rows = [
            row
            for row in listing.rows(slice(0, listing.total if tags else _SHEET_ROWS))
            if not tags or row["tag"] in tags
        ]
        chosen = [(row["tag"], row["queue"], "family" if row.get("family", True) else "self") for row in rows]
        frame = spreadsheets.texts(chosen, "tag", "queue", "scope")
        return _file(
            f"{self._view.tab}-sheet{kind}", sheet_writing.content(measurement, frame, kind, self._desk.suggester)
        )

    def _saved(self, action: str, outcome: Outcome) -> Answer:
        if not outcome.records:
            return {"message": "Nothing was saved, since it would change nothing."}
        about, knowledge = concerned(outcome), outcome.ledger.knowledge
        done = {"undo": "Undone", "approve": "Approved", "reject": "Rejected"}.get(action, "Saved")
        what = str(about[0]) if len(about) == 1 else figures.counted(len(about), "decision")
        message = [f"{'Proposed' if outcome.status == 'proposed' else done}. {what}.", *about_decisions.review(outcome)]
        answer: Answer = {"message": " ".join(message), "subject": (*about[-1].tags, about[-1].ingredient)[0]}
        if isinstance(outcome.records[0].act, Control):
            return answer
        key = knowledge.taxonomy.identify(answer["subject"])
        in_view = [self._view.condition] if self._view.condition else knowledge.rule_book.conditions
        lacking = [name for name in in_view if not knowledge.rule_book.verdict(key, name)]
        further = key and lacking and len(about) == 1 and action != "defer" and outcome.status == "applied"
        return answer | {
            "saved": about_decisions.batch_id(outcome),
            "further": {"tag": key, "lacking": lacking} if further else None,
        }


_REQUESTS = frozenset(name for name in vars(Requests) if not name.startswith("_"))


def _file(name: str, content: bytes) -> Answer:
    return {"name": name, "content": base64.b64encode(content).decode()}


def _header(measurement: Measurement) -> Answer:
    found, scans, ledger = coverage(measurement), measurement.scans, measurement.ledger
    counts = {queue: measurement.standings(queue).rows.height for queue in GAP_QUEUES}
    counts |= {"products": measurement.queue("products", limit=None).height, "review": len(lists.review(ledger))}
    each = coverage_by_condition(measurement) if found.lookups and not measurement.condition else {}
    headline = about_coverage.answered(each) if each else about_coverage.coverage(found, measurement.condition)
    about = [
        scans.status == "ok" and about_sources.scans(scans),
        about_sources.scope(measurement),
        measurement.demo and about_sources.DEMO,
    ]
    return {
        "headline": headline,
        "buckets": [
            (name, titles.BUCKET_TITLES[name], count) for name, count in reversed(list(found.buckets.items())) if count
        ],
        "sources": " ".join([*(part for part in about if part), f"Decisions go to {measurement.settings.log_path}."]),
        "banners": [*[about_sources.scans(scans)] * (scans.status != "ok"), *standing.torn(ledger)[:3]],
        "warnings": [warning for warning in measurement.warnings if warning != about_sources.scans(scans)],
        "tabs": [(tab, _TITLES[tab], counts.get(tab)) for tab in TABS],
        "conditions": measurement.conditions,
    }
