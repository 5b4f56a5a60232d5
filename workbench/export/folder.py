"""The hand-over: which files an export has, and when it must not be made."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.export import answers, app_files, overlay, summary, upstream
from workbench.files import folders, text
from workbench.knowledge import taxonomy_files
from workbench.log import standing
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement, measure
from workbench.settings import Settings, resolve

_PATCH = "taxonomy.patch"


def export(
    out: str | Path, *, full: bool = False, before_decisions: str | Path | None = None, **settings: Any
) -> list[Path]:
    """Write the decisions as taxonomy.json, rules.csv and summary.md, which load on top of the originals.

    `full` adds the app's own files and a patch for a .txt source. With `before_decisions`,
    the summary is of what is new.
    """
    chosen = resolve(**settings).with_taxonomy()
    measurement = measure(settings=chosen) if (full or before_decisions) and chosen.catalog else None
    ledger = measurement.ledger if measurement else standing.load(chosen)
    return write(Path(out), ledger, chosen, measurement, full, before_decisions)


def write(
    folder: Path,
    ledger: Ledger,
    settings: Settings,
    measurement: Measurement | None,
    full: bool,
    before_decisions: str | Path | None = None,
) -> list[Path]:
    contents: dict[str, str | bytes | Iterator[bytes]] = {
        "taxonomy.json": overlay.taxonomy(ledger),
        "rules.csv": overlay.rule_table(ledger),
    }
    unpatched: dict[str, str] = {}
    if full:
        if conflicts := standing.conflicts(ledger):
            raise WorkbenchError("Nothing was exported. Settle each conflict by deciding again:", *conflicts)
        drafts = taxonomy_files.read(settings.taxonomy, settings.encoding).entries
        stored = measurement.totals["tag"] if measurement else ()
        contents["app/taxonomy.full.json"] = app_files.taxonomy(ledger.knowledge.taxonomy, drafts)
        contents["app/verdicts.csv"] = app_files.verdicts(ledger.knowledge, stored)
        contents["app/reasons.csv"] = app_files.reasons(ledger.knowledge)
        if measurement:
            contents["app/answers.csv"] = b"".join(answers.chunks(measurement.catalog, ledger.knowledge, settings))
        if sourced := [draft for draft in drafts if draft.path and not text.gzipped(draft.path)]:
            contents[_PATCH], unpatched = upstream.patch(ledger, sourced, settings.taxonomy, settings.encoding)
    if full or before_decisions:
        before = standing.earlier(ledger, settings, None, None, before_decisions)
        contents = {"summary.md": summary.full(ledger, before, measurement, unpatched), **contents}
    else:
        contents = {"summary.md": summary.plain(ledger), **contents}

    read = {Path(path).resolve() for path in (*settings.taxonomy, *settings.rules)}
    ours = (folder / "summary.md").is_file() and text.document(folder / "summary.md", "utf-8").startswith(summary.TITLE)
    for path in (folder / name for name in contents):
        if read & {path.resolve(), path.parent.resolve()} or (path.exists() and not ours):
            raise WorkbenchError(
                f"Exporting would overwrite {path}, an input or a file of your own. Choose another --out folder."
            )
    encoded = {name: each.encode() if isinstance(each, str) else each for name, each in contents.items()}
    return folders.replace(folder, encoded, [_PATCH, "app/answers.csv"] if full and ours else [])
