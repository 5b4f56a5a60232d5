"""What every tab of a desk shares: the measurement, kept up with the log and the files. There is no page in it."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from workbench import notices
from workbench.analysis.defaults import BUDGET
from workbench.analysis.plan import Plan, plan
from workbench.deciding.outcome import Outcome
from workbench.deciding.products import Products
from workbench.desk import hub, news, versions
from workbench.errors import UsageError, WorkbenchError
from workbench.knowledge.rules import condition_name
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement
from workbench.settings import checked_count, with_values
from workbench.suggestions import Suggester

T = TypeVar("T")
TABS = ("unnamed", "unscored", "products", "doubts", "suspects", "rules", "deferred", "plan", "review", "history")
OTHER_VERSION = "The page and the workbench differ in version. Close this tab, and open the desk again."


@dataclass(frozen=True)
class View:
    """What one tab is looking at. The page keeps it, and sends it with every request."""

    weight: float
    condition: str
    curator: str
    avoid_settles: bool
    tab: str = "unnamed"
    search: str = ""
    page: int = 0
    budget: int = BUDGET
    families: bool = True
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


class Desk:
    def __init__(self, measurement: Measurement) -> None:
        measurement.need_taxonomy()
        measurement.shelf.stocked()
        self.signed_in = hub.signed_in()
        # What is worked out from a state, for as long as tabs ask for it.
        self.derived = Recent(32)
        # What changes from outside have eased since the last refresh, and why the files cannot be read now.
        self.news: tuple[str, ...] = ()
        self.fault = ""
        # The labels of the products that people have answered, for finding conflicts. A refresh reads them again.
        self.answered = Products(measurement.settings, measurement.catalog)
        self._plans = Recent(16)
        self._ledgers = Recent(200)
        self._suggesters = Recent(1)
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
            # The suggester keeps its mentions alive, so no others can come to have their id.
            return self._suggesters.get(
                id(knowledge.mentions), lambda: Suggester(knowledge.taxonomy, knowledge.mentions)
            )

    def view(self, given: Mapping[str, Any]) -> View:
        known = {item.name for item in fields(View)}
        if not given.keys() <= known or given.get("tab", View.tab) not in TABS:
            raise UsageError(OTHER_VERSION)
        settings = self.measurement.settings
        usual = View(settings.weight, self.measurement.condition or "", "", settings.avoid_settles)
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

        def scored() -> State:
            settings = replace(
                state.measurement.settings,
                condition=view.condition or None,
                avoid_settles=view.avoid_settles,
            )
            return State(state.version, replace(state.measurement, settings=settings))

        return self.derived.get((state.version, view.condition, view.avoid_settles), scored)

    def plan(self, view: View) -> Plan:
        key = view.budget, view.weight, view.condition, view.avoid_settles, view.families, view.round
        families = view.families and bool(view.condition)
        measurement = self.seen(view).measurement
        return self._plans.get(key, lambda: plan(measurement, view.budget, None, view.weight, families=families))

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
                fault = str(error)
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
            self.news = ()
            self.answered = Products(fresh.settings, fresh.catalog)
            self._become(fresh.under(self._under(self.measurement.ledger.caught_up()).ledger))

    def _under(self, ledger: Ledger) -> Measurement:
        """For a change from outside. Nobody here has confirmed what it eases, so that is announced."""
        before = self.measurement
        after = before.under(ledger)
        self.news = tuple(dict.fromkeys([*self.news, *news.of_change(before, after, self.answered)]))
        return after

    def _become(self, measurement: Measurement) -> None:
        version = versions.new(measurement.ledger)
        self._ledgers.get(version, lambda: measurement.ledger)
        self._state = State(version, measurement)
