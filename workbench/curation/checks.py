"""One check of whichever sources are given, for a weekly job or a pull request. Each finding says what to do next."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from workbench import notices
from workbench.curation import arguments, knowledge_checks, source_checks
from workbench.errors import UsageError, WorkbenchError
from workbench.findings import Check
from workbench.log import loading
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement, measured
from workbench.settings import Settings, checked_count
from workbench.sources import connect
from workbench.sources.catalog import Catalog
from workbench.sources.scans import Scans


def check(measurement: Measurement | None = None, *, min_products: int = 1, **settings: Any) -> list[Check]:
    """Each check's `name`, its `result` (`pass`, `warn` or `fail`) and its `detail`."""
    chosen = arguments.chosen(measurement, settings)
    least = max(checked_count("min-products", min_products), 1)
    if least > 1 and not chosen.catalog:
        raise UsageError(
            "There is no catalog whose products could be counted.",
            command="--min-products is about a catalog. Add --catalog.",
        )
    sources = _Sources(chosen, measurement)
    found: list[Check] = []
    # What these would warn of is the very thing that is reported.
    with notices.silenced():
        if chosen.scans:
            found += _unless_it_fails("counter", sources.check_counter)
        if chosen.catalog:
            found += _unless_it_fails("catalog", lambda: sources.check_catalog(least))
        found += _unless_it_fails("log path", sources.check_log_path)
        found += _unless_it_fails("knowledge", sources.check_knowledge)
        found += _unless_it_fails("labels", sources.check_labels)
        found += _unless_it_fails("suspects", sources.check_suspects)
    return found


def _unless_it_fails(name: str, checks: Callable[[], list[Check]]) -> list[Check]:
    try:
        return checks()
    except UsageError:
        raise
    except WorkbenchError as error:
        return [Check(name, "fail", str(error))]


class _Sources:
    """Each is read once, and one that cannot be read does not stop the checks of the others."""

    def __init__(self, settings: Settings, measurement: Measurement | None) -> None:
        self._settings = settings
        self._measurement = measurement
        self._scans = Scans("none", "no scans were given")
        # None until they have been read without fault.
        self._catalog: Catalog | None = None
        self._ledger: Ledger | None = None

    def check_counter(self) -> list[Check]:
        if self._measurement:
            self._scans = self._measurement.scans
        else:
            self._scans = connect.scans(replace(self._settings, require_scans=False))
        return source_checks.of_the_counter(self._scans)

    def check_catalog(self, least: int) -> list[Check]:
        measurement = self._measurement
        catalog = measurement.catalog if measurement else connect.catalog(self._settings)
        if measurement and measurement.shelf.seeds is not None:
            served, matches = int(measurement.shelf.seeds["products"].sum()), measurement.shelf.matches
        else:
            served, matches = source_checks.count_and_match(catalog, self._settings, self._scans)
        self._catalog = catalog
        return source_checks.of_the_catalog(served, matches, least, self._scans)

    def check_log_path(self) -> list[Check]:
        loading.need_the_named_log(self._settings)
        return []

    def check_knowledge(self) -> list[Check]:
        settings = self._settings
        ledger = self._measurement.ledger if self._measurement else loading.load(settings)
        self._ledger = ledger
        found = knowledge_checks.of_the_log(ledger)
        if settings.taxonomy:
            found += knowledge_checks.against_the_taxonomy(ledger)
        elif settings.rules or ledger.history.last:
            found.append(
                Check("taxonomy", "warn", "Rules and decisions cannot be checked without one. Add --taxonomy.")
            )
        return found

    def check_labels(self) -> list[Check]:
        catalog, ledger, settings = self._catalog, self._ledger, self._settings
        if ledger is None or not settings.taxonomy or not ledger.knowledge.rule_book.conditions:
            return []
        if catalog is None:
            if ledger.knowledge.given_answers or ledger.knowledge.corrections:
                return [Check("labels", "warn", "Decisions on products cannot be checked without a catalog.")]
            return []
        measurement = self._measurement or measured(settings, catalog, self._scans, ledger, shelf=True, labels=True)
        self._measurement = measurement
        return source_checks.of_the_labels(measurement.for_condition(settings.condition))

    def check_suspects(self) -> list[Check]:
        """After the labels, so that the demand is known if it can be."""
        if self._ledger is None or not self._settings.taxonomy:
            return []
        knowledge = self._ledger.knowledge
        conditions = knowledge.conditions(self._settings.condition)
        return [knowledge_checks.of_the_suspects(knowledge, conditions, self._measurement)]
