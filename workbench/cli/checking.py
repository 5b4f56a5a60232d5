"""Commands that say whether the knowledge is safe: verdicts, diff, check and lint."""

from collections.abc import Sequence

import click
import polars as pl

import workbench
from workbench.cli.options import before_options, command, count_option
from workbench.cli.outcomes import first_rows
from workbench.cli.terminal import Parts, Result
from workbench.curation.lint import UNPLACED
from workbench.figures import counted
from workbench.log import loading
from workbench.settings import Settings
from workbench.wording.about_decisions import after_in_words

_PRODUCTS_SHOWN = 25
_PROBLEMS_SHOWN = 10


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
    unused = [name for name in ("reason", "portion") if not found.verdicts[name].str.len_bytes().sum()]
    shown = found.verdicts.drop("scope", "source", *unused)
    depending = first_rows("Only on products with a claim or a category", found.depending.drop("scope", "source"), None)
    return Result(vars(found), rows, [("Verdicts", shown), *depending, (title, found.suspects)])


@command("diff")
@before_options
@click.option("--before-catalog", metavar="FILE", help="Compare with this catalog, such as last week's snapshot.")
@click.option("--check", is_flag=True, help="Exit 1 if anything looks safer.")
@click.option("--allow-approved", is_flag=True, help="With --check, let through what a reviewer approved.")
def diff(
    settings: Settings,
    before_taxonomy: Sequence[str],
    before_rules: Sequence[str],
    before_decisions: str | None,
    before_catalog: str | None,
    check: bool,
    allow_approved: bool,
) -> Result:
    """Show what a new taxonomy, rules file, log or catalog changes, easings first."""
    if check:
        loading.need_the_named_log(settings)
    found = workbench.diff(
        before_taxonomy=before_taxonomy or None,
        before_rules=before_rules or None,
        before_decisions=before_decisions,
        before_catalog=before_catalog,
        approvals=allow_approved,
        settings=settings,
    )
    after = [after_in_words(*row) for row in found.changes.select("after", "ignored", "about").iter_rows()]
    shown = found.changes.with_columns(
        pl.col("before").fill_null("no verdict"), after=pl.Series(after, dtype=pl.String)
    )
    shown = shown.drop("ignored", "about")
    if shown["when"].is_null().all():
        shown = shown.drop("when")
    easings = shown.filter("eases").drop("eases")
    others = shown.filter(~pl.col("eases")).drop("eases", "reason", "approved", strict=False)
    safer = found.products.filter("eases").drop("eases")
    other_products = found.products.filter(~pl.col("eases")).drop("eases", "approved", strict=False)

    in_all, other = easings.height + safer.height, others.height + other_products.height
    parts: Parts = [f"{counted(in_all, 'easing')}, and {counted(other, 'other change')}."]
    if settings.catalog:
        parts.append(
            f"Of products' answers, {safer.height:,} look safer, and {other_products.height:,} change otherwise."
        )
    parts += first_rows("Easings: these look safer", easings, None)
    parts += first_rows("Products that look safer, by demand", safer, _PRODUCTS_SHOWN)
    parts += first_rows("Other changes", others, None)
    parts += first_rows("Other products whose answer changes, by demand", other_products, _PRODUCTS_SHOWN)
    parts += first_rows("Renamed or merged, and followed by rules and decisions", found.followed, None)
    parts += first_rows(
        "Decisions that are no longer needed, as the files now say the same", found.no_longer_needed, None
    )
    if allow_approved and found.eases:
        parts.append(
            "Not every easing was approved." if found.eases_unapproved else "A reviewer approved every easing."
        )
    return Result(vars(found), found.changes, parts, failed=check and found.eases_unapproved)


@command("check")
@count_option("--min-products", 1, "Fail if the catalog serves fewer.")
def check(settings: Settings, min_products: int) -> Result:
    """Check whichever sources are given, for a weekly job or a pull request. Exits with 1 if a check fails."""
    return Result.of_checks("The sources", workbench.check(min_products=min_products, settings=settings))


@command("lint")
@click.option("--all", "everything", is_flag=True, help="List every problem, and not only the first of each kind.")
def lint(settings: Settings, everything: bool) -> Result:
    """Sum up the rules that are not placed, and the taxonomy's unknown parents, cycles and shared names."""
    problems = workbench.lint(settings=settings)
    if problems.is_empty():
        return Result({"problems": problems}, problems, ["Every rule is placed, and the whole taxonomy loads."])
    by_kind = problems.partition_by("kind", as_dict=True, include_key=False)
    parts: Parts = ["Left out: " + ", ".join(f"{kind} ({rows.height:,})" for (kind,), rows in by_kind.items()) + "."]
    for (kind,), rows in by_kind.items():
        parts += first_rows(str(kind).capitalize(), rows, None if everything else _PROBLEMS_SHOWN)
    if not everything and any(rows.height > _PROBLEMS_SHOWN for rows in by_kind.values()):
        parts.append("--all lists every one.")
    if UNPLACED in problems["kind"] or "synonym" in problems["kind"]:
        parts.append(
            "`workbench sheet --queue rules --out rules.xlsx` writes a sheet that places the rules, or sets them aside."
        )
    return Result({"problems": problems}, problems, parts)
