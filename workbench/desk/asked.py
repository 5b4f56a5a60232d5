"""Turns what the page asks to have saved into a request for the one saving path. `Asked` is in static/types.d.ts."""

import base64
import os
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.curation.unplaced import unplaced_names
from workbench.deciding import families
from workbench.deciding.decision import Decision, draft_of
from workbench.deciding.outcome import Outcome
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, Decide, Draft, Request, Review, TakeBack
from workbench.deciding.submit import submit
from workbench.desk.guard import Guard
from workbench.desk.session import OTHER_VERSION
from workbench.errors import UsageError, WorkbenchError
from workbench.log.kinds import Control, IngredientVerdict
from workbench.measurement.value import Measurement
from workbench.sheets import filled as sheet_files
from workbench.sheets.applying import SheetOutcome, submit_sheet

Asked = Mapping[str, Any]


def submit_asked(
    asked: Asked, measurement: Measurement, curator: Curator, guard: Guard | None = None
) -> Outcome | SheetOutcome:
    """With a guard it is saved. Without one, it is only worked out."""
    if asked["action"] == "sheet":
        return _submit_sheet(asked, measurement, curator, guard)
    if guard and asked["action"] == "answer" and not _text(asked, "source"):
        raise UsageError("Not saved: an answer needs its source. Say where you read it.")
    return _submit(_request(asked, measurement, curator), measurement, curator, guard)


def _submit(request: Request, measurement: Measurement, curator: Curator, guard: Guard | None = None) -> Outcome:
    settings = measurement.settings
    products = Products(settings, measurement.catalog)
    return submit(request, measurement.ledger, curator, products, save=guard is not None, guard=guard)


def _submit_sheet(asked: Asked, measurement: Measurement, curator: Curator, guard: Guard | None) -> SheetOutcome:
    settings = measurement.settings
    return submit_sheet(
        _sheet(asked, measurement),
        measurement.ledger,
        curator,
        Products(settings, measurement.catalog),
        measurement.condition,
        save=guard is not None,
        guard=guard,
    )


def _request(asked: Asked, measurement: Measurement, curator: Curator) -> Request:
    match asked["action"]:
        case "undo":
            return TakeBack(asked["key"])
        case "approve" | "reject":
            return Review([asked["key"]], asked["action"] == "approve", _text(asked, "note"))
        case "again":
            return Decide([_again(asked, measurement)])
        case "verdict":
            return Decide(_verdicts(asked, measurement, curator))
        case "traces":
            return Decide([_draft(Decision.give_trace_verdict(asked["verdict"], asked["condition"]), asked)])
        case "aside":
            return Decide(_set_aside(asked, measurement))
        case "product" | "answer":
            return Decide([_on_product(asked)])
        case _:
            return Decide([_draft(_on_word(asked, tag), asked) for tag in asked["tags"]])


def _sheet(asked: Asked, measurement: Measurement) -> sheet_files.Sheet:
    with tempfile.TemporaryDirectory(prefix="workbench-") as folder:
        path = Path(folder, Path(asked["name"]).name)
        path.write_bytes(base64.b64decode(asked["content"]))
        if "modified" in asked:
            # Its author cannot have seen a decision that is newer than the file.
            os.utime(path, (asked["modified"], asked["modified"]))
        try:
            return sheet_files.read(path, measurement.settings.encoding, measurement.conditions)
        except WorkbenchError as error:
            raise WorkbenchError(str(error).replace(str(path), path.name)) from None


def _text(asked: Asked, field: str) -> str:
    return str(asked.get(field, "")).strip()


def _ids(asked: Asked, field: str) -> list[str]:
    return [each["id"] for each in asked.get(field, ())]


def _draft(decision: Decision, asked: Asked) -> Draft:
    return draft_of(replace(decision, note=_text(asked, "note"), source=_text(asked, "source")))


