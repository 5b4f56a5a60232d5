"""The commands that hand the decisions on: to the app, and to the public."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

import workbench
from workbench.cli.options import PATH, command
from workbench.cli.terminal import Result
from workbench.errors import UsageError
from workbench.figures import counted
from workbench.settings import Settings


@command("export")
@click.option("--out", type=PATH, required=True, metavar="FOLDER", help="Where to write.")
@click.option(
    "--full", is_flag=True, help="Also write the app's answers and other files, and a patch for a .txt taxonomy."
)
@click.option("--before-decisions", metavar="LOG", help="Summarise only what is new since this copy of the log.")
def export(settings: Settings, out: Path, full: bool, before_decisions: str | None) -> Result:
    """Write the decisions as a taxonomy and a rules table that load on top of the originals."""
    return Result.of_files(workbench.export(out, full=full, before_decisions=before_decisions, settings=settings))


@command("pages")
@click.option("--out", type=PATH, required=True, metavar="FOLDER", help="Where to write.")
@click.option("--url", metavar="URL", help="Where the folder will be published. It adds canonical links and a sitemap.")
@click.option("--name", metavar="TEXT", help="The site's name, at the top of each page.")
@click.option("--wording", multiple=True, metavar="CONDITION=TEXT", help='What follows "OK for" in titles. Repeatable.')
@click.option("--templates", type=PATH, metavar="FOLDER", help="Templates that replace ours of the same name.")
@click.option("--stylesheet", type=PATH, metavar="FILE", help="A stylesheet that replaces ours.")
def pages(
    settings: Settings,
    out: Path,
    url: str | None,
    name: str | None,
    wording: Sequence[str],
    templates: Path | None,
    stylesheet: Path | None,
) -> Result:
    """Write a public site, with a page for each ingredient and condition that has a verdict."""
    wordings = {}
    for pair in wording:
        condition, _, words = pair.partition("=")
        if not condition.strip() or not words.strip():
            raise UsageError(f'--wording must be a pair such as "coeliac=coeliac disease", but is {pair!r}.')
        wordings[condition] = words
    paths = workbench.pages(
        out, url=url, name=name, wording=wordings, templates=templates, stylesheet=stylesheet, settings=settings
    )
    written = counted(sum(path.suffix == ".html" for path in paths), "page")
    return replace(Result.of_files(paths), parts=[f"Wrote {written}. Open {paths[0]}"])
