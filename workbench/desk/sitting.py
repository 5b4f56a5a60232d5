"""One curator's look at the desk, for the length of one request."""

from dataclasses import dataclass

from workbench.deciding.requests import Curator
from workbench.desk.names import ProductNames
from workbench.measurement.value import Measurement


@dataclass(frozen=True)
class Sitting:
    # Scored for the condition in view.
    measurement: Measurement
    weight: float
    curator: Curator
    names: ProductNames
