# The public API. docs/api.md describes each name.
from .analysis.advice import Advice as Advice, weight_advice as weight_advice
from .analysis.answers import JudgedTag as JudgedTag, Product as Product, product as product
from .analysis.backtest import Backtest as Backtest, Range as Range, backtest as backtest
from .analysis.checks import check as check
from .analysis.coverage import (
    Coverage as Coverage,
    CoverageChange as CoverageChange,
    compare_coverage as compare_coverage,
    coverage as coverage,
    coverage_by_condition as coverage_by_condition,
)
from .analysis.explain import Explanation as Explanation, explain as explain, neighbours as neighbours
from .analysis.exporting import export as export
from .analysis.lint import lint as lint
from .analysis.plan import Plan as Plan, PlanBacktest as PlanBacktest, backtest_plan as backtest_plan, plan as plan
from .analysis.preview import EasedProduct as EasedProduct, Easing as Easing, Preview as Preview, preview as preview
from .analysis.sheets import Applied as Applied, apply as apply, sheet as sheet
from .analysis.tables import save_queues as save_queues
from .analysis.verdicts import (
    Diff as Diff,
    Verdicts as Verdicts,
    decisions as decisions,
    diff as diff,
    verdicts as verdicts,
)
from .analysis.weights import (
    Span as Span,
    WeightComparison as WeightComparison,
    WeightMap as WeightMap,
    compare_weights as compare_weights,
    fragility as fragility,
    weight_map as weight_map,
    weight_meaning as weight_meaning,
)
from .curation.deciding import (
    approve as approve,
    decide as decide,
    reject as reject,
    undo as undo,
)
from .curation.decision import Decision as Decision
from .errors import UsageError as UsageError, WorkbenchError as WorkbenchError
from .findings import Check as Check
from .measurement.value import Measurement as Measurement, measure as measure
from .report.page import report as report
from .settings import LIVE_SCAN_WEIGHT as LIVE_SCAN_WEIGHT
from .sources.audit import audit as audit
from .sources.counter import ScanCounter as ScanCounter
from .sources.scans import Scans as Scans
from .sources.snapshot import snapshot as snapshot
from .suggestions import Suggestion as Suggestion, suggest as suggest
