"""Opens the files and the log that the settings name."""

import os
from collections.abc import Sequence
from pathlib import Path

from workbench import notices
from workbench.errors import UsageError, WorkbenchError
from workbench.knowledge import state
from workbench.log import faults
from workbench.log.file_store import FileStore
from workbench.log.folder_store import FolderStore
from workbench.log.ledger import Ledger
from workbench.log.store import Store
from workbench.settings import Settings, holds_a_log, with_values

Files = str | Path | Sequence[str | Path]


def load(settings: Settings) -> Ledger:
    """With a warning of all in them that does not apply."""
    _check_the_log_s_place(settings)
    ledger = Ledger(state.load(settings), store_of(settings)).caught_up()
    warn_of_faults(ledger)
    return ledger


def need_the_named_log(settings: Settings) -> None:
    """For whatever hands on or vouches for the answers. With a mistyped path, every curator's `avoid` would be gone."""
    path = settings.log_path
    if settings.decisions and not path.exists():
        raise WorkbenchError(
            f"The decision log {path} does not exist.",
            remedy="Check its path. If nobody has decided anything yet, create it empty.",
        )


def earlier(
    now: Ledger, settings: Settings, taxonomy: Files | None, rules: Files | None, decisions: str | Path | None
) -> Ledger:
    """An earlier state: these files, today's where none is given, and no decisions but those of this log."""
    then = with_values(settings, taxonomy=taxonomy, rules=rules, decisions=decisions)
    files = state.load(then) if taxonomy or rules else now.files
    store = store_of(then)
    if not decisions:
        return Ledger(files, store)
    if not store.path.exists():
        raise UsageError(f"{store.path} does not exist. Check the path.")
    news = store.news()
    if news is None:
        return Ledger(files, store)
    return Ledger.replayed(files, news.store, news.records)


def store_of(settings: Settings) -> Store:
    """A path that ends in a slash is a folder, even before the first save has made it."""
    path = settings.log_path
    if path.is_dir() or (settings.decisions or "").endswith(("/", os.sep)):
        return FolderStore(path)
    return FileStore(path)


def warn_of_faults(ledger: Ledger) -> None:
    path = ledger.store.path
    notices.warn_some(faults.torn(ledger), f"lines of {path} are damaged")
    if ledger.files.base.entries:
        unplaced = [
            f"{rule.origin}: {rule.ingredient} is not in the taxonomy, so its rule scores nothing."
            for rule in ledger.knowledge.rule_book.still_unplaced()
        ]
        notices.warn_some(unplaced, "rules are about ingredients that the taxonomy lacks")
        refused = [f"{path}: decision {key} is not applied. {why}" for key, why in faults.unapplied(ledger).items()]
        notices.warn_some(refused, "decisions are not applied")
    held = "The more cautious side holds until someone decides again."
    notices.warn_some([f"{path}: a conflict. {each}. {held}" for each in faults.conflicts(ledger)], "conflicts")


def _check_the_log_s_place(settings: Settings) -> None:
    """A team that moves from `decisions.jsonl` to `decisions/` must not leave half of its decisions behind."""
    path = settings.log_path
    if settings.decisions and not path.exists():
        notices.warn(f"{path} does not exist yet. If it should hold earlier decisions, check the path.")
    folder = path.with_suffix("") if path.suffix == ".jsonl" else path
    file = Path(f"{folder}.jsonl")
    if not (file.is_file() and file.stat().st_size and holds_a_log(folder)):
        return
    cause = f"There are two decision logs, the file {file} and the folder {folder}."
    remedy = "Move the file into the folder, so that the decisions of both apply."
    if not settings.decisions:
        raise WorkbenchError(cause, remedy=remedy)
    notices.warn(f"{cause} Only {path} is read.", remedy=remedy)
