"""Which files an export has, and where they may be written."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench import notices
from workbench.errors import WorkbenchError
from workbench.export import answers, app_files, app_tables, load_script, obstacles, overlay, summary, upstream
from workbench.files import folders, text
from workbench.files.folders import NewFiles
from workbench.knowledge import taxonomy_files
from workbench.knowledge.bulk import read_words
from workbench.knowledge.taxonomy_formats import FiledEntry
from workbench.log import loading
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement, measured
from workbench.settings import Settings, is_url, resolve
from workbench.sources import connect

_SUMMARY, _PATCH = "summary.md", "taxonomy.patch"
_OF_KNOWLEDGE = _TAXONOMY, _VERDICTS, _REASONS = "app/taxonomy.full.json", "app/verdicts.csv", "app/reasons.csv"
_OF_PRODUCTS = _ANSWERS, _CAUSES, _LOAD = "app/answers.csv", "app/causes.csv", "app/load.sql"
_NAME_LENGTH = 12


def export(
    out: str | Path, *, full: bool = False, before_decisions: str | Path | None = None, **settings: Any
) -> list[Path]:
    """Write the decisions as taxonomy.json, rules.csv and summary.md, which load on top of the originals.

    `full` adds the app's own files and a patch for a .txt source. With `before_decisions`,
    the summary is of what is new.
    """
    # These two only choose what a curator looks at, and an export is for every condition.
    chosen = replace(resolve(**settings).with_taxonomy(), condition=None, avoid_settles=False)
    folder = Path(out)
    loading.need_the_named_log(chosen)
    ledger = loading.load(chosen)
    if full:
        obstacles.stop_at_any(ledger, refusal="Nothing was exported")
    before = None
    measurement = None
    if full or before_decisions is not None:
        before = loading.earlier(ledger, chosen, None, None, before_decisions)
        if chosen.catalog:
            measurement = measured(chosen, connect.catalog(chosen), connect.scans(chosen), ledger, labels=True)

    contents = {"taxonomy.json": overlay.taxonomy(ledger).encode(), "rules.csv": overlay.rule_table(ledger).encode()}
    names = [_SUMMARY, *contents]
    remarks = summary.Remarks(is_full=full)
    if full:
        drafts = taxonomy_files.read(chosen.taxonomy, chosen.encoding).entries
        names += _OF_KNOWLEDGE
        patchable = [draft for draft in drafts if draft.path and not text.gzipped(draft.path)]
        if patchable:
            contents[_PATCH], unpatched = upstream.patch(ledger, patchable, chosen.taxonomy, chosen.encoding)
            remarks = replace(remarks, unpatched=unpatched)
            names.append(_PATCH)
        if measurement:
            names += _OF_PRODUCTS

    with folders.replacing(folder, names, _stale(folder, names, chosen, full)) as new:
        for name, content in contents.items():
            new.write(name, content)
        if full:
            remarks = replace(remarks, name=_write_for_the_app(new, ledger, drafts, measurement))
        if before:
            new.write(_SUMMARY, summary.full(ledger, before, measurement, remarks).encode())
        else:
            new.write(_SUMMARY, summary.plain(ledger).encode())
    return [folder / name for name in names]


def _write_for_the_app(
    new: NewFiles, ledger: Ledger, drafts: Sequence[FiledEntry], measurement: Measurement | None
) -> str | None:
    """Returns the export's name, if it has answers."""
    knowledge = ledger.knowledge
    new.write(_TAXONOMY, app_files.taxonomy(knowledge.taxonomy, drafts).encode())
    with new.opened(_VERDICTS) as file:
        stored = measurement.totals["tag"].to_list() if measurement else []
        read = read_words.as_splits(measurement.totals) if measurement else {}
        for number, rows in enumerate(app_files.verdicts(knowledge, stored, read)):
            app_tables.write(file, rows, header=number == 0)
    reasons = app_files.reasons(knowledge)
    with new.opened(_REASONS) as file:
        app_tables.write(file, reasons)
    if measurement is None:
        return None

    settings = measurement.settings
    with new.opened(_ANSWERS) as answers_file, new.opened(_CAUSES) as causes_file:
        written = answers.write(answers_file, causes_file, measurement)
    name = _name_of(new.folder / each for each in (*_OF_KNOWLEDGE, _ANSWERS, _CAUSES))
    new.write(_LOAD, load_script.script(name, written, reasons.height, knowledge.rule_book, settings))
    return name


def _name_of(files: Iterable[Path]) -> str:
    """The same content has the same name, whenever and wherever it is exported."""
    whole = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:_NAME_LENGTH]


def _stale(folder: Path, names: Sequence[str], settings: Settings, full: bool) -> list[str]:
    """The files of an earlier export that would disagree with the new ones. Any other file in the way is an error."""
    named = (*settings.taxonomy, *settings.rules, settings.catalog, settings.scans)
    inputs = {Path(path).resolve() for path in named if path and not is_url(path)}
    is_export = (folder / _SUMMARY).is_file() and text.document(folder / _SUMMARY, "utf-8").startswith(summary.TITLE)
    for name in names:
        path = folder / name
        is_input = path.resolve() in inputs or path.parent.resolve() in inputs
        if is_input or (path.exists() and not is_export):
            raise WorkbenchError(
                f"Exporting would overwrite {path}, an input or a file of your own.",
                command="Choose another --out folder.",
            )
    if full and is_export:
        return [_PATCH, *_OF_PRODUCTS]
    if is_export and (folder / "app").is_dir():
        notices.warn(
            f"{folder / 'app'} is left as an earlier export wrote it.", command="Add --full to bring it up to date."
        )
    return []