def _on_word(asked: Asked, tag: str) -> Decision:
    variants, local = tuple(asked.get("variants", ())), asked.get("local", False)
    match asked["action"]:
        case "alias":
            return Decision.alias(tag, asked["id"], variants=variants, local=local)
        case "add":
            return Decision.add(tag, asked["id"], variants=variants, local=local)
        case "split":
            parts = _ids(asked, "parts")
            if len(parts) < 2 and not (parts and asked.get("traces")):
                raise UsageError("Add each ingredient that the word names.")
            return Decision.split(tag, *parts, traces=asked.get("traces", False), variants=variants)
        case "ignore":
            return Decision.ignore(tag, variants=variants)
        case "defer":
            return Decision.defer(tag, asked["until"], variants=variants)
        case _:
            raise UsageError(OTHER_VERSION)


def _set_aside(asked: Asked, measurement: Measurement) -> list[Draft]:
    """Every rule of these names, whatever its condition."""
    names = [name for name in unplaced_names(measurement.knowledge) if name.tag in asked["tags"]]
    rules = dict.fromkeys((name.tag, rule.condition) for name in names for rule in name.rules)
    return [_draft(Decision.set_aside(tag, condition), asked) for tag, condition in rules]


def _on_product(asked: Asked) -> Draft:
    if asked["action"] == "answer":
        made = Decision.give_answer(asked["barcode"], asked["answer"], asked["condition"])
    else:
        made = Decision.correct_product(
            asked["barcode"],
            add=_ids(asked, "added"),
            remove=asked.get("removed", ()),
            incomplete=asked.get("incomplete", False),
        )
    # The page shows the whole correction, and names the label that was read.
    return replace(_draft(replace(made, fingerprint=asked["fingerprint"]), asked), afresh=True)


def _again(asked: Asked, measurement: Measurement) -> Draft:
    """Saying one side again is how a conflict is settled."""
    record = measurement.ledger.history.records.get(asked["key"])
    if record is None or isinstance(record.act, Control):
        raise WorkbenchError("That decision is no longer in the log.")
    return Draft(record.act, record.source, _text(asked, "note") or record.note, afresh=True)


def _verdicts(asked: Asked, measurement: Measurement, curator: Curator) -> list[Draft]:
    if not asked["verdicts"] or not all(condition.strip() for condition in asked["verdicts"]):
        raise UsageError("A verdict is for a condition. Choose one, or add one.")
    drafts = []
    for tag in asked["tags"]:
        scope = "self" if tag in asked.get("alone", ()) else asked["scope"]
        for condition, given in asked["verdicts"].items():
            remarks = {"reason": given.get("reason", ""), "portion": given.get("portion", "")}
            made = Decision.give_verdict(tag, given["verdict"], condition, scope=scope, **remarks)
            ticks = asked.get("ticks", {}).get(condition, {})
            drafts += _with_ticks(_draft(made, asked), ticks, measurement, curator)
    return drafts


def _with_ticks(draft: Draft, ticks: Mapping[str, bool], measurement: Measurement, curator: Curator) -> list[Draft]:
    """A ticked kind gets the verdict, and one that is unticked keeps what it had. So does a suspect, until ticked."""
    act, knowledge = draft.act, measurement.knowledge
    assert isinstance(act, IngredientVerdict)
    if act.scope != "family" or act.ingredient not in knowledge.taxonomy.entries:
        return [draft]
    members = knowledge.taxonomy.descendants(act.ingredient)
    ticked = {key for key in members if ticks.get(key) is True}
    unticked = {key for key in members if ticks.get(key) is False}
    left_out = unticked | set(families.suspects_to_leave_out(act, knowledge)) - ticked
    act = replace(act, excepted=tuple(sorted(left_out)))
    drafts = [replace(draft, act=act)]
    if not ticked:
        return drafts
    # The family's verdict does not reach a kind that has a nearer rule, or that lies under one which is left out.
    after = _submit(Decide(drafts), measurement, curator).approved.knowledge
    for member in sorted(ticked, key=lambda key: (len(knowledge.taxonomy.ancestors(key)), key)):
        if after.rule_book.verdict(member, act.condition) != act.verdict:
            drafts.append(replace(draft, act=families.covering(act, member, after)))
    return drafts
