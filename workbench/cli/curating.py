"""Commands that a curator acts with: suggest, decide, export and lint."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click
import polars as pl

import workbench
from workbench import notices
from workbench.analysis.preview import preview_without_catalog
from workbench.cli.options import PATH, Command, app, command, count_option, measure
from workbench.errors import UsageError
from workbench.files import text
from workbench.knowledge import curation, state
from workbench.knowledge.decisions import Decision
from workbench.measurement.value import inside
from workbench.settings import Settings
from workbench.views import wording
from workbench.views.terminal import Result

_tag_argument = click.argument("tag")
_id_argument = click.argument("ingredient", metavar="ID")
_also_option = click.option("--also", multiple=True, metavar="TAG", help="A spelling variant to cover too. Repeatable.")


@app.group()
def decide() -> None:
    """Record what a word is, or take it back."""


def _decision(name: str) -> Callable[[Callable[..., Decision]], Command]:
    """Register a function that makes a decision, as a command that previews and saves it."""

    def register(function: Callable[..., Decision]) -> Command:
        @command(name, decide)
        @click.option("--note", default="", metavar="TEXT", help="Why, for whoever reviews the log.")
        @click.option("--dry-run", is_flag=True, help="Show what it would do, and save nothing.")
        @wraps(function)
        def run(settings: Settings, note: str, dry_run: bool, **values: Any) -> Result:
            return _decided(settings, replace(function(settings, **values), note=note), dry_run)

        return run

    return register


@command("suggest")
@click.argument("tags", nargs=-1, metavar="[TAG]...")
@click.option("--from", "source", type=PATH, metavar="FILE", help="A file with a tag on each line.")
@count_option("--limit", 5, "Suggestions for each tag.", least=1)
def suggest(settings: Settings, tags: tuple[str, ...], source: Path | None, limit: int) -> Result:
    """Suggest where unknown words belong in the taxonomy."""
    if not tags and not source:
        raise UsageError("Give one or more tags, or a file of them with --from.")
    wanted = [*tags, *(filter(None, map(str.strip, text.lines(source, settings.encoding))) if source else ())]
    for tag in filter(text.has_bad_byte, wanted):
        raise text.undecodable(str(source or "The command line"), tag)
    found = {
        tag: [asdict(each) for each in own] for tag, own in workbench.suggest(wanted, limit, **settings.given()).items()
    }
    schema = {"tag": pl.String, "id": pl.String, "action": pl.String, "confidence": pl.Float64, "reason": pl.String}
    rows = pl.DataFrame([{"tag": tag, **each} for tag, own in found.items() for each in own], schema=schema)
    return Result({"suggestions": found}, rows, [(tag, pl.DataFrame(own)) for tag, own in found.items()])


@_decision("alias")
@_tag_argument
@_id_argument
@_also_option
def alias(_: Settings, tag: str, ingredient: str, also: tuple[str, ...]) -> Decision:
    """The word is another name for an ingredient."""
    return Decision.alias(tag, ingredient, variants=also)


@_decision("add")
@_tag_argument
@click.option("--parent", multiple=True, required=True, metavar="ID", help="What it is a kind of. Repeatable.")
@_also_option
def add(_: Settings, tag: str, parent: tuple[str, ...], also: tuple[str, ...]) -> Decision:
    """The word is a new ingredient, under a parent."""
    return Decision.add(tag, *parent, variants=also)


@_decision("ignore")
@_tag_argument
@_also_option
def ignore(_: Settings, tag: str, also: tuple[str, ...]) -> Decision:
    """The word is not an ingredient."""
    return Decision.ignore(tag, variants=also)


@_decision("defer")
@_tag_argument
@click.option("--until", required=True, metavar="YYYY-MM-DD", help="The day on which it comes back.")
@_also_option
def defer(_: Settings, tag: str, until: str, also: tuple[str, ...]) -> Decision:
    """Hide a row until a date. It is still a gap."""
    return Decision.defer(tag, until, variants=also)


@_decision("verdict")
@_id_argument
@click.argument("value", metavar="ok|limit|avoid")
@click.option("--scope", default="family", metavar="family|self", help="Descendants inherit it, unless this is self.")
@click.option("--source", default="", metavar="TEXT", help="Where the verdict comes from.")
def verdict(settings: Settings, ingredient: str, value: str, scope: str, source: str) -> Decision:
    """Give an ingredient a verdict for the --condition."""
    if not settings.condition:
        raise UsageError("A verdict is for one condition. Add --condition.")
    return Decision.give_verdict(ingredient, value, settings.condition, scope=scope, source=source)


def _decided(settings: Settings, decision: Decision, dry_run: bool) -> Result:
    measurement = measure(replace(settings, condition=None)) if settings.catalog and settings.scans else None
    knowledge = inside(measurement).knowledge if measurement else state.load(settings)
    # A verdict may be a condition's first, and nothing can be scored for that condition until it is saved.
    if measurement and decision.condition in ("", *measurement.conditions):
        measurement = measurement.for_condition(settings.condition)
    if measurement and measurement.scans.status == "ok":
        effect = workbench.preview(measurement, decision)
    else:
        effect = preview_without_catalog(knowledge, decision)
    for warning in effect.warnings:
        notices.warn(warning)
    saved = decision if dry_run else curation.save(knowledge, settings, decision).history[-1]
    outcome = f"Not saved: {saved}." if dry_run else f"Saved {saved.id} to {settings.log_path}. {saved}."
    document = {"decision": asdict(saved), "saved": not dry_run, **asdict(effect)}
    return Result(document, _rows([saved]), [*wording.effects(effect, decision), outcome], measurement)


@command("undo", decide)
@click.argument("key", required=False, metavar="[DECISION]")
def undo(settings: Settings, key: str | None) -> Result:
    """Take back your latest decision, or the one with this id."""
    undone = workbench.undo(key, **settings.given())
    return Result({"undone": asdict(undone)}, _rows([undone]), [f"Undid {undone.id}. It said {undone}."])


@command("list", decide)
def listing(settings: Settings) -> Result:
    """List the decisions that stand."""
    standing = workbench.decisions(**settings.given())
    rows = _rows(standing)
    return Result({"decisions": [asdict(each) for each in standing]}, rows, [(str(settings.log_path), rows)])


def _rows(decisions: list[Decision]) -> pl.DataFrame:
    rows = [(each.id, each.at[:10], each.curator, str(each), each.source, each.note) for each in decisions]
    schema = dict.fromkeys(("id", "date", "curator", "decision", "source", "note"), pl.String)
    return pl.DataFrame(rows, schema=schema, orient="row")


@command("export")
@click.option("--out", type=PATH, required=True, metavar="FOLDER", help="Where to write.")
def export(settings: Settings, out: Path) -> Result:
    """Write the decisions as a taxonomy and a rules table that load on top of the originals."""
    return Result.of_files(workbench.export(out, **settings.given()))


@command("lint")
def lint(settings: Settings) -> Result:
    """List the taxonomy's unknown parents, cycles and shared names."""
    problems = workbench.lint(**settings.given())
    return Result({"problems": problems}, problems, [("Left out of the taxonomy", problems)])
