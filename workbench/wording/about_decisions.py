"""Sentences on what a decision does. Each is told from the outcome that is saved, or that would be."""

from typing import assert_never

from workbench.curation import placements
from workbench.curation.easings import Easing
from workbench.curation.preview import Preview
from workbench.deciding.outcome import Outcome
from workbench.figures import counted
from workbench.knowledge.caution import Verdict
from workbench.knowledge.easing import DROPPED_AS
from workbench.knowledge.rules import verdicts_in_words
from workbench.log import kinds
from workbench.log.kinds import same_person
from workbench.notices import some
from workbench.sheets.applying import SheetOutcome


def effects(found: Preview, outcome: Outcome) -> list[str]:
    """For one decision, for one verdict under several conditions, or for a batch."""
    if not outcome.records:
        return []
    act = outcome.records[0].act
    if isinstance(act, kinds.Deferral) and len(outcome.records) == 1:
        return ["The row is hidden until then, and is still a gap."]
    if len(outcome.records) > 1 and not found.verdicts:
        return completing(found) + placements.in_words(outcome)
    sentences = []
    if isinstance(act, kinds.Naming) and act.tags[1:]:
        variants = [f"“{outcome.approved.knowledge.taxonomy.label(tag)}”" for tag in act.tags[1:]]
        sentences.append(f"It also covers {some(variants)}.")
    if not isinstance(act, (kinds.OnProduct, kinds.TraceVerdict, kinds.SettingAside)):
        sentences += completing(found)
    # A word that places a rule inherits nothing: it brings the verdict with it.
    return sentences + (placements.in_words(outcome) or _what_it_then_is(act, found, outcome))


def _what_it_then_is(act: kinds.Act, found: Preview, outcome: Outcome) -> list[str]:
    verdicts = verdicts_in_words(found.verdicts)
    match act:
        case kinds.Alias() | kinds.Addition():
            if found.verdicts:
                return [f"It inherits {verdicts}."]
            return ["It inherits no verdict, so it moves to the ingredients we cannot score."]
        case kinds.Splitting():
            return _of_a_split(act, found, outcome)
        case kinds.IngredientVerdict():
            if act.when:
                return [f"On products that have {act.when}, it is then {verdicts}."]
            return [f"It is then {verdicts}."]
        case kinds.ProductCorrection() | kinds.ProductAnswer():
            return [f"The product is then {verdicts}."]
        case kinds.TraceVerdict():
            return [
                f"A product that may contain something to avoid is then at least {act.verdict} for {act.condition}."
            ]
        case kinds.SettingAside():
            return ["The rule scores nothing, and no longer waits to be placed."]
        case kinds.Filling():
            return ["It counts for nothing in any word of its language, so a word whose rest is known is then read."]
        case kinds.Ignoring() | kinds.Deferral() | kinds.Undo() | kinds.Approval() | kinds.Rejection() | kinds.Draw():
            return []
        case _:
            assert_never(act)


def _of_a_split(act: kinds.Splitting, found: Preview, outcome: Outcome) -> list[str]:
    knowledge = outcome.approved.knowledge
    if act.traces:
        telling = {name: verdict for name, verdict in found.verdicts.items() if verdict != Verdict.OK}
        if not telling:
            return ["As a warning of traces, it tells against no product today."]
        return [f"As a warning of traces, it makes a product at least {verdicts_in_words(telling)}."]
    sentences = [f"Its parts come to {verdicts_in_words(found.verdicts)}."]
    for name in knowledge.rule_book.conditions:
        unscored = [knowledge.taxonomy.label(part) for part in act.parts if not knowledge.rule_book.scores(part, name)]
        if unscored and name not in found.verdicts:
            sentences.append(f"For {name} it waits for a verdict on {some(unscored)}.")
    return sentences


def completing(found: Preview) -> list[str]:
    sentences = []
    if len(set(found.completes_for.values())) > 1:
        gains = [f"{counted(count, 'lookup')} for {name}" for name, count in found.completes_for.items() if count]
        sentences.append(f"It completes {some(gains, 4)}.")
    elif found.completes is not None:
        sentences.append(f"It completes {counted(found.completes, 'lookup')}.")
    if found.advances:
        sentences.append(f"It leaves {counted(found.advances, 'lookup')} lacking only verdicts.")
    if found.loses:
        sentences.append(f"{counted(found.loses, 'lookup')} can no longer be answered.")
    return sentences


def after_in_words(after: str | None, ignored: bool, about: str) -> str:
    if not ignored:
        return after or "no verdict"
    return DROPPED_AS.get(about, "ignored")


def easing_row(found: Easing) -> dict[str, str | int | None]:
    return {
        "subject": found.subject,
        "condition": found.condition,
        "when": found.when or None,
        "before": found.before or "no verdict",
        "after": after_in_words(found.after, found.ignored, found.about),
        "products": found.products,
        "lookups": found.lookups,
        "suspect, since": found.reason or None,
    }


def review(outcome: Outcome, dry_run: bool = False, with_id: bool = True) -> list[str]:
    """Which of its lines wait, and for whom. The id is what a reviewer types in a terminal."""
    proposals = outcome.proposals
    if not proposals:
        return []
    first = proposals[0]
    others = " or ".join(name for name in first.proposed_to if not same_person(name, first.curator))
    if not others:
        return ["It needs review, and its author is the only reviewer. The settings must name another."]
    what = outcome.id if with_id else "it"
    at_once = len(outcome.records) - len(proposals)
    if at_once and dry_run:
        return [
            f"{counted(at_once, 'decision')} would apply at once, "
            f"and {len(proposals):,} would wait for {others} to review."
        ]
    if at_once:
        return [
            f"{at_once:,} applied, {len(proposals):,} proposed. What is proposed waits until {others} approves {what}."
        ]
    if dry_run:
        return [f"It would wait as a proposal, for {others} to review."]
    return [f"It waits as a proposal, and changes nothing until {others} approves {what}."]


def applied(found: SheetOutcome, dry_run: bool) -> str:
    counts = f"{counted(found.saved, 'row')} applied, {found.proposed:,} proposed and {found.skipped:,} skipped"
    if dry_run:
        return f"Nothing was saved. It would come to {counts}."
    if not found.outcome.records:
        return f"Nothing changes: {counts}."
    return f"Saved {found.outcome.id}: {counts}. One undo takes it back."
