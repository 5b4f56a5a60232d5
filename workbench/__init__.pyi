# The public API. docs/api.md describes each name.
from .analysis.advice import Advice as Advice, weight_advice as weight_advice
from .analysis.assurance import ok_demand as ok_demand
from .analysis.backtest import Backtest as Backtest, Range as Range, backtest as backtest
from .analysis.coverage import (
    Coverage as Coverage,
    CoverageChange as CoverageChange,
    compare_coverage as compare_coverage,
    coverage as coverage,
    coverage_by_condition as coverage_by_condition,
)
from .analysis.plan import Plan as Plan, PlanBacktest as PlanBacktest, backtest_plan as backtest_plan, plan as plan
from .analysis.weights import (
    Span as Span,
    WeightComparison as WeightComparison,
    WeightMap as WeightMap,
    compare_weights as compare_weights,
    fragility as fragility,
    weight_map as weight_map,
    weight_meaning as weight_meaning,
)
from .curation.checks import check as check
from .curation.decisions import (
    approve as approve,
    decide as decide,
    decisions as decisions,
    reject as reject,
    undo as undo,
)
from .curation.diff import Diff as Diff, diff as diff
from .curation.easings import EasedProduct as EasedProduct, Easing as Easing
from .curation.explain import Explanation as Explanation, explain as explain, neighbours as neighbours
from .curation.lint import lint as lint
from .curation.preview import Member as Member, Preview as Preview, preview as preview
from .curation.products import JudgedTag as JudgedTag, Product as Product, product as product
from .curation.spot import SpotChecks as SpotChecks, spot as spot
from .curation.verdicts import (
    Verdicts as Verdicts,
    verdicts as verdicts,
)
from .deciding.decision import Decision as Decision
from .errors import UsageError as UsageError, WorkbenchError as WorkbenchError
from .export.folder import export as export
from .export.queues import save_queues as save_queues
from .findings import Check as Check
from .measurement.value import Measurement as Measurement, measure as measure
from .pages.site import pages as pages
from .report.page import report as report
from .settings import LIVE_SCAN_WEIGHT as LIVE_SCAN_WEIGHT
from .sheets.applying import Applied as Applied, apply as apply
from .sheets.writing import sheet as sheet
from .sources.audit import audit as audit
from .sources.counter import ScanCounter as ScanCounter
from .sources.scans import Scans as Scans
from .sources.snapshot import snapshot as snapshot
from .suggestions import Suggestion as Suggestion, suggest as suggest
