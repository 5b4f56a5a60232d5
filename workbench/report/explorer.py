"""The queues under an ipywidgets slider. Moving it re-ranks in memory."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import ipywidgets
from ipykernel.kernelbase import Kernel

from workbench import figures, theme
from workbench.measurement.value import Measurement
from workbench.report import queue_sections
from workbench.report.blocks import Section


class QueueExplorer(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, measurement: Measurement, queues: Sequence[str], top: int) -> None:
        self._shown = measurement, queues, top
        steps = [(figures.number(step), step) for step in theme.WEIGHT_STEPS]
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

    def _step(self) -> int:
        return max(place for place, step in enumerate(theme.WEIGHT_STEPS) if step <= self.weight)

    def _slid(self, _: Any) -> None:
        # A typed weight moves the slider to the stop below it, which must not move the weight in turn.
        if self._slider.index != self._step():
            self.weight = self._slider.value

    def section(self) -> Section:
        measurement, queues, top = self._shown
        section = queue_sections.queues(measurement, queues, self.weight, top)
        return replace(section, title="", blocks=[*queue_sections.banners(measurement), *section.blocks])

    def _draw(self, _: Any = None) -> None:
        self._slider.index = self._step()
        self._tables.value = self.section().html("widget")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """JupyterLab prefers a widget to the plain tables even when it is dead, so a batch run saves only those."""
        tables = self.section()._repr_mimebundle_()
        if _is_batch_run():
            return tables
        return {**super()._repr_mimebundle_(**options), **tables}


def _is_batch_run() -> bool:
    """papermill and nbconvert tell the kernel that nobody is at the keyboard."""
    if not Kernel.initialized():
        return False
    request = Kernel.instance().get_parent("shell")  # type: ignore[no-untyped-call]
    return request.get("content", {}).get("allow_stdin") is False
