"""The commands that write to the decision log, and list it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click
import polars as pl

import workbench
from workbench import notices
from workbench.cli.options import PATH, Command, app, command
from workbench.cli.terminal import Parts, Result
from workbench.curation import sheet_applying, sheet_reading
from workbench.curation.decisions import concerned
from workbench.curation.preview import Preview, effect
from workbench.deciding import saving
from workbench.deciding.decision import Decision, public
from workbench.deciding.trial import Outcome
from workbench.errors import UsageError, WorkbenchError
from workbench.files.spreadsheets import texts
from workbench.knowledge.rules import condition_name
from workbench.log import standing
from workbench.measurement.value import Measurement
from workbench.settings import Settings
from workbench.wording import about_decisions

_SHOWN = 25
_dry_run_option = click.option("--dry-run", is_flag=True, help="Show what it would do, and save nothing.")
_note_option = click.option("--note", default="", metavar="TEXT", help="Why, for whoever reviews the log.")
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
        @_note_option
        @_dry_run_option
        @wraps(function)
        def run(settings: Settings, note: str, dry_run: bool, **values: Any) -> Result:
            return _decided(settings, replace(function(settings, **values), note=note), dry_run)

        return run

    return register


@_decision("alias")
@_tag_argument
@_id_argument
@_also_option
@click.option("--local", is_flag=True, help="Keep it out of taxonomy.patch, as for a misspelling.")
def alias(_: Settings, tag: str, ingredient: str, also: tuple[str, ...], local: bool) -> Decision:
    """The word is another name for an ingredient."""
    return Decision.alias(tag, ingredient, variants=also, local=local)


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
@click.option(
    "--except", "excepted", multiple=True, metavar="ID", help="A member to leave out, with its own. Repeatable."
)
@click.option("--except-suspects", is_flag=True, help="Leave out every member that is a suspect.")
def verdict(settings: Settings, ingredient: str, value: str, **more: Any) -> Decision:
    """Give an ingredient a verdict for the --condition."""
    if not settings.condition:
        raise UsageError("A verdict is for one condition. Add --condition.")
    return Decision.give_verdict(ingredient, value, settings.condition, **more)


def _decided(settings: Settings, decision: Decision, dry_run: bool) -> Result:
    outcome, measurement = _tried(settings, saving.deciding(decision), dry_run)
    found, [saved] = _effect(outcome, measurement), concerned(outcome)
    saved = replace(saved, at="", curator="", status="") if dry_run else saved
    document = {"decision": asdict(saved), "saved": not dry_run, **asdict(found)}
    ending = f"Not saved: {saved}." if dry_run else f"Saved {saved.id} to {settings.log_path}. {saved}."
    parts = [*about_decisions.effects(found, saved), *_eased(found), ending, *about_decisions.review(outcome, dry_run)]
    return Result(document, _rows([saved]), parts, measurement)


@command("apply", decide)
@click.argument("file", type=PATH)
@_dry_run_option
def apply(settings: Settings, file: Path, dry_run: bool) -> Result:
    """Save a filled-in sheet as one batch: all of its rows, or none."""
    sheet = sheet_reading.read(file, settings.encoding)
    outcome, measurement = _tried(settings, sheet, dry_run)
    found = sheet_applying.applied(sheet, outcome, _counting(measurement))
    document = {**asdict(_warned(found.effect)), "dry_run": dry_run} | {
        name: getattr(found, name) for name in ("saved", "proposed", "skipped")
    }
    document |= {
        "decisions": [asdict(each) for each in found.decisions],
        "decision": {"id": about_decisions.batch_id(outcome)},
    }
    rows = _rows(found.decisions)
    listed: Parts = [("The decisions", rows.drop("id", "date", "curator").head(_SHOWN))] if rows.height else []
    ending = about_decisions.applied(found, outcome, dry_run)
    parts = [
        *listed,
        *about_decisions.completing(found.effect),
        *_eased(found.effect),
        ending,
        *about_decisions.review(outcome, dry_run),
    ]
    return Result(document, rows, parts, measurement)


@command("undo", decide)
@click.argument("key", required=False, metavar="[DECISION]")
@_dry_run_option
def undo(settings: Settings, key: str | None, dry_run: bool) -> Result:
    """Take back your latest decision or batch, or the one with this id."""
    result = _controlled(settings, saving.undoing(key), dry_run, "Undid", "undo")
    return replace(result, document={"undone": result.document["decisions"][0], **result.document})


@command("approve", decide)
@click.argument("keys", nargs=-1, required=True, metavar="ID...")
@_note_option
@_dry_run_option
def approve(settings: Settings, keys: Sequence[str], note: str, dry_run: bool) -> Result:
    """Apply a colleague's proposals, or a batch of them."""
    return _controlled(settings, saving.reviewing(keys, True, note), dry_run, "Approved", "approve")


