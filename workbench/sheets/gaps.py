"""A sheet of gaps: each row with all that is needed to judge it, and no barcode."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import polars as pl

from workbench.analysis.names import labels, named, with_outage
from workbench.curation import words
from workbench.curation.marking import Marker
from workbench.curation.unplaced import target_of
from workbench.figures import counted
from workbench.files import spreadsheets
from workbench.knowledge.caution import VERDICTS
from workbench.knowledge.how_read import how_read
from workbench.knowledge.rules import SCOPES, verdicts_in_words
from workbench.measurement import decoration
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.sheets.filled import verdict_column
from workbench.sheets.rows import SUSPECTS, seen_cell

if TYPE_CHECKING:
    from workbench.suggestions import Suggester, Suggestion  # They import SciPy.

_SUGGESTED = 3
_ON_WORDS = ("alias", "add", "split", "ignore", "filler")
_YES_OR_NO = ("yes", "no")


def content(measurement: Measurement, rows: pl.DataFrame, kind: str, suggester: "Suggester | None" = None) -> bytes:
    """`rows` has `tag, queue, scope`."""
    from workbench.suggestions import Suggester

    knowledge = measurement.knowledge
    if suggester is None and "unnamed" in rows["queue"]:
        suggester = Suggester(knowledge.taxonomy, knowledge.mentions)
    conditions = [measurement.condition] if measurement.condition else measurement.conditions
    examples = decoration.examples(measurement, rows["tag"].to_list())
    blockers = words.blockers(measurement, rows["tag"].to_list(), measurement.weight)
    lines = []
    for tag, queue, scope in rows.iter_rows():
        warnings = [f"Suspect for {name}: {why}." for name in conditions if (why := knowledge.tag_suspicion(tag, name))]
        if tag in measurement.proposed:
            warnings.append("A proposal for it is waiting for review.")
        line: dict[str, Any] = {"tag": tag, "queue": queue, "seen": seen_cell(measurement.ledger.on_row(tag))}
        line["label"] = _label(measurement, tag, *examples.get(tag, (tag, "", "")))
        reading = [how_read(tag, knowledge.taxonomy), *map(_blocking, blockers[tag])]
        line["reading"] = "\n".join(filter(None, reading))
        if queue == "read":
            line["suggestions"] = "Leave it as it is if it was read rightly."
        elif suggester and queue == "unnamed":
            found = suggester.suggest(tag, _SUGGESTED, knowledge)
            line["suggestions"] = "\n".join(map(_in_words, found))
            warnings += [f"{each.id or each.action}: {warning}" for each in found for warning in each.warnings]
        else:
            line |= _for_a_verdict(measurement, tag, scope, conditions)
            warnings += _of_its_family(measurement, tag, scope, conditions)
        lines.append(line | {"warnings": "\n".join(warnings)})

    choices = _choices(lines, measurement.conditions, conditions)
    about = [name for name in ("label", "reading", "suggestions", "warnings") if any(each.get(name) for each in lines)]
    frame = pl.DataFrame(lines, schema=dict.fromkeys(["tag", "queue", *about, *choices, "seen"], pl.String))
    frame = named(measurement, frame.join(_products(measurement, rows), on="tag", how="left", maintain_order="left"))
    frame = frame.select("name", "tag", "queue", "products", *about, *choices, "seen")
    return spreadsheets.content({"gaps": with_outage(frame, measurement)}, kind, choices)


def _blocking(blocker: words.Blocker) -> str:
    """With no score, since a sheet is saved."""
    return f"{blocker.word} is in {counted(blocker.tags, 'unnamed word')}."


def _choices(
    lines: Sequence[Mapping[str, str]], known: Sequence[str], in_view: Sequence[str]
) -> dict[str, Sequence[str]]:
    """The columns that these rows can use, each with what its drop-down offers."""
    actions: list[str] = []
    choices: dict[str, Sequence[str]] = {}
    if any(line["queue"] != "unscored" for line in lines):
        actions += _ON_WORDS
        choices |= {"target": (), "traces": _YES_OR_NO, "local": _YES_OR_NO}
    if any(line["queue"] == "unscored" for line in lines):
        actions.append("verdict")
        choices |= {"verdict": VERDICTS, "condition": known}
        if len(in_view) > 1:
            choices |= {verdict_column(name): VERDICTS for name in in_view}
        choices |= {"reason": (), "portion": (), "scope": SCOPES}
    has_a_family = any("except" in line for line in lines)
    if has_a_family:
        choices |= {"except": (), "cover": _YES_OR_NO}
    return {"action": [*actions, "defer"], **choices, "until": (), "source": (), "note": ()}


def _label(measurement: Measurement, tag: str, stored: str, product: str, label: str) -> str:
    taxonomy = measurement.knowledge.taxonomy
    before, word, after, _ = Marker([stored], taxonomy.identify(tag), taxonomy).split(label)
    marked = f"{before}«{word}»{after}" if word else after
    return ": ".join(part for part in (product, marked) if part)


def _in_words(suggestion: "Suggestion") -> str:
    action = "split, with traces," if suggestion.traces else suggestion.action
    return f"{action} {target_of(suggestion)} ({suggestion.confidence:.0%}): {suggestion.reason}"


def _for_a_verdict(measurement: Measurement, key: str, scope: str, conditions: Sequence[str]) -> dict[str, str]:
    knowledge, taxonomy = measurement.knowledge, measurement.knowledge.taxonomy
    line = {"scope": scope}
    if len(conditions) == 1:
        line["condition"] = conditions[0]
    hints = []
    if len(conditions) > 1 and (has := knowledge.verdicts(key)):
        hints.append(f"It is already {verdicts_in_words(has)}.")
    parents = [
        f"{taxonomy.label(up)} ({verdicts_in_words(knowledge.verdicts(up))})" for up in taxonomy.entries[key].parents
    ]
    if parents:
        hints.append(f"A kind of {some(parents)}.")
    members = taxonomy.descendants(key)
    if members and scope == "family":
        hints.append(f"A family verdict covers {some(labels(measurement, sorted(members)), 6)}.")
        line["except"] = SUSPECTS
    return line | {"suggestions": "\n".join(hints)}


def _of_its_family(measurement: Measurement, key: str, scope: str, conditions: Sequence[str]) -> list[str]:
    if scope != "family":
        return []
    knowledge = measurement.knowledge
    members = knowledge.taxonomy.descendants(key)
    warnings = []
    for name in conditions:
        suspects = labels(measurement, knowledge.suspects_among(members, name))
        cautious = labels(measurement, knowledge.cautious(members, name))
        if suspects:
            warnings.append(f"Suspects for {name} in its family: {some(suspects, 8)}.")
        if cautious:
            warnings.append(f"Already limit or avoid for {name} in its family: {some(cautious)}.")
    return warnings


def _products(measurement: Measurement, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows' order says what comes first. A score would give away the lookups of a word's only product."""
    found = measurement.tags.filter(pl.col("row").is_in(rows["tag"].implode())).group_by(tag="row")
    return found.agg(pl.sum("products"))
