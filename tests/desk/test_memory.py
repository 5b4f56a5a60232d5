"""A desk runs for hours, so it must not keep what it worked out for every earlier state."""

import gc
import weakref

import workbench
from tests.desk.tabs import Tab, verdict
from tests.worlds import bakery
from workbench.desk.requests import Dispatcher
from workbench.desk.session import Desk


def test_an_earlier_state_s_verdicts_are_freed_without_a_full_collection():
    desk = Desk(workbench.measure(shelf=True, **bakery().files()))
    tab, books = Tab(Dispatcher(desk)), []
    gc.disable()
    try:
        for value in ("limit", "avoid") * 10:
            assert "saved" in tab.do(confirm=True, **verdict("rice-flour", value))
            tab.counts()
            books.append(weakref.ref(desk.measurement.knowledge.rule_book))
        assert [book() for book in books[:10]] == [None] * 10
    finally:
        gc.enable()
