"""The command that measures how often `ok` is wrong."""

import click
import polars as pl

import workbench
from workbench.analysis.spot_checks import DrawResult
from workbench.cli.options import command
from workbench.cli.terminal import Parts, Result
from workbench.settings import Settings
from workbench.wording import about_spot_checks

_HOW = (
    "Read each label with `workbench product`, and give its answer with `workbench decide answer`. "
    "The desk and `workbench sheet --queue spot` are quicker."
)


@command("spot")
@click.option("--draw", type=click.IntRange(1), metavar="N", help="First save a new draw of N picks, for good.")
def spot(settings: Settings, draw: int | None) -> Result:
    """Measure how often ok is wrong, by having people read labels that are drawn at random."""
    found = workbench.spot(draw=draw, settings=settings)
    document = {"draws": found.draws, "products": found.products}
    if found.draws.is_empty():
        return Result(document, found.draws, [f"{about_spot_checks.NONE_YET} Add --condition and --draw 60."])

    newest = found.draws.unique("condition", keep="last", maintain_order=True).drop("at_most", "to_halve")
    parts: Parts = [about_spot_checks.finding(DrawResult(**row)) for row in newest.iter_rows(named=True)]
    bounds = pl.Series([about_spot_checks.bound(share) for share in found.draws["at_most"]])
    shown = found.draws.drop("to_halve").with_columns(pl.col("at").str.head(10), at_most=bounds)
    parts.append(("Draws", shown))
    if not found.products.is_empty():
        parts += [("Still to read", found.products.select("product_name", "barcode", "condition", "times")), _HOW]
    return Result(document, found.draws, parts)
