"""The one comparison of two states of knowledge: what changed, and what of that makes a product look safer.

A change eases when
- something goes from `limit` or `avoid` to less,
- a word becomes filler, and so counts for nothing inside other words, or
- a suspect comes to be `ok`, or is ignored, other than by a verdict on that very ingredient.

That is asked of the plain verdicts, and again for the products that have each tag on which a verdict depends.
"""

from dataclasses import dataclass, replace
from typing import Literal

from workbench.knowledge.caution import CAUTION, CAUTIOUS, Verdict
from workbench.knowledge.layered import differing
from workbench.knowledge.placing import name_tag
from workbench.knowledge.state import Knowledge

# The subject of a change in a condition's trace verdict.
TRACES = "traces"
# What a subject is. A word counts as an ingredient.
About = Literal["ingredient", "rule", "product", "traces", "filler"]
# What an `ignored` subject comes to be, if it is no plain word.
DROPPED_AS = {"rule": "set aside", "filler": "taken for filler"}


@dataclass(frozen=True)
class Change:
    # An ingredient, a tag that has come to mean something else, a rule's name, a barcode, or TRACES.
    subject: str
    condition: str
    # None is no verdict.
    before: str | None
    after: str | None
    eases: bool
    # For a suspect, why it is one.
    reason: str = ""
    # The word is now ignored, or the rule is now set aside.
    ignored: bool = False
    about: About = "ingredient"
    # The claim or the category of the products on which it changes, if that is not all of them.
    when: str = ""


def easings(before: Knowledge, after: Knowledge) -> list[Change]:
    return [change for change in changes(before, after) if change.eases]


def changes(before: Knowledge, after: Knowledge) -> list[Change]:
    """Easings first. A tag that only follows its ingredient is not listed apart."""
    old_ids = _old_ids(before, after)
    plain = _of_verdicts(before, after, before.rule_book.differing(after.rule_book), old_ids)
    depending = _on_some_products(before, after, plain, old_ids)

    found: dict[tuple[str, str, str], Change] = {}
    others = *_of_rules_set_aside(before, after), *_of_traces(before, after)
    for change in (*_of_filler(before, after), *plain, *depending, *others):
        place = change.subject, change.condition, change.when
        # An id is both an ingredient and a tag. It is listed once, as an easing if it is one either way.
        if place not in found or (change.eases and not found[place].eases):
            found[place] = change
    return sorted(
        found.values(),
        key=lambda each: (not each.eases, -CAUTION[each.before], each.condition, each.subject, each.when),
    )


def renames(before: Knowledge, after: Knowledge) -> dict[str, str]:
    """The ids that a new taxonomy has renamed or merged, and has kept as names."""
    if before.base is after.base:
        return {}
    found = {}
    for old in sorted(before.base.entries):
        new = after.base.identify(old)
        if new and old not in after.taxonomy.entries:
            found[old] = new
    return found


def falls(was: str | None, now: str | None) -> bool:
    return was in CAUTIOUS and CAUTION[now] < CAUTION[was]


def _old_ids(before: Knowledge, after: Knowledge) -> dict[str, str]:
    """For each ingredient that has a new id, the one that it had."""
    return {new: old for old, new in renames(before, after).items() if new not in before.taxonomy.entries}


def _of_verdicts(before: Knowledge, after: Knowledge, ingredients: set[str], old_ids: dict[str, str]) -> list[Change]:
    of_ingredients = _of_ingredients(before, after, ingredients, old_ids)
    # A word can come to be an `ok` suspect through a verdict on its ingredient.
    followers = {tag for each in of_ingredients for tag in after.taxonomy.aliases.get(each.subject, ())}
    return [*of_ingredients, *_of_tags(before, after, followers, old_ids)]


def _on_some_products(
    before: Knowledge, after: Knowledge, plain: list[Change], old_ids: dict[str, str]
) -> list[Change]:
    """What changes otherwise than the plain verdicts do, on the products that have one of the tags."""
    found = []
    on_all = {(each.subject, each.condition, each.before, each.after) for each in plain}
    for when in sorted({*before.rule_book.whens, *after.rule_book.whens}):
        then, now = before.on([when]), after.on([when])
        ingredients = then.rule_book.differing(now.rule_book)
        if before.rule_book.files is not after.rule_book.files:
            # Under other files every ingredient may differ, but few do so otherwise than on all products.
            ingredients &= then.rule_book.differing(before.rule_book) | now.rule_book.differing(after.rule_book)
        for change in _of_verdicts(then, now, ingredients, old_ids):
            worth_listing = change.eases or change.subject in ingredients
            if worth_listing and (change.subject, change.condition, change.before, change.after) not in on_all:
                found.append(replace(change, when=when))
        found += _with_a_second_tag(before, after, when, ingredients & after.taxonomy.entries.keys())
    return found