@command("reject", decide)
@click.argument("keys", nargs=-1, required=True, metavar="ID...")
@_note_option
@_dry_run_option
def reject(settings: Settings, keys: Sequence[str], note: str, dry_run: bool) -> Result:
    """Turn down a colleague's proposals, or a batch of them."""
    return _controlled(settings, saving.reviewing(keys, False, note), dry_run, "Rejected", "reject")


@command("list", decide)
@click.option("--all", "ended", is_flag=True, help="Also list the undone and the rejected.")
def listing(settings: Settings, ended: bool) -> Result:
    """List the decisions, and what has become of each."""
    found = workbench.decisions(ended=ended, settings=settings)
    rows = _rows(found)
    return Result({"decisions": [asdict(each) for each in found]}, rows, [(str(settings.log_path), rows)])


def _controlled(settings: Settings, wish: saving.Wish, dry_run: bool, done: str, verb: str) -> Result:
    ledger = standing.load(settings)
    outcome = wish(ledger, settings) if dry_run else saving.save(ledger, settings, wish)
    measurement = None
    # The catalog only adds lookups to a warning here, so it is read last, and only for that.
    if outcome.eases:
        try:
            with notices.silenced():
                measurement = _measured(settings)
        except WorkbenchError as error:
            notices.warn(f"Going on without the lookups. {error}")
    found, about = _effect(outcome, measurement), concerned(outcome)
    start = f"Not saved: {verb}" if dry_run else f"Proposed to {verb}" if outcome.status == "proposed" else done
    said = [f"{start} {each.id}. It said {each}." for each in about[:_SHOWN]]
    said += [f"... and {len(about) - _SHOWN:,} more."] * (len(about) > _SHOWN)
    # An undo that waits is approved by an id of its own.
    own = public(outcome.records[0]) if verb == "undo" else about[0]
    document = {"decision": asdict(own), "saved": not dry_run, **asdict(found)}
    document["decisions"] = [asdict(each) for each in about]
    return Result(document, _rows(about), [*_eased(found), *said, *about_decisions.review(outcome, dry_run)])


def _tried(settings: Settings, wish: saving.Wish, dry_run: bool) -> tuple[Outcome, Measurement | None]:
    measurement = _measured(settings)
    ledger = measurement.ledger if measurement else standing.load(settings)
    # A verdict may be a condition's first, and nothing can be scored for that condition until it is saved.
    if measurement and settings.condition and condition_name(settings.condition) in measurement.conditions:
        measurement = measurement.for_condition(settings.condition)
    return wish(ledger, settings) if dry_run else saving.save(ledger, settings, wish), measurement


def _measured(settings: Settings) -> Measurement | None:
    return (
        workbench.measure(settings=replace(settings, condition=None)) if settings.catalog and settings.scans else None
    )


def _counting(measurement: Measurement | None) -> Measurement | None:
    return measurement if measurement and measurement.scans.status == "ok" else None


def _effect(outcome: Outcome, measurement: Measurement | None) -> Preview:
    return _warned(effect(outcome, _counting(measurement)))


def _warned(found: Preview) -> Preview:
    for warning in found.warnings:
        notices.warn(warning)
    return found


def _eased(found: Preview) -> Parts:
    eases = pl.DataFrame([about_decisions.easing_row(each) for each in found.eases], infer_schema_length=None)
    tables = {"What looks safer": eases, "Looked-up products whose answer changes": pl.DataFrame(found.eased_products)}
    return [
        (title + f" (the first {_SHOWN} of {rows.height:,})" * (rows.height > _SHOWN), rows.head(_SHOWN))
        for title, rows in tables.items()
        if rows.height
    ]


def _rows(decisions: Sequence[Decision]) -> pl.DataFrame:
    rows = ((each.id, each.at[:10], each.curator, str(each), each.source, each.note, each.status) for each in decisions)
    return texts(rows, "id", "date", "curator", "decision", "source", "note", "status")
