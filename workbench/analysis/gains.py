"""What another weight would have gained, in whole lookups of this month."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from workbench.analysis.subtotal import subtotal
from workbench.measurement.order import Standings
from workbench.measurement.value import Measurement

_SCHEMA = {"queue": pl.String} | dict.fromkeys(("top", "lookups", "present", "other"), pl.Int64)


def gains(measurement: Measurement, queues: Sequence[str], tops: Sequence[int], other: float) -> pl.DataFrame:
    """`queue, top, lookups, present, other, gain`, for each queue and size of the top.

    Of this month's `lookups` of the queue's products, last month's top reaches those whose product carries one of its
    rows: so many at the `present` weight, and so many at the `other`. Unlike in `caught`, a lookup counts only once.
    """
    rows = []
    for queue in queues:
        last_month = Standings(measurement.with_live_of("before", queue))
        lookups = _reached(measurement, queue, last_month.rows)
        for top in tops:
            at_present = _reached(measurement, queue, last_month.top(measurement.weight, top))
            at_other = _reached(measurement, queue, last_month.top(other, top))
            rows.append((queue, top, lookups, at_present, at_other))
    return pl.DataFrame(rows, _SCHEMA, orient="row").with_columns(gain=pl.col("other") - pl.col("present"))


def hold(found: pl.DataFrame) -> bool:
    """Whether the queues together gain at every size of the top."""
    by_size = found.group_by("top").agg(pl.sum("gain"))
    return bool((by_size["gain"] > 0).all())


def _reached(measurement: Measurement, queue: str, rows: pl.DataFrame) -> int:
    product, _ = measurement.carrying(queue, rows["tag"])
    lookups = measurement.shelf.looked_up.products["now"].to_numpy()
    return subtotal(measurement, lookups[np.unique(product)])
