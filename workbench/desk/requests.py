"""What the desk's page can ask for, whether it is served alone or is a widget. static/types.d.ts has the answers."""

import base64
import threading
import time
import traceback
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import timedelta
from itertools import islice
from typing import Any

from workbench import months, notices, theme
from workbench.answers.reading import read_labels
from workbench.deciding import undoing
from workbench.deciding.requests import Curator
from workbench.desk import (
    allocator,
    decision_details,
    details,
    downloads,
    header,
    lists,
    log_lists,
    previews,
    spot_list,
)
from workbench.desk.asked import Asked, Submission
from workbench.desk.guard import Guard, Stale, Unconfirmed
from workbench.desk.product_details import of_product
from workbench.desk.searching import barcode_in
from workbench.desk.session import OTHER_VERSION, Desk, View
from workbench.desk.sitting import Sitting
from workbench.desk.telling import told
from workbench.desk.uploads import Upload
from workbench.errors import UsageError, WorkbenchError
from workbench.wording import about_sources

Reply = dict[str, Any]
_FOUND = 8
_PRODUCTS_FOUND = 5
_UNDOABLE = 20
_ANSWERS_KEPT = {"save": 1000, "draw": 10, "export": 1}
_DEFERRAL = timedelta(days=30)


class Dispatcher:
    """Does each message once, so that a page can send one again after a lost connection."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._under_way: set[str] = set()
        # A save or a draw must not be done twice, and an export can take minutes. Any other is done again.
        self._kept: dict[str, OrderedDict[str, Reply]] = {request: OrderedDict() for request in _ANSWERS_KEPT}
        self._lock = threading.Lock()

    def __call__(self, message: Mapping[str, Any]) -> Reply:
        key, request = str(message.get("key")), str(message.get("request"))
        kept = self._kept.get(request, OrderedDict())
        with self._lock:
            if key in kept:
                return kept[key]
            if key in self._under_way:
                # Waiting for it would take up a thread here, and one of the browser's few connections.
                return {"key": key, "pending": True}
            self._under_way.add(key)
        answer = {"key": key, **self._answer(message)}
        with self._lock:
            self._under_way.remove(key)
            kept[key] = answer
            if len(kept) > _ANSWERS_KEPT.get(request, 0):
                kept.popitem(last=False)
        return answer

    def _answer(self, message: Mapping[str, Any]) -> Reply:
        try:
            if message["request"] not in _REQUESTS:
                raise UsageError(OTHER_VERSION)
            self._desk.catch_up(glance=message["request"] != "poll")
            requests = Requests(self._desk, self._desk.view(message["view"]))
            answer: Reply = getattr(requests, message["request"])(**message["arguments"])
        except Stale as refusal:
            return {"error": str(refusal), "refused": "stale"}
        except Unconfirmed as refusal:
            return {"error": str(refusal), "refused": "unconfirmed"}
        except WorkbenchError as error:
            return {"error": told(error, self._desk.measurement.settings)}
        except Exception as error:
            # The page waits for an answer, so even a bug must give one.
            notices.log.error("The desk could not answer. %s", traceback.format_exc())
            return {"error": f"Something went wrong ({type(error).__name__}). Reload the page."}
        return answer


class Requests:
    """Every public method is a request."""

    def __init__(self, desk: Desk, view: View) -> None:
        self._desk, self._view = desk, view
        self._state = desk.seen(view)
        self._measurement = self._state.measurement
        self._curator = Curator.of(self._measurement.settings, view.curator)
        self._sitting = Sitting(self._measurement, view.weight, self._curator, desk.names)

    def poll(self) -> Reply:
        return {"version": self._state.version}

    def start(self) -> Reply:
        """With this curator's latest decisions, which are where the tab's own list for undo begins."""
        newest_first = list(islice(undoing.latest(self._measurement.ledger, self._view.curator), _UNDOABLE))
        return {
            "desk": self._desk.name,
            "view": asdict(self._view),
            "mine": newest_first[::-1],
            "signed_in": bool(self._desk.signed_in),
            "steps": theme.WEIGHT_STEPS,
            "until": str(months.today() + _DEFERRAL),
        }

    def look(self, mine: Sequence[str] = (), ticked: Sequence[str] = ()) -> Reply:
        """The page of rows."""
        desk, state, view = self._desk, self._state, self._view
        desk.last_view = view
        listing = lists.listing(desk, state, view)
        return {
            **header.frame(desk, state.measurement, self._curator),
            **listing.page(view.page),
            "version": state.version,
            "name": view.list,
            "unlisted": sorted(set(ticked) - listing.among(ticked)) if ticked else [],
            "undo": self._undo(mine),
            "downloads": downloads.offered(view.list),
        }

    def bars(self) -> Reply:
        key = "bars", self._state.version, self._view.condition
        return self._desk.derived.get(key, lambda: header.bars(self._measurement))

    def counts(self) -> Reply:
        desk, state, view = self._desk, self._state, self._view
        found = desk.derived.get(("counts", state.version, view.condition), lambda: header.counts(desk, state, view))
        allocator.trim()
        return {"counts": found}

    def prepare(self, barcodes: Sequence[str] = (), tags: Sequence[str] = ()) -> Reply:
        """Does the slow part of the coming rows while the curator reads, so that no key waits for it."""
        measurement = self._measurement
        read_labels(measurement.catalog, measurement.settings, barcodes, measurement.shelf.held_labels())
        for tag in tags:
            if measurement.knowledge.taxonomy.is_unnamed(tag):
                self._desk.suggester.suggest(tag)
        return {}

    def select(self, tag: str, kind: str = "gap") -> Reply:
        sitting = self._sitting
        match kind:
            case "gap":
                detail = details.of_gap(tag, sitting, self._desk)
            case "rule":
                detail = details.of_rule(tag, sitting, self._desk)
            case "product":
                detail = of_product(tag, sitting)
            case "traces":
                detail = details.of_traces(sitting)
            case "conflict":
                detail = decision_details.of_conflict(tag, log_lists.conflicts(self._desk, self._state), sitting)
            case _:
                detail = decision_details.of_decision(tag, sitting)
        return detail | {"tag": tag, "version": self._state.version}

    def evidence(self, tag: str) -> Reply:
        return details.evidence(tag, self._measurement, self._view.weight)

    def neighbours(self, tag: str) -> Reply:
        return details.neighbours(tag, self._measurement)

    def find(self, text: str) -> Reply:
        knowledge = self._measurement.knowledge
        found = [details.entry(key, knowledge) for key in knowledge.taxonomy.search(text)[:_FOUND]]
        names, barcode = self._desk.names, barcode_in(text)
        products = [(barcode, names.of(barcode))] if barcode else names.search(text).head(_PRODUCTS_FOUND).rows()
        return {"found": found, "products": [{"id": code, "name": name} for code, name in products]}

    def upload(self, name: str, content: str, modified: float | None = None) -> Reply:
        """A sheet, in base 64. A draft then names it by the key."""
        return {"upload": self._desk.hold(Upload(name, base64.b64decode(content), modified or time.time()))}

    def preview(self, asked: Asked) -> Reply:
        measurement = self._measurement
        submission = Submission(asked, self._desk, measurement, self._curator)
        with notices.collected() as warnings, notices.silenced():
            submitted = submission.tried()
        shown = previews.of_draft(submitted, self._sitting)
        spellings = [tag for tags in submission.variants().values() for tag in tags]
        variants = [details.with_name(tag, measurement.knowledge) for tag in spellings]
        of_reading = [told(each, measurement.settings) for each in warnings]
        return shown | {"warnings": [*of_reading, *shown["warnings"]], "variants": variants}

    def save(self, asked: Asked, version: str, confirmed: str | None = None) -> Reply:
        """`version` is that of the state which the curator saw, and `confirmed` the mark of the easings they read."""
        guard = Guard(self._desk.ledger_at(version), confirmed, self._desk.names)
        with self._desk.saving(self._view) as measurement, notices.silenced():
            outcome = previews.outcome_in(Submission(asked, self._desk, measurement, self._curator).saved(guard))
            self._desk.saved(outcome)
        return previews.of_save(outcome, self._sitting)

    def draw(self, size: int) -> Reply:
        with notices.silenced():
            return {"message": spot_list.draw(self._desk, self._view, size)}

    def refresh(self) -> Reply:
        self._desk.refresh()
        scans = self._desk.measurement.scans
        if scans.status != "ok":
            return {"message": "Refreshed, with no lookups."}
        return {"message": f"Refreshed. {about_sources.scans(scans)}"}

    def export(self, full: bool) -> Reply:
        with notices.silenced():
            return downloads.export(self._desk.measurement.settings, full)

    def download(self, kind: str) -> Reply:
        return downloads.queue(self._desk, self._measurement, self._view, kind)

    def sheet(self, kind: str, keys: Sequence[str] = ()) -> Reply:
        return downloads.sheet(self._desk, self._state, self._view, kind, keys)

    def _undo(self, mine: Sequence[str]) -> Reply | None:
        """The last of a tab's decisions that can still be undone."""
        ledger = self._measurement.ledger
        for key in reversed(mine):
            records = undoing.undoable(ledger, key)
            if records:
                return {"key": key, "said": self._desk.names.said(ledger, records[-1]), "size": len(records)}
        return None


_REQUESTS = frozenset(name for name in vars(Requests) if not name.startswith("_"))
