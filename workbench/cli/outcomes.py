"""Submits what a `decide` command asks for, and shows what came of it."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import polars as pl

import workbench
from workbench import notices
from workbench.cli.terminal import Parts, Result
from workbench.curation import arguments
from workbench.curation.preview import Preview, effect
from workbench.deciding.decision import Decision, concerned, public, request_for
from workbench.deciding.outcome import Outcome
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, Review, TakeBack
from workbench.deciding.submit import submit
from workbench.deciding.undoing import NoSuchDecision
from workbench.errors import WorkbenchError
from workbench.files.spreadsheets import texts
from workbench.knowledge.caution import CAUTION
from workbench.knowledge.rules import condition_name
from workbench.log import loading
from workbench.measurement.value import Measurement
from workbench.settings import Settings
from workbench.sheets import applying as sheet_applying, filled as sheet_files
from workbench.wording import about_decisions

_SHOWN = 25


def decided(settings: Settings, decisions: Sequence[Decision], dry_run: bool) -> Result:
    measurement = _measured(settings)
    ledger = measurement.ledger if measurement else loading.load(settings)
    products = arguments.products(measurement, settings)
    outcome = submit(request_for(decisions), ledger, Curator.of(settings), products, save=not dry_run)
    found = _warned(effect(outcome, _if_it_has_lookups(measurement)))
    made = concerned(outcome)
    if dry_run:
        made = [replace(each, at="", curator="", status="") for each in made]
        ending = f"Not saved: {_in_words(made)}."
    else:
        ending = f"Saved {outcome.id} to {settings.log_path}. {_in_words(made)}."
    # A batch is undone or approved by its own id.
    first = asdict(made[0]) | {"id": outcome.id}
    document = {"decision": first, "decisions": [asdict(each) for each in made], "saved": not dry_run}
    parts = [
        *about_decisions.effects(found, outcome),
        *_members(found),
        *_eased(found),
        ending,
        *about_decisions.review(outcome, dry_run),
        *_offer_to_cover(found, "Give the verdict with --cover to cover them in the same batch."),
    ]
    return Result(document | asdict(found), table(made), parts, measurement)


def applied(settings: Settings, file: Path, dry_run: bool) -> Result:
    measurement = _measured(settings)
    ledger = measurement.ledger if measurement else loading.load(settings)
    sheet = sheet_files.read(file, settings.encoding, ledger.knowledge.rule_book.conditions)
    products = arguments.products(measurement, settings)
    submitted = sheet_applying.submit_sheet(
        sheet, ledger, Curator.of(settings), products, settings.condition, save=not dry_run
    )
    found = submitted.applied(_if_it_has_lookups(measurement))
    document = asdict(_warned(found.effect)) | {
        "dry_run": dry_run,
        "saved": found.saved,
        "proposed": found.proposed,
        "skipped": found.skipped,
        "decisions": [asdict(each) for each in found.decisions],
        "decision": {"id": submitted.outcome.id},
    }
    rows = table(found.decisions)
    parts = [
        *first_rows("The decisions", rows.drop("id", "date", "curator")),
        *about_decisions.completing(found.effect),
        *_members(found.effect),
        *_eased(found.effect),
        about_decisions.applied(submitted, dry_run),
        *about_decisions.review(submitted.outcome, dry_run),
        *_offer_to_cover(found.effect, "Put yes in the row's column cover to cover them in the same batch."),
    ]
    return Result(document, rows, parts, measurement)


def controlled(settings: Settings, request: TakeBack | Review, dry_run: bool) -> Result:
    try:
        outcome = submit(request, loading.load(settings), Curator.of(settings), Products(settings), save=not dry_run)
    except NoSuchDecision as error:
        raise WorkbenchError(f"{error} `workbench decide list` shows the ids.") from None
    found = _warned(effect(outcome, _lookups_for_a_warning(outcome, settings)))
    about = concerned(outcome)
    said = [f"{_what_was_done(request, outcome, dry_run)} {each.id}. It said {each}." for each in about[:_SHOWN]]
    if len(about) > _SHOWN:
        said.append(f"... and {len(about) - _SHOWN:,} more.")
    document = {"decision": asdict(about[0]), "decisions": [asdict(each) for each in about], "saved": not dry_run}
    if isinstance(request, TakeBack):
        # An undo that waits is approved by an id of its own.
        document |= {"undone": asdict(about[0]), "decision": asdict(public(outcome.records[0]))}
    parts = [*_eased(found), *said, *about_decisions.review(outcome, dry_run)]
    return Result(document | asdict(found), table(about), parts)


def table(decisions: Sequence[Decision]) -> pl.DataFrame:
    rows = (
        (each.id, each.at.partition("T")[0], each.curator, str(each), each.source, each.note, each.status)
        for each in decisions
    )
    return texts(rows, "id", "date", "curator", "decision", "source", "note", "status")


def _what_was_done(request: TakeBack | Review, outcome: Outcome, dry_run: bool) -> str:
    if isinstance(request, TakeBack):
        verb, past = "undo", "Undid"
    elif request.approve:
        verb, past = "approve", "Approved"
    else:
        verb, past = "reject", "Rejected"
    if dry_run:
        return f"Not saved: {verb}"
    if outcome.status == "proposed":
        return f"Proposed to {verb}"
    return past


def _measured(settings: Settings) -> Measurement | None:
    """Only for the lookups that a decision touches."""
    if not (settings.catalog and settings.scans):
        return None
    # A verdict may be a condition's first, and nothing can be scored for that condition until it is saved.
    measurement = workbench.measure(settings=replace(settings, condition=None))
    if settings.condition and condition_name(settings.condition) in measurement.conditions:
        return measurement.for_condition(settings.condition)
    return measurement


def _lookups_for_a_warning(outcome: Outcome, settings: Settings) -> Measurement | None:
    """An undo or a review reads the whole catalog last, and only if something eases."""
    if not outcome.eases:
        return None
    try:
        with notices.silenced():
            return _if_it_has_lookups(_measured(settings))
    except WorkbenchError as error:
        notices.warn(f"Going on without the lookups. {error}")
        return None


def _if_it_has_lookups(measurement: Measurement | None) -> Measurement | None:
    if measurement and measurement.scans.status == "ok":
        return measurement
    return None


def _warned(found: Preview) -> Preview:
    for warning in found.warnings:
        notices.warn(warning)
    return found


def _in_words(decisions: Sequence[Decision]) -> str:
    said = "; ".join(str(each) for each in decisions[:_SHOWN])
    if len(decisions) > _SHOWN:
        return f"{said}; and {len(decisions) - _SHOWN:,} more"
    return said


def _members(found: Preview) -> Parts:
    """Those that do not simply follow the verdict come first."""
    rows = []
    for each in sorted(found.members, key=lambda each: (not each.missed, not each.left_out, CAUTION[each.after])):
        remark = ""
        if each.missed:
            remark = f"missed: {each.rule}"
        elif each.left_out:
            remark = "left out"
        rows.append((each.name, each.condition, each.before or "no verdict", each.after or "no verdict", remark))
    return first_rows("What each member becomes", texts(rows, "name", "condition", "before", "after", "remark"))


def _offer_to_cover(found: Preview, how: str) -> list[str]:
    missed = [each.name for each in found.members if each.missed]
    if not missed:
        return []
    return [f"Still less cautious: {notices.some(list(dict.fromkeys(missed)))}. {how}"]


def _eased(found: Preview) -> Parts:
    eases = pl.DataFrame([about_decisions.easing_row(each) for each in found.eases], infer_schema_length=None)
    eases = eases.select(column for column in eases if column.null_count() < eases.height)
    products = pl.DataFrame(found.eased_products, infer_schema_length=None)
    products = products.select(column for column in products if column.null_count() < products.height)
    return [*first_rows("What looks safer", eases), *first_rows("Products whose answer changes", products)]


def first_rows(title: str, rows: pl.DataFrame, most: int | None = _SHOWN) -> Parts:
    """A titled table, if there are rows. With None for `most`, it has them all."""
    if rows.is_empty():
        return []
    if most is not None and rows.height > most:
        return [(f"{title} (the first {most} of {rows.height:,})", rows.head(most))]
    return [(title, rows)]
