"""The desk in a notebook. All travels as messages: a synced trait could be saved with the notebook."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import anywidget

from workbench.desk import page
from workbench.desk.requests import Dispatcher
from workbench.desk.session import Desk
from workbench.measurement.value import Measurement


class DeskWidget(anywidget.AnyWidget):
    _esm = page.widget_script()
    _css = page.CSS

    def __init__(self, measurement: Measurement, still: str) -> None:
        """`still` is the HTML for a reader who has no kernel."""
        super().__init__()
        self._desk, self._still = Desk(measurement), still
        self._dispatch = Dispatcher(self._desk)
        # A slow query must hold up neither the keys nor the kernel.
        self._threads = ThreadPoolExecutor(max_workers=8)
        self.on_msg(self._received)

    @property
    def measurement(self) -> Measurement:
        """What is decided through it has the name that the desk shows."""
        self._desk.catch_up()
        view = self._desk.last_view
        seen = self._desk.seen(view).measurement
        return replace(seen, settings=replace(seen.settings, curator=view.curator))

    @property
    def weight(self) -> float:
        return self._desk.last_view.weight

    def _received(self, _: Any, message: dict[str, Any], __: Any) -> None:
        self._threads.submit(lambda: self.send(self._dispatch(message)))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return {**data, "text/html": self._still}, metadata
