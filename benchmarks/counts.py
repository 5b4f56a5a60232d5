"""Counts the products whose exact lookups follow from a report's queues, for a reader who has the catalog.

Each row whose `live` is exact is an equation: its products' lookups add up to that. A product's count can be read if
adding and subtracting those equations leaves it alone. The shelf must hold the whole catalog.
"""

import argparse

import numpy as np
import polars as pl

import workbench
from benchmarks.timing import set_up, table
from workbench.analysis.defaults import TOP
from workbench.measurement.value import Measurement
from workbench.report.queue_sections import sliding


def readable(measurement: Measurement, top: int = TOP) -> int:
    """Of the looked-up products. The slider's data holds every row that the page can show, at any weight."""
    product, tag = measurement.shelf.edges
    equations = []
    for queue, rows in sliding(measurement, measurement.default_queues, top)["queues"].items():
        for row in rows:
            if not row.get("rounded"):
                stored = measurement.tags.filter(pl.col("row") == row["tag"], queue=queue)["stored"]
                carriers = np.concatenate([product[tag == each] for each in stored])
                equations.append(np.bincount(carriers, minlength=measurement.shelf.products.height))
    if not equations:
        return 0
    _, strengths, directions = np.linalg.svd(np.array(equations, float), full_matrices=False)
    determined = np.isclose((directions[strengths > 1e-9] ** 2).sum(axis=0), 1)
    return int((determined & (measurement.shelf.products["live"] > 0).to_numpy()).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("catalog", "taxonomy", "scans", "rules"):
        parser.add_argument(f"--{name}", required=True)
    set_up()
    exact = workbench.measure(shelf=True, **vars(parser.parse_args()))
    rows = [[str(top), str(readable(exact, top)), str(readable(exact.for_saving(), top))] for top in (25, 50, 100)]
    table(["Top", "Products that can be read, if nothing is rounded", "In the report"], rows)


if __name__ == "__main__":
    main()
