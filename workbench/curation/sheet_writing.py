"""Sheets for people who work in a spreadsheet: the rows, with all that is needed to judge them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from workbench import notices
from workbench.analysis.names import labels, named, with_outage
from workbench.curation import sheet_reading
from workbench.curation.marking import Marker
from workbench.errors import UsageError, WorkbenchError
from workbench.files import spreadsheets, text
from workbench.knowledge.rules import SCOPES, VERDICTS, verdicts_in_words
from workbench.measurement import decoration
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement
from workbench.notices import some

if TYPE_CHECKING:
    from workbench.suggestions import Suggester


_SUGGESTED = 3


_SHOWN = ("name", "queue", "score", "products", "label", "suggestions", "warnings")


def sheet(
    measurement: Measurement,
    out: str | Path,
    queue: str | None = None,
    limit: int | None = None,
    budget: int | None = None,
    *,
    families: bool = False,
) -> Path:
    """Write the top of the queues (50 rows of each) or a plan for a `budget`, as .csv or .xlsx, with no barcode."""
    path = Path(out)
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise UsageError("A sheet is saved as .csv or .xlsx. End the file's name with one of those.")
    if path.exists() and _has_work(path, measurement.settings.encoding):
        raise WorkbenchError(f"{path} is not an empty sheet, and its contents would be lost. Choose another --out.")
    return text.write(
        path, content(measurement, chosen(measurement, queue, limit, budget, families), path.suffix.lower())
    )


def chosen(
    measurement: Measurement, queue: str | None, limit: int | None, budget: int | None, families: bool
) -> pl.DataFrame:
    """`tag, queue, scope`."""
    if (limit is not None and budget is not None) or (families and budget is None):
        raise UsageError("A sheet is either a queue's top, by --limit, or a plan, by --budget and perhaps --families.")
    if budget is not None:
        from workbench.analysis.plan import plan  # It imports SciPy.

        steps = plan(measurement, budget, queue, families=families).steps
        return steps.select("tag", "queue", scope=pl.when("family").then(pl.lit("family")).otherwise(pl.lit("self")))
    for name in [queue] if queue else ():
        measurement.standings(name, GAP_QUEUES)
    tops = {
        name: measurement.queue(name, limit=50 if limit is None else limit)
        for name in ([queue] if queue else GAP_QUEUES)
    }
    return spreadsheets.stacked(tops).select("tag", "queue", scope=pl.lit("family"))


def content(measurement: Measurement, rows: pl.DataFrame, kind: str, suggester: "Suggester | None" = None) -> bytes:
    from workbench.suggestions import Suggester  # It imports SciPy.

    knowledge, taxonomy = measurement.knowledge, measurement.knowledge.taxonomy
    if not suggester and "unnamed" in rows["queue"]:
        suggester = Suggester(taxonomy, knowledge.mentions)
    examples = decoration.examples(measurement, rows["tag"].to_list())
    conditions = [measurement.condition] if measurement.condition else measurement.conditions
    lines: list[dict[str, Any]] = []
    for tag, queue, scope in rows.iter_rows():
        stored, product, label = examples.get(tag, (tag, "", ""))
        before, word, after, _ = Marker([stored], taxonomy.identify(tag), taxonomy).split(label)
        line = {
            "tag": tag,
            "queue": queue,
            "label": ": ".join(filter(None, [product, f"{before}«{word}»{after}" if word else after])),
        }
        warnings = [f"Suspect for {name}: {why}." for name in conditions if (why := knowledge.tag_suspicion(tag, name))]
        warnings += ["A proposal for it is waiting for review."] * (tag in measurement.proposed)
        if suggester and queue == "unnamed":
            found = suggester.suggest(tag, _SUGGESTED, knowledge)
            line["suggestions"] = "\n".join(
                f"{each.action} {each.id or ''} ({each.confidence:.0%}): {each.reason}" for each in found
            )
            warnings += [f"{each.id or each.action}: {warning}" for each in found for warning in each.warnings]
        else:
            line |= _for_verdict(measurement, tag, scope, conditions, warnings)
        lines.append(line | {"warnings": "\n".join(warnings)})
    frame = pl.DataFrame(
        lines, schema=dict.fromkeys([*sheet_reading.COLUMNS, "queue", "label", "suggestions", "warnings"], pl.String)
    )
    frame = named(measurement, frame.join(_demand(measurement, rows), on="tag", how="left", maintain_order="left"))
    choices: dict[str, Sequence[str]] = dict.fromkeys(sheet_reading.COLUMNS[1:], ()) | {
        "action": sheet_reading.ACTIONS,
        "verdict": VERDICTS,
        "scope": SCOPES,
        "condition": measurement.conditions,
    }
    frame = frame.select(_SHOWN[0], "tag", *_SHOWN[1:], *sheet_reading.COLUMNS[1:])
    return spreadsheets.content({"gaps": with_outage(frame, measurement)}, kind, choices)


def _for_verdict(
    measurement: Measurement, key: str, scope: str, conditions: Sequence[str], warnings: list[str]
) -> dict[str, str]:
    knowledge, taxonomy = measurement.knowledge, measurement.knowledge.taxonomy
    members = taxonomy.descendants(key) if scope == "family" else set()
    for name in conditions:
        if suspects := knowledge.suspects_among(members, name):
            warnings.append(f"Suspects for {name} in its family: {some(labels(measurement, suspects), 8)}.")
        if cautious := labels(measurement, knowledge.cautious(members, name)):
            warnings.append(f"Already limit or avoid for {name} in its family: {some(cautious)}.")
    parents = [
        f"{taxonomy.label(up)} ({verdicts_in_words(knowledge.verdicts(up))})" for up in taxonomy.entries[key].parents
    ]
    hints = [f"A kind of {some(parents)}."] * bool(parents)
    hints += [f"A family verdict covers {some(labels(measurement, sorted(members)), 6)}."] * bool(members)
    return {
        "condition": conditions[0] if len(conditions) == 1 else "",
        "scope": scope,
        "except": sheet_reading.SUSPECTS if members else "",
        "suggestions": "\n".join(hints),
    }


def _demand(measurement: Measurement, rows: pl.DataFrame) -> pl.DataFrame:
    found = measurement.tags.filter(pl.col("row").is_in(rows["tag"].implode())).group_by(tag="row")
    return found.agg(pl.sum("products"), score=pl.sum("seed") + pl.sum("live") * float(measurement.weight))


def _has_work(path: Path, encoding: str) -> bool:
    try:
        with notices.silenced(), notices.collected() as forgotten:
            found = sheet_reading.read(path, encoding)
    except WorkbenchError:
        return path.stat().st_size > 0
    return bool(found.rows or found.misshapen or forgotten)
