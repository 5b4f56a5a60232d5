"""What every tab of a desk shares: the measurement, kept up with the log and the files. There is no page in it."""

import hashlib
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from workbench import notices
from workbench.analysis.defaults import BUDGET
from workbench.analysis.plan import Plan, plan
from workbench.curation import explain
from workbench.deciding.outcome import Outcome
from workbench.desk import hub, news, tabs, versions
from workbench.desk.names import ProductNames
from workbench.desk.telling import told
from workbench.desk.uploads import Upload
from workbench.errors import UsageError, WorkbenchError
from workbench.knowledge.rules import condition_name
from workbench.log.kinds import Record
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement
from workbench.settings import checked_count, with_values
from workbench.suggestions import Suggester

T = TypeVar("T")
OTHER_VERSION = "The page and the workbench differ in version. Close this tab, and open the desk again."


@dataclass(frozen=True)
class View:
    """What one page is looking at. The page keeps it, and sends it with every request."""

    weight: float
    condition: str
    curator: str
    # One of tabs.LISTS.
    list: str = "plan"
    search: str = ""
    page: int = 0
    budget: int = BUDGET
    # A plan stays as it was made while it is worked down. Another number asks for a new one.
    round: int = 0


@dataclass(frozen=True)
class State:
    version: str
    measurement: Measurement


class Recent:
    """The values that were last asked for. Two threads may both make one, which is harmless."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        value: T | None = self._values.get(key)
        if value is None:
            value = make()
        with self._lock:
            self._values[key] = value
            self._values.move_to_end(key)
            if len(self._values) > self._size:
                self._values.popitem(last=False)
        return value

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._values.pop(key, None)


class Desk:
    def __init__(self, measurement: Measurement) -> None:
        measurement.need_taxonomy()
        measurement.shelf.stocked()
        self.signed_in = hub.signed_in()
        # Since the last refresh: what changes from outside have eased unreviewed, and the reviews that have come in.
        self.cautions: tuple[str, ...] = ()
        self.reviews: tuple[Record, ...] = ()
        # Why the files cannot be read now.
        self.fault = ""
        self.names = ProductNames(measurement)
        self._plans = Recent(16)
        self._variants = Recent(256)
        self._uploads = Recent(4)
        self._ledgers = Recent(8)
        self._suggester: Suggester | None = None
        self._changing, self._learning = threading.RLock(), threading.Lock()
        self._become(measurement)
        self.last_view = self.view({})

    @property
    def measurement(self) -> Measurement:
        return self._state.measurement

    @property
    def version(self) -> str:
        return self._state.version

    @property
    def name(self) -> str:
        """A tab's memory is for one log, and for the settings with which the desk was started."""
        started = self.measurement.settings.log_path.resolve(), self.view({})
        return hashlib.sha256(repr(started).encode()).hexdigest()[:16]

    @property
    def suggester(self) -> Suggester:
        knowledge = self.measurement.knowledge
        with self._learning:
            if self._suggester is None or not self._suggester.still_fits(knowledge.taxonomy):
                self._suggester = Suggester(knowledge.taxonomy, knowledge.mentions)
            return self._suggester

    def variants(self, word: str, measurement: Measurement) -> list[str]:
        """A word's other spellings. The page asks for them with its details, its draft and its save."""
        return self._variants.get((self.version, word), lambda: explain.variants(measurement, word))

    def hold(self, upload: Upload) -> str:
        key = secrets.token_hex(8)
        self._uploads.get(key, lambda: upload)
        return key

    def upload(self, key: str) -> Upload:
        def gone() -> Upload:
            raise WorkbenchError("The desk no longer holds this sheet.", remedy="Press “Apply a sheet” again.")

        return self._uploads.get(key, gone)

    def view(self, given: Mapping[str, Any]) -> View:
        known = {item.name for item in fields(View)}
        if not given.keys() <= known or given.get("list", View.list) not in tabs.LISTS:
            raise UsageError(OTHER_VERSION)
        settings = self.measurement.settings
        usual = View(settings.weight, self.measurement.condition or "", "")
        view = replace(usual, **given)
        checked = with_values(settings, weight=view.weight, curator=self.signed_in or view.curator or None)
        return replace(
            view,
            weight=checked.weight,
            curator=checked.who,
            condition=condition_name(view.condition),
            page=checked_count("page", view.page),
            budget=checked_count("budget", view.budget),
        )

    def seen(self, view: View) -> State:
        """With the measurement as this view scores it. Its condition may have no verdict yet."""
        state = self._state
        return self.derived.get(
            (state.version, view.condition),
            lambda: State(state.version, state.measurement.scored_for(view.condition or None)),
        )

    def plan(self, view: View, afresh: bool = False) -> Plan:
        key = view.budget, view.weight, view.condition, view.round
        if afresh:
            self._plans.forget(key)
        measurement = self.seen(view).measurement
        return self._plans.get(key, lambda: plan(measurement, view.budget, None, view.weight, every_condition=True))

    def ledger_at(self, version: str) -> Ledger | None:
        """The state that a page showed, if it is remembered or can be made again."""
        return self._ledgers.get(version, lambda: versions.ledger_at(version, self.measurement.ledger))

    def catch_up(self, glance: bool = False) -> None:
        """Take in what has changed on the disk. While a save or a refresh is under way, that does it instead.

        A `glance` is quick, and may miss an edit by hand.
        """
        if not self._changing.acquire(blocking=False):
            return
        try:
            measurement, fault = self.measurement, ""
            try:
                with notices.silenced():
                    ledger = measurement.ledger.caught_up(glance)
                measurement = self._under(ledger)
            except WorkbenchError as error:
                # A file may be half written. It is read again at the next request.
                fault = told(error, measurement.settings)
            if measurement is not self.measurement or fault != self.fault:
                self.fault = fault
                self._become(measurement)
        finally:
            self._changing.release()

    @contextmanager
    def saving(self, view: View) -> Iterator[Measurement]:
        """One save at a time, each on the state that the last has left. Tell `saved` of its outcome."""
        with self._changing:
            yield self.seen(view).measurement

    def saved(self, outcome: Outcome) -> None:
        self._become(self._under(outcome.before).under(outcome.ledger))

    def refresh(self) -> None:
        with notices.silenced():
            fresh = self.measurement.refresh()
        with self._changing:
            self.cautions, self.reviews = (), ()
            self.names = ProductNames(fresh)
            self._become(fresh.under(self._under(self.measurement.ledger.caught_up()).ledger))

    def _under(self, ledger: Ledger) -> Measurement:
        """For a change from outside. Nobody here has confirmed what it eases, so that is announced."""
        before = self.measurement
        after = before.under(ledger)
        self.cautions = tuple(dict.fromkeys([*self.cautions, *news.of_change(before, after)]))
        self.reviews += tuple(filter(news.is_review, news.added(before.ledger, ledger)))
        return after

    def _become(self, measurement: Measurement) -> None:
        version = versions.new(measurement.ledger)
        self._ledgers.get(version, lambda: measurement.ledger)
        # What is worked out from the state. It is large, and goes with the state.
        self.derived = Recent(16)
        self._state = State(version, measurement)
