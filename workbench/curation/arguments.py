"""For the questions that can be asked with a measurement or, more cheaply, with settings alone."""

from collections.abc import Mapping
from typing import Any

from workbench.deciding.products import Products
from workbench.errors import UsageError
from workbench.log import loading
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement
from workbench.settings import Settings, resolve, with_values


def chosen(measurement: Measurement | None, settings: Mapping[str, Any]) -> Settings:
    if measurement is None:
        return resolve(**settings)
    if not isinstance(measurement, Measurement) or settings.keys() - {"condition", "curator"}:
        raise UsageError("Give either a measurement, or the settings as keywords.")
    return with_values(measurement.settings, **settings)


def known(measurement: Measurement | None, settings: Mapping[str, Any]) -> tuple[Ledger, Settings]:
    found = chosen(measurement, settings).with_taxonomy()
    if measurement:
        return measurement.ledger, found
    return loading.load(found), found


def products(measurement: Measurement | None, settings: Settings) -> Products:
    return Products(settings, measurement.catalog if measurement else None)
