"""The one comparison of two states of knowledge: what changed, and what of that makes a product look safer."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.knowledge.rules import CAUTION, CAUTIOUS
from workbench.knowledge.state import Knowledge


@dataclass(frozen=True)
class Change:
    # An ingredient, or a tag that has come to mean something else.
    subject: str
    condition: str
    # None is no verdict.
    before: str | None
    after: str | None
    eases: bool
    # For a suspect, why it is one.
    reason: str = ""
    ignored: bool = False


def changes(before: Knowledge, after: Knowledge) -> list[Change]:
    """Easings first. A tag that only follows its ingredient is not listed apart."""
    found: dict[tuple[str, str], Change] = {}
    tags = before.taxonomy.differing(after.taxonomy)
    ingredients = before.rule_book.differing(after.rule_book)
    former = {new: old for old, new in renames(before, after).items() if new not in before.taxonomy.entries}
    for key in ingredients:
        if key in after.taxonomy.entries and (old := former.get(key, key)) in before.taxonomy.entries:
            found |= {(key, each.condition): each for each in _of_ingredient(before, after, old, key)}
    words = {tag for key, _ in found for tag in after.taxonomy.aliases.get(key, ())}
    for tag in (tags | words) - former.keys():
        for change in _of_tag(before, after, tag):
            own = tag in after.taxonomy.entries or any(tag in each.taxonomy.decided for each in (before, after))
            place = tag, change.condition
            if change.eases or (own and tag in tags and place not in found):
                found[place] = found[place] if place in found and found[place].eases else change
    return sorted(
        found.values(), key=lambda each: (not each.eases, -CAUTION[each.before], each.condition, each.subject)
    )


def easings(before: Knowledge, after: Knowledge) -> list[Change]:
    return [change for change in changes(before, after) if change.eases]


def renames(before: Knowledge, after: Knowledge) -> dict[str, str]:
    """The ids that a new taxonomy has renamed or merged, and has kept as names."""
    gone = before.base.entries.keys() - after.base.entries.keys() if before.base is not after.base else ()
    return {key: new for key in sorted(gone) if key not in after.taxonomy.entries and (new := after.base.identify(key))}


def _of_ingredient(before: Knowledge, after: Knowledge, old: str, key: str) -> Iterator[Change]:
    for condition in before.rule_book.verdicts(old).keys() | after.rule_book.verdicts(key).keys():
        was, now = before.rule_book.verdict(old, condition), after.rule_book.verdict(key, condition)
        if was != now:
            suspect = (was, now) == (None, "ok") and not after.rule_book.has_own(key, condition)
            reason = suspect and (after.suspicion(key, condition) or before.suspicion(old, condition))
            yield Change(key, condition, was, now, _falls(was, now) or bool(reason), reason or "")


def _of_tag(before: Knowledge, after: Knowledge, tag: str) -> Iterator[Change]:
    had, has = before.verdicts(tag), after.verdicts(tag)
    key = after.taxonomy.identify(tag)
    ignored = after.taxonomy.ignores(tag) and not before.taxonomy.ignores(tag)
    moved = ignored or key != before.taxonomy.identify(tag)
    for condition in {*had, *has, *(after.rule_book.conditions if ignored else ())}:
        was, now, reason = had.get(condition), has.get(condition), None
        if was not in CAUTIOUS and (ignored or (was, now) == (None, "ok")):
            judged = key == tag and after.rule_book.has_own(tag, condition)
            reason = None if judged or ignored else after.tag_suspicion(tag, condition)
            reason = reason or (before.tag_suspicion(tag, condition) if moved and not judged else None)
        if reason or (moved and was != now):
            yield Change(tag, condition, was, now, _falls(was, now) or bool(reason), reason or "", ignored)


def _falls(was: str | None, now: str | None) -> bool:
    return was in CAUTIOUS and CAUTION[now] < CAUTION[was]
