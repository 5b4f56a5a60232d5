"""What every tab of a desk shares: the measurement, kept up with the log. It is plain Python, with no page in it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from workbench import notices
from workbench.analysis.defaults import BUDGET
from workbench.analysis.plan import Plan, plan
from workbench.deciding import saving
from workbench.deciding.trial import Outcome
from workbench.errors import UsageError
from workbench.knowledge.rules import condition_name
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement
from workbench.settings import checked_count, with_values
from workbench.suggestions import Suggester

T = TypeVar("T")
TABS = ("unnamed", "unscored", "products", "plan", "review", "history")
# How many states of the log are remembered, for telling what has changed since an action's row was shown.
_REMEMBERED = 200
_KEPT = 16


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
    families: bool = False
    # A plan stays as it was made while it is worked down. Another number asks for a new one.
    round: int = 0


class Desk:
    def __init__(self, measurement: Measurement) -> None:
        measurement.need_taxonomy()
        measurement.shelf.stocked()
        self._now = 0, measurement
        self._ledgers = OrderedDict({0: measurement.ledger})
        self._changing, self._learning = threading.RLock(), threading.Lock()
        self._suggester: Suggester | None = None
        self._plans: OrderedDict[Hashable, Any] = OrderedDict()
        self._derived: OrderedDict[Hashable, Any] = OrderedDict()
        self._files = self._stamps()
        self.last_view = self.view({})

    @property
    def measurement(self) -> Measurement:
        return self._now[1]

    @property
    def version(self) -> int:
        return self._now[0]

    @property
    def suggester(self) -> Suggester:
        with self._learning:
            knowledge = self.measurement.knowledge
            self._suggester = self._suggester or Suggester(knowledge.taxonomy, knowledge.mentions)
            return self._suggester

    @property
    def files_changed(self) -> bool:
        return self._stamps() != self._files

    def view(self, given: Mapping[str, Any]) -> View:
        settings = self.measurement.settings
        start = View(settings.weight, self.measurement.condition or "", settings.who, settings.avoid_settles)
        if not given.keys() <= {item.name for item in fields(View)} or given.get("tab", TABS[0]) not in TABS:
            raise UsageError("The page and the workbench differ in version. Reload the page.")
        view = replace(start, **given)
        checked = with_values(settings, weight=view.weight, curator=view.curator)
        counts: dict[str, Any] = {name: checked_count(name, getattr(view, name)) for name in ("page", "budget")}
        return replace(
            view, weight=checked.weight, curator=checked.who, condition=condition_name(view.condition), **counts
        )

    def seen(self, view: View) -> tuple[int, Measurement]:
        """The version, and the measurement as this view scores it. Its condition may have no verdict yet."""
        version, measurement = self._now
        own = view.condition or None, view.avoid_settles, view.curator

        def scored() -> Measurement:
            settings = replace(measurement.settings, condition=own[0], avoid_settles=own[1], curator=own[2])
            return replace(measurement, settings=settings)

        return version, self.derived((version, own), scored)

    def derived(self, key: Hashable, make: Callable[[], T]) -> T:
        return _kept(self._derived, key, make)

    def plan(self, view: View) -> Plan:
        key = view.budget, view.weight, view.condition, view.avoid_settles, view.families, view.round
        families = view.families and bool(view.condition)
        return _kept(
            self._plans, key, lambda: plan(self.seen(view)[1], view.budget, None, view.weight, families=families)
        )

    def ledger_at(self, version: int) -> Ledger | None:
        return self._ledgers.get(version)

    def catch_up(self) -> None:
        """Take in what others have saved. While a save or a refresh is under way, that does it instead."""
        if self._changing.acquire(blocking=False):
            try:
                self._become(self.measurement.under(self.measurement.ledger.caught_up()))
            finally:
                self._changing.release()

    def save(self, view: View, wish: saving.Wish) -> Outcome:
        with self._changing:
            outcome = saving.save(self.measurement.ledger, self.seen(view)[1].settings, wish)
            self._become(self.measurement.under(outcome.ledger))
            return outcome

    def refresh(self) -> None:
        with notices.silenced():
            fresh = self.measurement.refresh()
        with self._changing:
            self._become(fresh.under(self.measurement.ledger.caught_up()))

    def _become(self, measurement: Measurement) -> None:
        if measurement is not self.measurement:
            self._ledgers[self.version + 1] = measurement.ledger
            self._now = self.version + 1, measurement
            if len(self._ledgers) > _REMEMBERED:
                self._ledgers.popitem(last=False)

    def _stamps(self) -> list[int]:
        settings = self.measurement.settings
        given = [Path(each) for each in (*settings.taxonomy, *settings.rules)]
        files = (file for path in given for file in (sorted(path.glob("[!.~]*")) if path.is_dir() else [path]))
        return [file.stat().st_mtime_ns for file in files if file.exists()]


_keeping = threading.Lock()


def _kept(store: OrderedDict[Hashable, Any], key: Hashable, make: Callable[[], T]) -> T:
    value: T = store.get(key) or make()
    with _keeping:
        store[key] = value
        store.move_to_end(key)
        if len(store) > _KEPT:
            store.popitem(last=False)
    return value