def _with_a_second_tag(before: Knowledge, after: Knowledge, when: str, ingredients: set[str]) -> list[Change]:
    """A rule that only repeats the plain `avoid` still holds another tag's `ok` off, so its going is an easing."""
    found = []
    for ingredient in ingredients:
        for condition, rule in before.on([when]).rule_book.verdicts(ingredient).items():
            successor = after.on([when]).rule_book.verdicts(ingredient).get(condition)
            if not rule.when or (successor and successor.when):
                continue
            for other in after.rule_book.whens:
                was = before.on([when, other]).rule_book.verdict(ingredient, condition)
                now = after.on([when, other]).rule_book.verdict(ingredient, condition)
                if falls(was, now) and now != (successor.verdict if successor else None):
                    found.append(Change(ingredient, condition, was, now, eases=True, when=f"{when} and {other}"))
    return found


def _of_ingredients(
    before: Knowledge, after: Knowledge, ingredients: set[str], old_ids: dict[str, str]
) -> list[Change]:
    found = []
    for ingredient in ingredients:
        old_id = old_ids.get(ingredient, ingredient)
        if ingredient not in after.taxonomy.entries or old_id not in before.taxonomy.entries:
            # One that has come or gone is compared as a tag.
            continue
        for condition in {*before.rule_book.verdicts(old_id), *after.rule_book.verdicts(ingredient)}:
            was = before.rule_book.verdict(old_id, condition)
            now = after.rule_book.verdict(ingredient, condition)
            if was == now:
                continue
            suspicion = None
            if was is None and now == Verdict.OK and not after.rule_book.has_own(ingredient, condition):
                suspicion = after.suspicion(ingredient, condition) or before.suspicion(old_id, condition)
            eases = falls(was, now) or suspicion is not None
            found.append(Change(ingredient, condition, was, now, eases, suspicion or ""))
    return found


def _of_tags(before: Knowledge, after: Knowledge, followers: set[str], old_ids: dict[str, str]) -> list[Change]:
    redefined = before.taxonomy.differing(after.taxonomy)
    found = []
    for tag in (redefined | followers) - old_ids.keys():
        # A new taxonomy changes thousands of mere names. Those are listed only if they ease.
        worth_listing = tag in redefined and (tag in after.taxonomy.entries or _is_decided(tag, before, after))
        found += [change for change in _of_tag(before, after, tag) if change.eases or worth_listing]
    return found


def _of_tag(before: Knowledge, after: Knowledge, tag: str) -> list[Change]:
    had, has = before.verdicts(tag), after.verdicts(tag)
    newly_ignored = after.taxonomy.ignores(tag) and not before.taxonomy.ignores(tag)
    means_another_thing = newly_ignored or _meaning(before, tag) != _meaning(after, tag)
    conditions = {*had, *has}
    if newly_ignored:
        conditions.update(after.rule_book.conditions)

    found = []
    for condition in conditions:
        was, now = had.get(condition), has.get(condition)
        suspicion = None
        if newly_ignored:
            if was not in CAUTIOUS:
                suspicion = before.tag_suspicion(tag, condition)
        elif was is None and now == Verdict.OK and not _has_its_own_verdict(after, tag, condition):
            suspicion = after.tag_suspicion(tag, condition)
            if not suspicion and means_another_thing:
                suspicion = before.tag_suspicion(tag, condition)
        if suspicion or (means_another_thing and was != now):
            eases = falls(was, now) or suspicion is not None
            found.append(Change(tag, condition, was, now, eases, suspicion or "", newly_ignored))
    return found


def _of_rules_set_aside(before: Knowledge, after: Knowledge) -> list[Change]:
    """A rule that is not placed scores nothing, but it is a warning that somebody must still answer."""
    if not after.rule_book.set_aside:
        return []
    return [
        Change(
            name_tag(rule.ingredient),
            rule.condition,
            rule.verdict,
            None,
            rule.verdict in CAUTIOUS,
            ignored=True,
            about="rule",
        )
        for rule in after.rule_book.revived.still_unplaced
        if after.rule_book.is_set_aside(rule) and not before.rule_book.is_set_aside(rule)
    ]


def _of_filler(before: Knowledge, after: Knowledge) -> list[Change]:
    """Nobody can see all the words that it will have read, so it eases every condition."""
    new = [tag for tag in differing(before.taxonomy.fillers, after.taxonomy.fillers) if tag in after.taxonomy.fillers]
    found = []
    for tag in new:
        for condition in after.rule_book.conditions:
            was, suspicion = before.verdicts(tag).get(condition), before.tag_suspicion(tag, condition)
            found.append(Change(tag, condition, was, None, True, suspicion or "", ignored=True, about="filler"))
    return found


def _of_traces(before: Knowledge, after: Knowledge) -> list[Change]:
    found = []
    for condition in {*before.trace_verdicts, *after.trace_verdicts}:
        was, now = before.trace_verdict(condition), after.trace_verdict(condition)
        if was != now:
            found.append(Change(TRACES, condition, was, now, falls(was, now), about="traces"))
    return found


def _meaning(knowledge: Knowledge, tag: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return knowledge.taxonomy.ingredients_of(tag), knowledge.taxonomy.traces_of(tag)


def _has_its_own_verdict(knowledge: Knowledge, tag: str, condition: str) -> bool:
    return knowledge.taxonomy.identify(tag) == tag and knowledge.rule_book.has_own(tag, condition)


def _is_decided(tag: str, *states: Knowledge) -> bool:
    return any(tag in each.taxonomy.decided or tag in each.taxonomy.splits for each in states)
