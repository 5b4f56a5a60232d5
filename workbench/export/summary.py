"""An export's summary.md, for whoever reviews its pull request."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from workbench.analysis.coverage import coverage_by_condition
from workbench.curation.preview import weighed
from workbench.figures import counted, percent
from workbench.knowledge import easing
from workbench.log import standing
from workbench.log.kinds import Record
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement

TITLE = "# Exported decisions"
_HEADINGS = {
    "add": "New ingredients",
    "alias": "New names",
    "ignore": "Not ingredients",
    "verdict": "Verdicts",
    "defer": "Deferred (these stay in the log)",
}


def plain(ledger: Ledger) -> str:
    applied = _applied(ledger, ("standing", "superseded", "conflict"))
    lines = [TITLE, "", f"Standing decisions: {len(applied):,}. Of two about the same word, the later one holds."]
    return "\n".join([*lines, *_decisions(applied), *_left_out(ledger)]) + "\n"


def full(ledger: Ledger, before: Ledger, measurement: Measurement | None, unpatched: Mapping[str, str]) -> str:
    """Of what `before` did not have."""
    had = {each.id: each for each in _applied(before, ("standing", "conflict"))}
    has = _applied(ledger, ("standing", "conflict"))
    new = [each for each in has if each.id not in had]
    authors = ", ".join(f"{name} ({count:,})" for name, count in Counter(each.curator for each in new).most_common())
    lines = [
        TITLE,
        "",
        _inert(f"{counted(len(new), 'new decision' if had else 'decision')}{f', by {authors}' * bool(new)}."),
    ]
    lines += _easings(before, ledger, measurement) + _demand(before, measurement) + _decisions(new)
    standing_ids = {each.id for each in has}
    lines += _section("Taken back or replaced", [_line(each) for key, each in had.items() if key not in standing_ids])
    lines += _section("Not in taxonomy.patch", [_inert(f"{tag}: {why}") for tag, why in sorted(unpatched.items())])
    return "\n".join([*lines, *_left_out(ledger)]) + "\n"


def _applied(ledger: Ledger, statuses: Sequence[str]) -> list[Record]:
    return [each for each, status in standing.listed(ledger) if status in statuses and each.id not in ledger.refused][
        ::-1
    ]


def _easings(before: Ledger, after: Ledger, measurement: Measurement | None) -> list[str]:
    items = [
        f"{each.subject}, for {each.condition}: from {each.before or 'no verdict'} to "
        + ("ignored" if each.ignored else each.after or "no verdict")
        + (f"; {each.reason}" if each.reason else "")
        + ("" if each.products is None else f" ({counted(each.products, 'product')})")
        for each in weighed(easing.easings(before.knowledge, after.knowledge), measurement)
    ]
    return _section("Easings: what now looks safer", list(map(_inert, items))) or [
        "",
        "No easing: nothing looks safer.",
    ]


def _demand(before: Ledger, measurement: Measurement | None) -> list[str]:
    if not measurement or not measurement.scans.lookups:
        return ["", "Demand answered is not known, as there are no lookups to count."]
    was, now = coverage_by_condition(measurement.under(before)), coverage_by_condition(measurement)
    items = [
        f"{_inert(name)}: from {percent(was[name].share or 0) if name in was else 'none'} to {percent(own.share or 0)} "
        f"of {counted(own.lookups, 'lookup')}"
        for name, own in now.items()
    ]
    return _section("Demand answered", items)


def _decisions(records: Sequence[Record]) -> list[str]:
    own = {
        heading: [_line(each) for each in records if each.act.action == action] for action, heading in _HEADINGS.items()
    }
    return [line for heading, items in own.items() for line in _section(heading, items)]


def _left_out(ledger: Ledger) -> list[str]:
    refused = [f"{key}: {_inert(why)}" for key, why in sorted(standing.unapplied(ledger).items())]
    conflicts = [_inert(str(each)) for each in standing.conflicts(ledger)]
    waiting = len(ledger.history.waiting)
    return [
        *_section("Left out, because they no longer apply", refused),
        *_section("In conflict, so the more cautious side is exported", conflicts),
        *(["", f"Not exported: {counted(waiting, 'proposal')} waiting for review."] if waiting else []),
    ]


def _line(record: Record) -> str:
    remarks = [f"{record.curator}, {record.at[:10]}", record.source and f"source: {record.source}", record.note]
    return f"{_inert(str(record.act))} ({_inert('; '.join(filter(None, remarks)))})"


def _section(heading: str, items: Sequence[str]) -> list[str]:
    return ["", f"## {heading}", "", *(f"- {item}" for item in items)] if items else []


def _inert(words: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"[\\`*_\[\]<>&|#~]", r"\\\g<0>", " ".join(words.split()))
