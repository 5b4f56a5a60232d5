"""Which files an export has, and where they may be written."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench import notices
from workbench.errors import WorkbenchError
from workbench.export import answers, app_files, obstacles, overlay, summary, upstream
from workbench.files import folders, text
from workbench.knowledge import taxonomy_files
from workbench.log import loading
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement, measure
from workbench.settings import Settings, is_url, resolve

_SUMMARY, _PATCH, _ANSWERS = "summary.md", "taxonomy.patch", "app/answers.csv"


def export(
    out: str | Path, *, full: bool = False, before_decisions: str | Path | None = None, **settings: Any
) -> list[Path]:
    """Write the decisions as taxonomy.json, rules.csv and summary.md, which load on top of the originals.

    `full` adds the app's own files and a patch for a .txt source. With `before_decisions`,
    the summary is of what is new.
    """
    # These two only choose what a curator looks at, and an export is for every condition.
    chosen = replace(resolve(**settings).with_taxonomy(), condition=None, avoid_settles=False)
    folder, compares = Path(out), full or before_decisions is not None
    loading.need_the_named_log(chosen)
    measurement = None
    if compares and chosen.catalog:
        measurement = measure(settings=chosen)
        ledger = measurement.ledger
    else:
        ledger = loading.load(chosen)

    contents: dict[str, bytes] = {}
    remarks = summary.Remarks()
    if full:
        contents, remarks = _for_app_and_upstream(ledger, chosen, measurement)
    if compares:
        before = loading.earlier(ledger, chosen, None, None, before_decisions)
        summed_up = summary.full(ledger, before, measurement, remarks)
    else:
        summed_up = summary.plain(ledger)
    contents = {
        _SUMMARY: summed_up.encode(),
        "taxonomy.json": overlay.taxonomy(ledger).encode(),
        "rules.csv": overlay.rule_table(ledger).encode(),
        **contents,
    }
    if not (full and measurement):
        return _write(folder, contents, chosen, full)
    # Closing ends the catalog's transaction at once if the disk fills up.
    with closing(answers.chunks(measurement.catalog, ledger.knowledge, chosen)) as chunks:
        return _write(folder, {**contents, _ANSWERS: chunks}, chosen, full)


def _for_app_and_upstream(
    ledger: Ledger, settings: Settings, measurement: Measurement | None
) -> tuple[dict[str, bytes], summary.Remarks]:
    stored = []
    if measurement:
        stored = measurement.totals["tag"].to_list()
    obstacles.stop_at_any(ledger, refusal="Nothing was exported")

    drafts = taxonomy_files.read(settings.taxonomy, settings.encoding).entries
    contents = {
        "app/taxonomy.full.json": app_files.taxonomy(ledger.knowledge.taxonomy, drafts).encode(),
        "app/verdicts.csv": app_files.verdicts(ledger.knowledge, stored),
        "app/reasons.csv": app_files.reasons(ledger.knowledge),
    }
    unpatched: dict[str, str] = {}
    patchable = [draft for draft in drafts if draft.path and not text.gzipped(draft.path)]
    if patchable:
        contents[_PATCH], unpatched = upstream.patch(ledger, patchable, settings.taxonomy, settings.encoding)
    return contents, summary.Remarks(is_full=True, unpatched=unpatched)


def _write(folder: Path, contents: Mapping[str, bytes | Iterable[bytes]], settings: Settings, full: bool) -> list[Path]:
    named = (*settings.taxonomy, *settings.rules, settings.catalog, settings.scans)
    inputs = {Path(path).resolve() for path in named if path and not is_url(path)}
    is_export = (folder / _SUMMARY).is_file() and text.document(folder / _SUMMARY, "utf-8").startswith(summary.TITLE)
    for name in contents:
        path = folder / name
        is_input = path.resolve() in inputs or path.parent.resolve() in inputs
        if is_input or (path.exists() and not is_export):
            raise WorkbenchError(
                f"Exporting would overwrite {path}, an input or a file of your own. Choose another --out folder."
            )
    if full and is_export:
        # If this export lacks them, those of the earlier one would disagree with the new files.
        return folders.replace(folder, contents, stale=[_PATCH, _ANSWERS])
    if is_export and (folder / "app").is_dir():
        notices.warn(f"{folder / 'app'} is left as an earlier export wrote it. Add --full to bring it up to date.")
    return folders.replace(folder, contents)
