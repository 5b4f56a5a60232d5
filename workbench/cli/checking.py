"""Commands that say whether the knowledge is safe: verdicts, diff, check and lint."""

from collections.abc import Sequence

import click
import polars as pl

import workbench
from workbench.cli.options import before_options, command, count_option
from workbench.cli.terminal import Parts, Result
from workbench.figures import counted
from workbench.settings import Settings


@command("verdicts")
def verdicts(settings: Settings) -> Result:
    """List every ingredient's verdict, with inheritance worked out, and the suspects."""
    found = workbench.verdicts(settings=settings)
    title = "Suspects: they have no limit or avoid, but their names mention something that has"
    suspects = found.suspects.select("ingredient", "condition", suspect="reason")
    rows = pl.concat(
        [found.verdicts, found.suspects.filter(pl.col("verdict").is_null()).drop("reason")], how="diagonal"
    )
    rows = rows.join(suspects, on=["ingredient", "condition"], how="left", maintain_order="left")
    return Result(vars(found), rows, [("Verdicts", found.verdicts.drop("scope", "source")), (title, found.suspects)])


@command("diff")
@before_options
@click.option("--check", is_flag=True, help="Exit 1 if anything looks safer.")
def diff(
    settings: Settings,
    before_taxonomy: Sequence[str],
    before_rules: Sequence[str],
    before_decisions: str | None,
    check: bool,
) -> Result:
    """Show what a new taxonomy, rules file or log changes, easings first."""
    found = workbench.diff(
        before_taxonomy=before_taxonomy or None,
        before_rules=before_rules or None,
        before_decisions=before_decisions,
        settings=settings,
    )
    shown = found.changes.with_columns(pl.col("before", "after").fill_null("no verdict"))
    easings, others = shown.filter("eases").drop("eases"), shown.filter(~pl.col("eases")).drop("eases", "reason")
    tables = {
        "Easings: these look safer": easings,
        "Other changes": others,
        "Renamed or merged, and followed by rules and decisions": found.followed,
        "Decisions that are no longer needed, as the files now say the same": found.no_longer_needed,
    }
    parts: Parts = [f"{counted(easings.height, 'easing')}, and {counted(others.height, 'other change')}."]
    parts += [(title, rows) for title, rows in tables.items() if rows.height]
    return Result(vars(found), found.changes, parts, failed=check and found.eases)


@command("check")
@count_option("--min-products", 1, "Fail if the catalog serves fewer.")
def check(settings: Settings, min_products: int) -> Result:
    """Check whichever sources are given, for a weekly job or a pull request. Exits with 1 if a check fails."""
    return Result.of_checks("The sources", workbench.check(min_products=min_products, settings=settings))


@command("lint")
def lint(settings: Settings) -> Result:
    """List the rules that are not placed, and the taxonomy's unknown parents, cycles and shared names."""
    problems = workbench.lint(settings=settings)
    return Result({"problems": problems}, problems, [("Left out", problems)])
