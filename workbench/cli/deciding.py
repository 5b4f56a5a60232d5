"""The commands that write to the decision log, and list it."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import workbench
from workbench.cli import outcomes
from workbench.cli.options import PATH, Command, app, command
from workbench.cli.terminal import Result
from workbench.deciding.decision import Decision
from workbench.deciding.requests import Review, TakeBack
from workbench.errors import UsageError, WorkbenchError
from workbench.knowledge.rules import condition_name
from workbench.log import loading
from workbench.notices import silenced
from workbench.settings import Settings

_dry_run_option = click.option("--dry-run", is_flag=True, help="Show what it would do, and save nothing.")
_note_option = click.option("--note", default="", metavar="TEXT", help="Why, for whoever reviews the log.")
_source_option = click.option("--source", default="", metavar="TEXT", help="Where it comes from.")
_also_option = click.option("--also", multiple=True, metavar="TAG", help="A spelling variant to cover too. Repeatable.")
_local_option = click.option("--local", is_flag=True, help="Keep it out of taxonomy.patch, as for a misspelling.")
_tag_argument = click.argument("tag")
_id_argument = click.argument("ingredient", metavar="ID")
_verdict_argument = click.argument("value", metavar="ok|limit|avoid")
_barcode_argument = click.argument("barcode")
_ids_argument = click.argument("keys", nargs=-1, required=True, metavar="ID...")
Tags = tuple[str, ...]


def _saving_options(function: Command) -> Command:
    return _note_option(_dry_run_option(function))


@app.group()
def decide() -> None:
    """Record what a word, an ingredient or a product is, or take that back."""


@command("alias", decide)
@_saving_options
@_tag_argument
@_id_argument
@_also_option
@_local_option
def alias(settings: Settings, tag: str, ingredient: str, also: Tags, local: bool, note: str, dry_run: bool) -> Result:
    """The word is another name for an ingredient."""
    return outcomes.decided(settings, [Decision.alias(tag, ingredient, variants=also, local=local, note=note)], dry_run)


@command("add", decide)
@_saving_options
@_tag_argument
@click.option("--parent", multiple=True, required=True, metavar="ID", help="What it is a kind of. Repeatable.")
@_also_option
@_local_option
def add(settings: Settings, tag: str, parent: Tags, also: Tags, local: bool, note: str, dry_run: bool) -> Result:
    """The word is a new ingredient, under a parent."""
    return outcomes.decided(settings, [Decision.add(tag, *parent, variants=also, local=local, note=note)], dry_run)


@command("split", decide)
@_saving_options
@_tag_argument
@click.argument("parts", nargs=-1, required=True, metavar="ID...")
@click.option("--traces", is_flag=True, help="The word warns that the product may contain them.")
@_also_option
def split(settings: Settings, tag: str, parts: Tags, traces: bool, also: Tags, note: str, dry_run: bool) -> Result:
    """The word is several ingredients."""
    return outcomes.decided(settings, [Decision.split(tag, *parts, traces=traces, variants=also, note=note)], dry_run)


@command("ignore", decide)
@_saving_options
@_tag_argument
@_also_option
def ignore(settings: Settings, tag: str, also: Tags, note: str, dry_run: bool) -> Result:
    """The word is not an ingredient."""
    return outcomes.decided(settings, [Decision.ignore(tag, variants=also, note=note)], dry_run)


@command("filler", decide)
@_saving_options
@click.argument("word")
@_also_option
def filler(settings: Settings, word: str, also: Tags, note: str, dry_run: bool) -> Result:
    """The word, such as en:heirloom, never changes a food, so other words are read without it."""
    return outcomes.decided(settings, [Decision.filler(word, variants=also, note=note)], dry_run)


@command("defer", decide)
@_saving_options
@_tag_argument
@click.option("--until", required=True, metavar="YYYY-MM-DD", help="The day on which it comes back.")
@_also_option
def defer(settings: Settings, tag: str, until: str, also: Tags, note: str, dry_run: bool) -> Result:
    """Hide a row until a date. It is still a gap."""
    return outcomes.decided(settings, [Decision.defer(tag, until, variants=also, note=note)], dry_run)


@command("verdict", decide, several_conditions=True)
@_saving_options
@_id_argument
@_verdict_argument
@click.option("--scope", metavar="family|self", help="Descendants inherit it, unless this is self.")
@click.option("--source", metavar="TEXT", help="Where it comes from.")
@click.option("--reason", metavar="TEXT", help='For the app to show, such as "fructans".')
@click.option("--portion", metavar="TEXT", help='For the app to show, such as "up to 10 nuts".')
@click.option(
    "--except", "excepted", multiple=True, metavar="ID", help="A member to leave out, with its own. Repeatable."
)
@click.option("--when", default="", metavar="TAG", help="Only on products with this claim or category.")
@click.option("--except-suspects", is_flag=True, help="Leave the suspects out of a limit, as out of every ok.")
@click.option("--cover", is_flag=True, help="Also give it to the members that a nearer rule would keep less cautious.")
@click.option(
    "--clear",
    multiple=True,
    metavar="reason|portion|source|exceptions",
    help="What not to keep of the verdict that this one replaces. Repeatable.",
)
@click.option("--new-condition", is_flag=True, help="Start the condition, though its name is like that of a known one.")
def verdict(
    settings: Settings, ingredient: str, value: str, conditions: Sequence[str], dry_run: bool, **more: Any
) -> Result:
    """Give an ingredient a verdict for each --condition."""
    for part in ("reason", "portion", "source"):
        if more[part] == "":
            more["clear"] += (part,)
        more[part] = more[part] or ""
    verdicts = [Decision.give_verdict(ingredient, value, name, **more) for name in _needed(conditions, "A verdict")]
    return outcomes.decided(settings, verdicts, dry_run)


@command("traces", decide, several_conditions=True)
@_saving_options
@_verdict_argument
@_source_option
def traces(settings: Settings, value: str, conditions: Sequence[str], dry_run: bool, **more: Any) -> Result:
    """Set the least that a product gets, for each --condition, when it may contain something to avoid."""
    verdicts = [Decision.give_trace_verdict(value, name, **more) for name in _needed(conditions, "A trace verdict")]
    return outcomes.decided(settings, verdicts, dry_run)


@command("product", decide)
@_saving_options
@_barcode_argument
@click.option("--add", multiple=True, metavar="ID", help="An ingredient that its tags lack. Repeatable.")
@click.option("--remove", multiple=True, metavar="TAG", help="A stored tag that is not on it. Repeatable.")
@click.option("--incomplete", is_flag=True, help="Its label does not list everything.")
@_source_option
def product(settings: Settings, barcode: str, dry_run: bool, **more: Any) -> Result:
    """Correct one product's ingredients, for every condition."""
    return outcomes.decided(settings, [Decision.correct_product(barcode, **more)], dry_run)


