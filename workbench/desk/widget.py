"""Joins the desk's page to its requests. All travels as messages: a synced trait could be saved with the notebook."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import anywidget

from workbench import theme
from workbench.desk.requests import Requests
from workbench.desk.session import Desk
from workbench.errors import WorkbenchError
from workbench.measurement.value import Measurement

_REQUESTS = frozenset(name for name in vars(Requests) if not name.startswith("_"))


def _static(name: str) -> str:
    return (Path(__file__).parent / "static" / name).read_text(encoding="utf-8")


class DeskWidget(anywidget.AnyWidget):
    # There is no build step, so the modules share one scope.
    _esm = "\n".join(_static(f"{name}.js") for name in ("elements", "list", "detail", "proposal", "main"))
    _css = theme.CSS + _static("desk.css")

    def __init__(self, measurement: Measurement) -> None:
        super().__init__()
        # `workbench open` measures once for every tab, and the log has grown since.
        self._desk = Desk(measurement.under(measurement.ledger.caught_up()))
        self._requests = Requests(self._desk)
        self._reader = ThreadPoolExecutor(max_workers=1)
        self._reading: Future[None] | None = None
        self.on_msg(self._received)

    @property
    def measurement(self) -> Measurement:
        return self._desk.measurement

    @property
    def weight(self) -> float:
        return self._desk.view.weight

    def _received(self, _: Any, message: dict[str, Any], __: Any) -> None:
        if message["request"] != "evidence":
            self._answer(message)
            return
        # Evidence is a query. The keys stay live while it runs, and only the latest row's is worth waiting for.
        if self._reading:
            self._reading.cancel()
        self._reading = self._reader.submit(self._answer, message)

    def _answer(self, message: dict[str, Any]) -> None:
        try:
            if message["request"] not in _REQUESTS:
                raise WorkbenchError("The page and the workbench differ in version. Reload the page.")
            answer = getattr(self._requests, message["request"])(**message["arguments"])
        except WorkbenchError as error:
            answer = {"error": str(error)}
        except Exception as error:
            # The page waits for an answer, so even a bug must give one.
            self.send(
                {"key": message["key"], "error": f"Something went wrong ({type(error).__name__}). Reload the page."}
            )
            raise
        files = [answer.pop("file")] if "file" in answer else None
        self.send({"key": message["key"], **answer}, files)
