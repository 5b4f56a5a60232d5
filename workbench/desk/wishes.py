"""What the page asks to have saved, as wishes for the one saving path; and the two guards that the desk adds."""

import base64
import hashlib
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from workbench import figures, notices
from workbench.curation import explain, sheet_reading
from workbench.curation.preview import Preview
from workbench.deciding import saving
from workbench.deciding.decision import Decision, public
from workbench.deciding.trial import Outcome
from workbench.errors import UsageError, WorkbenchError
from workbench.knowledge.rules import verdicts_in_words
from workbench.log.kinds import Control, Deferral, Record, Verdict, ids_used, target
from workbench.log.ledger import Ledger, Subject
from workbench.log.standing import said
from workbench.measurement.value import Measurement
from workbench.settings import Settings
from workbench.wording import about_decisions

Asked = Mapping[str, Any]
_LISTED = 12


class Stale(WorkbenchError):
    """What an action was about has changed since it was shown."""


class Unconfirmed(WorkbenchError):
    """It eases, in a way that the curator has not confirmed."""


@dataclass(frozen=True)
class Guarded:
    wish: saving.Wish
    # The ledger that the page showed, if that is still remembered; and the mark of the easings that were confirmed.
    then: Ledger | None
    confirmed: str | None

    def __call__(self, ledger: Ledger, settings: Settings) -> Outcome:
        if self.then is None:
            raise Stale("Not saved: much has been decided since this was shown. Look again, and then save.")
        outcome = self.wish(ledger, settings)
        if changed := _changes(self.then, ledger, outcome):
            raise Stale(
                f"Not saved, since this has changed meanwhile. {notices.some(changed)} Look again, and then save."
            )
        if outcome.eases and self.confirmed != mark(outcome):
            raise Unconfirmed("Not saved yet: this makes products look safer. Read why, and confirm.")
        return outcome


def mark(outcome: Outcome) -> str:
    return hashlib.sha256(repr(outcome.eases).encode()).hexdigest()[:16]


def subjects_of(ledger: Ledger, tag: str) -> list[Subject]:
    key = ledger.knowledge.taxonomy.identify(tag)
    return [(tag, ""), *((key, name) for name in ledger.knowledge.rule_book.conditions if key)]


def wish(asked: Asked, measurement: Measurement) -> saving.Wish:
    action, note = asked["action"], asked.get("note", "").strip()
    if action == "undo":
        return saving.undoing(asked["key"])
    if action in ("approve", "reject"):
        return saving.reviewing([asked["key"]], action == "approve", note)
    if action == "sheet":
        with tempfile.TemporaryDirectory(prefix="workbench-") as folder:
            (path := Path(folder, Path(asked["name"]).name)).write_bytes(base64.b64decode(asked["content"]))
            try:
                return sheet_reading.read(path, measurement.settings.encoding)
            except WorkbenchError as error:
                raise WorkbenchError(str(error).replace(str(path), path.name)) from None
    if action == "again":
        chosen = public(measurement.ledger.history.records[asked["key"]])
        return saving.deciding(replace(chosen, note=note or chosen.note))
    made = [replace(_decision(asked, tag, measurement), note=note) for tag in asked["tags"]]
    return saving.deciding(*made, batch=len(made) > 1)


def _decision(asked: Asked, tag: str, measurement: Measurement) -> Decision:
    variants = tuple(asked.get("variants", ()))
    match asked["action"]:
        case "alias":
            return Decision.alias(tag, asked["id"], variants=variants, local=asked.get("local", False))
        case "add":
            return Decision.add(tag, asked["id"], variants=variants)
        case "ignore":
            return Decision.ignore(tag, variants=variants)
        case "defer":
            return Decision.defer(tag, asked["until"], variants=variants)
        case "verdict":
            if not asked["condition"].strip():
                raise UsageError("A verdict is for one condition. Choose one, or add one.")
            made = Decision.give_verdict(
                tag, asked["verdict"], asked["condition"], scope=asked["scope"], source=asked.get("source", "").strip()
            )
            return replace(made, excepted=_left_out(asked, made, measurement))
    raise UsageError("The page and the workbench differ in version. Reload the page.")


def _left_out(asked: Asked, made: Decision, measurement: Measurement) -> tuple[str, ...]:
    """Suspects are left out until they are ticked, though not from an avoid, which puts nobody at risk."""
    knowledge, ticks = measurement.knowledge, asked.get("ticks", {})
    members = knowledge.taxonomy.descendants(made.ingredient) if made.scope == "family" else set()
    suspects = knowledge.suspects_among(members, made.condition) if made.verdict != "avoid" else {}
    return tuple(sorted(key for key in members if not ticks.get(key, key not in suspects)))


def shown(found: Preview, outcome: Outcome, measurement: Measurement) -> dict[str, Any]:
    """An effect, for the page."""
    ledger, label = outcome.ledger, outcome.approved.knowledge.taxonomy.label
    about = [
        ledger.history.records[target(each.act)] if isinstance(each.act, Control) else each for each in outcome.records
    ]
    alone = len(about) == 1 and about[0] is outcome.records[0]
    return {
        "effects": [
            *(about_decisions.effects(found, public(about[0])) if alone else about_decisions.completing(found)),
            *about_decisions.review(outcome, True),
        ],
        "lines": [] if alone else [said(ledger, each) for each in about[:_LISTED]],
        "count": len(about),
        "warnings": found.warnings,
        "eases": [asdict(each) | {"name": label(each.subject)} for each in found.eases[:_LISTED]],
        "easings": len(found.eases),
        "products": [asdict(each) for each in found.eased_products[:_LISTED]],
        "mark": mark(outcome),
        "status": found.status,
        "members": _members(about[0].act, measurement) if alone and isinstance(about[0].act, Verdict) else [],
    }


def _members(act: Verdict, measurement: Measurement) -> list[dict[str, Any]]:
    if act.scope != "family":
        return []
    covered = measurement.knowledge.taxonomy.family(act.ingredient, act.excepted)
    scored = replace(measurement, settings=replace(measurement.settings, condition=act.condition))
    return [
        {"id": key, "name": name, "score": figures.number(score), "reason": reason, "covered": key in covered}
        | {"verdict": measurement.knowledge.rule_book.verdict(key, act.condition)}
        for key, name, score, _, _, reason in explain.members(scored, act.ingredient, measurement.weight).iter_rows()
    ]


def _changes(then: Ledger, now: Ledger, outcome: Outcome) -> list[str]:
    if then.history is now.history:
        return []
    found: dict[str, None] = {}
    for record in outcome.records:
        act = record.act
        subjects = now.subjects(record) or [(tag, "") for tag in (act.tags if isinstance(act, Deferral) else ())]
        for subject in subjects:
            had, has = ({each.id: each for each in ledger.on(subject)} for ledger in (then, now))
            told = [_told(each, now) for key, each in has.items() if key not in had]
            found |= dict.fromkeys(
                told or [f"“{each.act}” was taken back." for key, each in had.items() if key not in has]
            )
        for key in () if found else ids_used(act):
            was, is_now = then.knowledge.verdicts(key), now.knowledge.verdicts(key)
            names = [act.condition] if isinstance(act, Verdict) else {*was, *is_now}
            if key in then.knowledge.taxonomy.entries and any(was.get(name) != is_now.get(name) for name in names):
                found[f"{now.knowledge.taxonomy.label(key)} is now {verdicts_in_words(is_now)}."] = None
    return list(found)


def _told(record: Record, ledger: Ledger) -> str:
    return f"{record.curator} {'proposed' if record.id in ledger.history.waiting else 'decided'} “{record.act}”."
