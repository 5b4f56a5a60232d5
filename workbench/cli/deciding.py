"""The commands that write to the decision log, and list it."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import wraps
from typing import Any

import click
import polars as pl

import workbench
from workbench import notices
from workbench.analysis import wording
from workbench.analysis.preview import preview_without_catalog
from workbench.cli.options import Command, app, command
from workbench.cli.terminal import Result
from workbench.curation import ledger as ledgers, saving
from workbench.curation.decision import Decision, public
from workbench.errors import UsageError
from workbench.settings import Settings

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
    measurement = (
        workbench.measure(settings=replace(settings, condition=None)) if settings.catalog and settings.scans else None
    )
    ledger = measurement.ledger if measurement else ledgers.load(settings)
    # A verdict may be a condition's first, and nothing can be scored for that condition until it is saved.
    if measurement and decision.condition in ("", *measurement.conditions):
        measurement = measurement.for_condition(settings.condition)
    if measurement and measurement.scans.status == "ok":
        effect = workbench.preview(measurement, decision)
    else:
        effect = preview_without_catalog(ledger, decision)
    for warning in effect.warnings:
        notices.warn(warning)
    saved = decision if dry_run else public(saving.decide(ledger, settings, [decision]).records[0])
    outcome = f"Not saved: {saved}." if dry_run else f"Saved {saved.id} to {settings.log_path}. {saved}."
    document = {"decision": asdict(saved), "saved": not dry_run, **asdict(effect)}
    return Result(document, _rows([saved]), [*wording.effects(effect, decision), outcome], measurement)


@command("undo", decide)
@click.argument("key", required=False, metavar="[DECISION]")
def undo(settings: Settings, key: str | None) -> Result:
    """Take back your latest decision, or the one with this id."""
    undone = workbench.undo(key, settings=settings)
    return Result({"undone": asdict(undone)}, _rows([undone]), [f"Undid {undone.id}. It said {undone}."])


@command("list", decide)
def listing(settings: Settings) -> Result:
    """List the decisions that stand."""
    standing = workbench.decisions(settings=settings)
    rows = _rows(standing)
    return Result({"decisions": [asdict(each) for each in standing]}, rows, [(str(settings.log_path), rows)])


def _rows(decisions: list[Decision]) -> pl.DataFrame:
    rows = [(each.id, each.at[:10], each.curator, str(each), each.source, each.note) for each in decisions]
    schema = dict.fromkeys(("id", "date", "curator", "decision", "source", "note"), pl.String)
    return pl.DataFrame(rows, schema=schema, orient="row")
