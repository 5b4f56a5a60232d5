"""A curation workbench: which ingredients to name and score first.

The names in `__all__`, and those of `workbench.show`, are the public API. Every other module may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.analysis.backtest import backtest
    from workbench.analysis.coverage import compare_coverage, coverage, coverage_by_condition
    from workbench.analysis.explain import explain, neighbours
    from workbench.analysis.plan import plan
    from workbench.analysis.preview import preview
    from workbench.analysis.weights import compare_weights, fragility, weight_map, weight_meaning
    from workbench.errors import UsageError, WorkbenchError
    from workbench.knowledge.decisions import Decision
    from workbench.measurement.value import Measurement, measure
    from workbench.settings import LIVE_SCAN_WEIGHT
    from workbench.sources.counter import ScanCounter
    from workbench.tasks import audit, decide, decisions, export, lint, snapshot, suggest, undo
    from workbench.views.report import report
    from workbench.views.spreadsheets import save_queues

# Imported on first use, so that an app that only counts lookups loads neither a database driver nor Jupyter.
_HOMES = {
    "analysis.backtest": "backtest",
    "analysis.coverage": "compare_coverage coverage coverage_by_condition",
    "analysis.explain": "explain neighbours",
    "analysis.plan": "plan",
    "analysis.preview": "preview",
    "analysis.weights": "compare_weights fragility weight_map weight_meaning",
    "errors": "UsageError WorkbenchError",
    "knowledge.decisions": "Decision",
    "measurement.value": "Measurement measure",
    "settings": "LIVE_SCAN_WEIGHT",
    "sources.counter": "ScanCounter",
    "tasks": "audit decide decisions export lint snapshot suggest undo",
    "views.report": "report",
    "views.spreadsheets": "save_queues",
}

__all__ = [
    "LIVE_SCAN_WEIGHT",
    "Decision",
    "Measurement",
    "ScanCounter",
    "UsageError",
    "WorkbenchError",
    "audit",
    "backtest",
    "compare_coverage",
    "compare_weights",
    "coverage",
    "coverage_by_condition",
    "decide",
    "decisions",
    "explain",
    "export",
    "fragility",
    "lint",
    "measure",
    "neighbours",
    "plan",
    "preview",
    "report",
    "save_queues",
    "snapshot",
    "suggest",
    "undo",
    "weight_map",
    "weight_meaning",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
