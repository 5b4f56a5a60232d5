"""The queues under an ipywidgets slider. Moving it re-ranks in memory."""

import sys
from collections.abc import Sequence
from typing import Any

import ipywidgets

from workbench import theme
from workbench.analysis import wording
from workbench.measurement.value import Measurement
from workbench.report import markup, queue_sections


class QueueExplorer(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, measurement: Measurement, queues: Sequence[str], top: int) -> None:
        self._shown = measurement, queues, top
        steps = [(wording.number(step), step) for step in theme.WEIGHT_STEPS]
        self._slider = ipywidgets.SelectionSlider(
            options=steps, description="Weight", readout=False, layout={"width": "520px"}
        )
        self._typed = ipywidgets.BoundedFloatText(
            measurement.weight, min=0, max=sys.float_info.max, layout={"width": "110px"}
        )
        self._tables = ipywidgets.HTML()
        super().__init__([ipywidgets.HBox([self._slider, self._typed]), self._tables])
        self._draw()
        self._slider.observe(self._slid, "value")
        self._typed.observe(self._draw, "value")

    @property
    def weight(self) -> float:
        return float(self._typed.value)

    @weight.setter
    def weight(self, value: float) -> None:
        self._typed.value = value

    def _slid(self, _: Any) -> None:
        # A typed weight moves the slider to the stop below it, which must not move the weight in turn.
        if self._slider.index != markup.step_of(self.weight):
            self.weight = self._slider.value

    def _draw(self, _: Any = None) -> None:
        measurement, queues, top = self._shown
        self._slider.index = markup.step_of(self.weight)
        tables = queue_sections.tables(measurement, queues, self.weight, top)
        self._tables.value = markup.styled(queue_sections.banners(measurement) + tables)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """With plain tables for a reader that has no kernel, and with the report's own slider."""
        section = vars(queue_sections.sliding(*self._shown))
        return {**super()._repr_mimebundle_(**options), "text/html": self._tables.value, markup.SECTION_TYPE: section}
