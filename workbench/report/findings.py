"""The results that a report shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from workbench.analysis.advice import Advice, weight_advice
from workbench.analysis.answer_shares import AnswerShares, answer_shares
from workbench.analysis.assurance import ok_demand
from workbench.analysis.plan import Plan, PlanBacktest, backtest_plan, plan
from workbench.analysis.weights import WeightComparison, compare_weights
from workbench.curation.checks import check
from workbench.findings import Check
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement
from workbench.report import history, queue_sections


@dataclass(frozen=True, eq=False)
class Findings:
    """Each result is worked out once, so that the first screen and the detail cannot differ."""

    # One that is `for_saving`.
    measurement: Measurement
    queue: str | None
    top: int
    budget: int
    against: float | None
    history_file: Path | None
    families: bool = True

    @property
    def queues(self) -> Sequence[str]:
        return queue_sections.of_tags(self.measurement, self.queue)

    @cached_property
    def today(self) -> history.HistoryRow:
        return history.today(self.measurement)

    @cached_property
    def reports(self) -> list[history.HistoryRow]:
        if self.history_file is None:
            return []
        return history.with_row(self.history_file, self.measurement, self.today)

    @cached_property
    def advice(self) -> Advice:
        return weight_advice(self.measurement, self.queue, self.top, against=self.against)

    @cached_property
    def comparisons(self) -> Sequence[WeightComparison]:
        if self.advice.comparisons:
            return self.advice.comparisons
        weights = self.measurement.weight, self.advice.rival
        return [compare_weights(self.measurement, *weights, name, self.top) for name in self.queues]

    @cached_property
    def shares(self) -> dict[str, AnswerShares]:
        return answer_shares(self.measurement)

    @cached_property
    def oks(self) -> pl.DataFrame:
        return ok_demand(self.measurement)

    @cached_property
    def doubts(self) -> pl.DataFrame:
        return self.measurement.open_doubts()

    @cached_property
    def checks(self) -> list[Check]:
        return check(self.measurement)

    @cached_property
    def plan(self) -> Plan | None:
        if set(self.queues).isdisjoint(GAP_QUEUES):
            return None
        return plan(self.measurement, self.budget, self.queue, families=self.families, every_condition=True)

    @cached_property
    def planned(self) -> tuple[Plan, PlanBacktest] | None:
        """The plan, and how last month's would have done."""
        if self.plan is None:
            return None
        tested = backtest_plan(self.measurement, self.budget, self.queue, families=self.families, every_condition=True)
        return self.plan, tested
