"""Sentences on what a decision does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.log.kinds import same_person
from workbench.notices import some

if TYPE_CHECKING:
    from workbench.curation.preview import Easing, Preview
    from workbench.curation.sheet_applying import Applied
    from workbench.deciding.decision import Decision
    from workbench.deciding.trial import Outcome
from workbench.figures import counted
from workbench.knowledge.rules import verdicts_in_words


def effects(found: Preview, decision: Decision) -> list[str]:
    if decision.action == "defer":
        return ["The row is hidden until then, and is still a gap."]
    sentences = [f"It also covers {some(decision.tags[1:])}."] if decision.tags[1:] else []
    sentences += completing(found)
    if found.verdicts:
        sentences.append(
            f"It {'is then' if decision.action == 'verdict' else 'inherits'} {verdicts_in_words(found.verdicts)}."
        )
    elif decision.action != "ignore":
        sentences.append("It inherits no verdict, so it moves to the ingredients we cannot score.")
    return sentences


def completing(found: Preview) -> list[str]:
    sentences = [] if found.completes is None else [f"It completes {counted(found.completes, 'lookup')}."]
    if found.advances:
        sentences.append(f"It leaves {counted(found.advances, 'lookup')} lacking only verdicts.")
    if found.loses:
        sentences.append(f"{counted(found.loses, 'lookup')} can no longer be answered.")
    return sentences


def easing_row(found: Easing) -> dict[str, str | int]:
    row: dict[str, str | int] = {"subject": found.subject, "condition": found.condition}
    row |= {
        "before": found.before or "no verdict",
        "after": "ignored" if found.ignored else found.after or "no verdict",
    }
    demand = {} if found.lookups is None else {"products": found.products or 0, "lookups": found.lookups}
    return row | demand | {"suspect, since": found.reason}


def batch_id(outcome: Outcome) -> str | None:
    """What names all of its lines at once."""
    return outcome.records[0].batch or outcome.records[0].id if outcome.records else None


def review(outcome: Outcome, dry_run: bool = False) -> list[str]:
    """Whom a proposal waits for."""
    for record in (each for each in outcome.records if each.proposed_to):
        others = " or ".join(name for name in record.proposed_to if not same_person(name, record.curator))
        if not others:
            return ["It needs review, and its author is the only reviewer. Name another with --reviewer."]
        if dry_run:
            return [f"It would wait as a proposal, for {others} to review."]
        return [f"It waits as a proposal, and changes nothing until {others} approves {batch_id(outcome)}."]
    return []


def applied(found: Applied, outcome: Outcome, dry_run: bool) -> str:
    counts = f"{counted(found.saved, 'row')} applied, {found.proposed:,} proposed and {found.skipped:,} skipped"
    if dry_run or not outcome.records:
        return f"Nothing was saved. It would come to {counts}." if dry_run else f"Nothing changes: {counts}."
    return f"Saved {batch_id(outcome)}: {counts}. One undo takes it back."