@command("answer", decide, several_conditions=True)
@_saving_options
@_barcode_argument
@click.argument("value", metavar="ok|limit|avoid|unknown")
@_source_option
@click.option("--reason", metavar="TEXT", help="For the app to show. An empty one clears the earlier answer's.")
@click.option("--portion", metavar="TEXT", help='The same, such as "one bar".')
def answer(
    settings: Settings, barcode: str, value: str, conditions: Sequence[str], dry_run: bool, **more: Any
) -> Result:
    """Give one product its answer for each --condition, once you have read its label."""
    more["clear"] = [part for part in ("reason", "portion") if more[part] == ""]
    more |= {part: more[part] or "" for part in ("reason", "portion")}
    answers = [Decision.give_answer(barcode, value, name, **more) for name in _needed(conditions, "An answer")]
    return outcomes.decided(settings, answers, dry_run)


@command("aside", decide, several_conditions=True)
@_saving_options
@click.argument("rule", metavar="NAME")
def aside(settings: Settings, rule: str, conditions: Sequence[str], note: str, dry_run: bool) -> Result:
    """Set aside a rule that is about no ingredient, such as a dish or a brand."""
    if not conditions:
        with silenced():
            conditions = loading.load(settings.with_taxonomy()).knowledge.rule_book.unplaced_conditions(rule)
    if not conditions:
        raise WorkbenchError(f"No rule on {rule} is waiting to be placed. `workbench lint` lists those that are.")
    return outcomes.decided(settings, [Decision.set_aside(rule, name, note=note) for name in conditions], dry_run)


@command("apply", decide)
@click.argument("file", type=PATH)
@_dry_run_option
def apply(settings: Settings, file: Path, dry_run: bool) -> Result:
    """Save a filled-in sheet as one batch: all of its rows, or none."""
    return outcomes.applied(settings, file, dry_run)


@command("undo", decide)
@click.argument("key", required=False, metavar="[DECISION]")
@_dry_run_option
def undo(settings: Settings, key: str | None, dry_run: bool) -> Result:
    """Take back your latest decision or batch, or the one with this id."""
    return outcomes.controlled(settings, TakeBack(key), dry_run)


@command("approve", decide)
@_ids_argument
@_saving_options
def approve(settings: Settings, keys: Sequence[str], note: str, dry_run: bool) -> Result:
    """Apply a colleague's proposals, or a batch of them."""
    return outcomes.controlled(settings, Review(keys, approve=True, note=note), dry_run)


@command("reject", decide)
@_ids_argument
@_saving_options
def reject(settings: Settings, keys: Sequence[str], note: str, dry_run: bool) -> Result:
    """Turn down a colleague's proposals, or a batch of them."""
    return outcomes.controlled(settings, Review(keys, approve=False, note=note), dry_run)


@command("list", decide)
@click.option("--all", "ended", is_flag=True, help="Also list the undone and the rejected.")
@click.option("--ingredient", metavar="NAME|ID", help="Only those that name it, or give it or its families a verdict.")
@click.option("--product", metavar="BARCODE", help="Only those on this product, and on what its label holds.")
@click.option("--since", metavar="DATE", help="Only those made on this day or later.")
@click.option("--until", metavar="DATE", help="Only those made on this day or earlier.")
def listing(
    settings: Settings, ended: bool, ingredient: str | None, product: str | None, since: str | None, until: str | None
) -> Result:
    """List the decisions, and what has become of each."""
    # Only the flag narrows the list. A condition in workbench.toml must not hide decisions.
    condition = settings.condition if click.get_current_context().params["condition"] else None
    found = workbench.decisions(
        ended=ended,
        ingredient=ingredient,
        product=product,
        condition=condition,
        since=since,
        until=until,
        settings=settings,
    )
    rows = outcomes.table(found)
    return Result({"decisions": [asdict(each) for each in found]}, rows, [(str(settings.log_path), rows)])


def _needed(conditions: Sequence[str], what: str) -> list[str]:
    if not conditions:
        raise UsageError(f"{what} is for one condition, or several. Add --condition.")
    return list(dict.fromkeys(map(condition_name, conditions)))
