"""An export's summary.md, for whoever reviews its pull request."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import assert_never

from workbench.answers.easing import with_decisions_on_products
from workbench.curation.easings import Easing, weighed
from workbench.deciding.products import Products
from workbench.figures import counted
from workbench.knowledge import easing
from workbench.knowledge.caution import ANSWER_CAUTION, CAUTIOUS, Answer
from workbench.knowledge.when import for_products
from workbench.log import faults, kinds, statuses
from workbench.log.kinds import Record
from workbench.log.ledger import Ledger
from workbench.log.statuses import Status
from workbench.measurement.changes import changed_answers
from workbench.measurement.value import Measurement

TITLE = "# Exported decisions"
_HOLDING = (Status.STANDING, Status.CONFLICT)
_FEWEST_PRODUCTS = 10
_MARKDOWN = re.compile(r"[\\`*_\[\]<>&|#~]")


@dataclass(frozen=True)
class Remarks:
    """What only the making of the other files can tell."""

    is_full: bool = False
    # What the app's lookup calls this export. One with no answers has no name.
    name: str | None = None
    # Why each word that is not in taxonomy.patch was left out.
    unpatched: Mapping[str, str] = field(default_factory=dict)


def plain(ledger: Ledger) -> str:
    applied = _applied(ledger, (*_HOLDING, Status.SUPERSEDED))
    opening = f"Standing decisions: {len(applied):,}. Of two about the same word, the later one holds."
    return _document([opening, *_decisions(applied), *_only_in_log(applied), *_left_out(ledger)])


def full(ledger: Ledger, before: Ledger, measurement: Measurement | None, remarks: Remarks) -> str:
    """Of what `before` did not have."""
    had = {each.id: each for each in _applied(before, _HOLDING)}
    has = {each.id: each for each in _applied(ledger, _HOLDING)}
    new = [record for key, record in has.items() if key not in had]
    gone = [record for key, record in had.items() if key not in has]
    earlier = measurement.under(before) if measurement else None

    parts = [_opening(new, since_earlier=bool(had))]
    if remarks.name:
        parts.append(f"The app's lookup names this export {remarks.name}.")
    easings = _easings(before, ledger, measurement) + _eased_by_hand([*new, *gone], before, measurement)
    if earlier and measurement:
        easings += _eased_answers(earlier, measurement)
    parts += _section("Easings: what now looks safer", easings) or ["No easing: nothing looks safer."]
    if earlier and measurement and measurement.scans.lookups:
        parts += _section("Demand answered", _demand(earlier, measurement))
    else:
        parts.append("Demand answered is not known, as there are no lookups to count.")
    parts += _decisions(new)
    parts += _section("Taken back or replaced", map(_line, gone))
    parts += _section("Not in taxonomy.patch", (f"{tag}: {why}" for tag, why in sorted(remarks.unpatched.items())))
    if remarks.is_full and not measurement:
        parts.append("No catalog was given, so there is no app/answers.csv, and nothing to load.")
    return _document([*parts, *_only_in_log(has.values()), *_left_out(ledger)])


def _applied(ledger: Ledger, wanted: Collection[Status]) -> list[Record]:
    """Oldest first."""
    found = [record for record, status in statuses.listed(ledger) if status in wanted]
    return [record for record in reversed(found) if record.id not in ledger.refused]


def _opening(new: Sequence[Record], since_earlier: bool) -> str:
    number = counted(len(new), "new decision" if since_earlier else "decision")
    if not new:
        return f"{number}."
    authors = Counter(each.curator for each in new).most_common()
    return _inert(f"{number}, by {', '.join(f'{name} ({count:,})' for name, count in authors)}.")


def _easings(before: Ledger, after: Ledger, measurement: Measurement | None) -> list[str]:
    return [_said(each) for each in weighed(easing.easings(before.knowledge, after.knowledge), measurement)]


def _said(eased: Easing) -> str:
    after = eased.after or "no verdict"
    if eased.ignored:
        after = easing.DROPPED_AS.get(eased.about, "ignored")
    condition = for_products(eased.condition, eased.when)
    said = f"{eased.subject}, for {condition}: from {eased.before or 'no verdict'} to {after}"
    if eased.reason:
        said += f"; {eased.reason}"
    if eased.products is not None:
        said += f" ({counted(eased.products, 'product')})"
    return said


def _eased_by_hand(changed: Iterable[Record], before: Ledger, measurement: Measurement | None) -> list[str]:
    """What the decisions on single products do, all else being as it is now."""
    barcodes = {record.act.barcode for record in changed if isinstance(record.act, kinds.OnProduct)}
    if not barcodes:
        return []
    if not measurement:
        return [f"Without a catalog, nothing is known of the decisions on {counted(len(barcodes), 'product')}."]
    now = measurement.knowledge
    without = with_decisions_on_products(now, of=before.knowledge)
    eased = Products(measurement.settings, measurement.catalog).easings(barcodes, without, now)
    return [f"product {each.subject}, for {each.condition}: from {each.before} to {each.after}" for each in eased]


def _eased_answers(earlier: Measurement, measurement: Measurement) -> list[str]:
    """A new name can account for a declared allergen, and so ease a product though no verdict has eased.

    Only their number is given, since their barcodes would tell what was looked up.
    """
    eased = Counter(changed_answers(earlier, measurement, earlier.conditions).filter("eases")["condition"])
    return [
        f"In all, for {condition}: {counted(count, 'looked-up product')} came to look safer"
        for condition, count in sorted(eased.items())
    ]


def _demand(earlier: Measurement, measurement: Measurement) -> list[str]:
    return [
        f"{name}: before, {_share_answered(earlier, name)}; now, {_share_answered(measurement, name)}"
        for name in measurement.conditions
    ]


def _share_answered(measurement: Measurement, condition: str) -> str:
    """The summary lives in git for ever, so it gives too little to work out one product's lookups, and no total."""
    answers = measurement.looked_up.answers([condition]).answer[:, 0]
    lookups = measurement.shelf.looked_up.products["live"].filter(answers != ANSWER_CAUTION[Answer.UNKNOWN])
    if len(lookups) < _FEWEST_PRODUCTS:
        return "too few products to give a share"
    return f"{int(lookups.sum()) / measurement.scans.lookups:.0%} of lookups"


def _decisions(records: Iterable[Record]) -> list[str]:
    groups: dict[tuple[int, str], list[str]] = {}
    for record in records:
        groups.setdefault(_heading(record.act), []).append(_line(record))
    return [part for (_, heading), lines in sorted(groups.items()) for part in _section(heading, lines)]


def _heading(act: kinds.Act) -> tuple[int, str]:
    """With its place among the others."""
    match act:
        case kinds.Addition():
            return 1, "New ingredients"
        case kinds.Alias():
            return 2, "New names"
        case kinds.Splitting():
            return 3, "Words that are several ingredients, or a warning of traces"
        case kinds.Filling():
            return 4, "Filler"
        case kinds.Ignoring():
            return 4, "Not ingredients"
        case kinds.IngredientVerdict():
            return 5, "Verdicts"
        case kinds.TraceVerdict():
            return 6, "Trace verdicts"
        case kinds.ProductCorrection():
            return 7, "Corrected products"
        case kinds.ProductAnswer():
            return 8, "Answers for one product"
        case kinds.SettingAside():
            return 9, "Rules set aside"
        case kinds.Deferral():
            return 10, "Deferred (these stay in the log)"
        case kinds.Undo() | kinds.Approval() | kinds.Rejection() | kinds.Draw():
            return 11, "Reviews in conflict"
        case _:
            assert_never(act)


def _only_in_log(records: Iterable[Record]) -> list[str]:
    count = sum(isinstance(each.act, kinds.OnProduct | kinds.TraceVerdict | kinds.SettingAside) for each in records)
    if not count:
        return []
    return [
        f"Not in taxonomy.json or rules.csv: {counted(count, 'decision')} on single products, on traces or on rules to "
        "set aside. The workbench needs the log for those, and the app needs app/answers.csv."
    ]


def _left_out(ledger: Ledger) -> list[str]:
    unapplied = [f"{key}: {why}" for key, why in sorted(faults.unapplied(ledger).items())]
    parts = _section("Left out, because they no longer apply", unapplied)
    parts += _section("Left out, because they are torn", faults.torn(ledger))
    parts += _section("In conflict, so the more cautious side is exported", map(str, faults.conflicts(ledger)))
    unplaced = [rule for rule in ledger.knowledge.rule_book.still_unplaced() if rule.verdict in CAUTIOUS]
    parts += _section(
        "Rules that score nothing, because the taxonomy lacks their ingredient",
        (f"{rule.ingredient}: {rule.verdict} for {rule.condition}" for rule in unplaced),
    )
    if ledger.history.waiting:
        parts.append(f"Not exported: {counted(len(ledger.history.waiting), 'proposal')} waiting for review.")
    return parts


def _line(record: Record) -> str:
    day, _, _ = record.at.partition("T")
    remarks = [f"{record.curator}, {day}"]
    if record.source:
        remarks.append(f"source: {record.source}")
    if record.note:
        remarks.append(record.note)
    return f"{record.act} ({'; '.join(remarks)})"


def _section(heading: str, items: Iterable[str]) -> list[str]:
    """Its paragraphs, or none if it has no items."""
    listed = "\n".join(f"- {_inert(item)}" for item in items)
    if not listed:
        return []
    return [f"## {heading}", listed]


def _document(paragraphs: Iterable[str]) -> str:
    return "\n\n".join([TITLE, *paragraphs]) + "\n"


def _inert(words: str) -> str:
    """Text that Markdown shows as it is."""
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(words.split()))
