"""The decision log: JSON Lines that are only ever appended, under a lock, and synced before they are acknowledged."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from workbench import notices
from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.knowledge import decisions
from workbench.knowledge.decisions import Decision

_LOCK_SECONDS = 30


def read(path: Path, *, quiet: bool = False) -> list[Decision]:
    """Every whole line, oldest first. A line that a merge repeated counts once."""
    if not path.exists():
        return []
    found: dict[str, Decision] = {}
    damaged: list[str] = []
    for number, line in enumerate(text.lines(path, "utf-8"), 1):
        try:
            if line.strip():
                decision = decisions.from_line(line)
                found[decision.id] = decision
        except decisions.NewerFormat as version:
            raise WorkbenchError(
                f"{path}, line {number}: written in format {version} by a newer workbench, and this one reads "
                f"format {decisions.FORMAT}. Upgrade the workbench."
            ) from None
        except ValueError:
            if not found and not damaged and not line.startswith(('{"format"'[: len(line.strip())], "<<<<<<<", "\0")):
                raise WorkbenchError(f"{path} is not a decision log. Check --decisions.") from None
            damaged.append(f"{path}, line {number}: torn or damaged, so it is skipped. Mend or delete that line.")
    if not quiet:
        notices.warn_some(damaged, f"lines of {path} are damaged")
    return sorted(found.values(), key=lambda decision: (decision.at, decision.id))


def standing(history: Iterable[Decision]) -> list[Decision]:
    history = list(history)
    undone = {decision.undoes for decision in history}
    return [decision for decision in history if decision.action != "undo" and decision.id not in undone]


def append(path: Path, curator: str, choose: Callable[[list[Decision]], Decision]) -> list[Decision]:
    """Save what `choose` makes of the log as it is under the lock. Returns the log with that decision last."""
    from filelock import FileLock, Timeout  # It imports asyncio, which reading need not pay for.

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path.resolve()}.lock", timeout=_LOCK_SECONDS, mode=0o666):
            history = read(path, quiet=True)
            # Later than all that it has seen, even where another curator's clock runs ahead.
            after = [datetime.fromisoformat(last.at) + timedelta(milliseconds=1) for last in history[-1:]]
            decision = replace(choose(history), curator=curator, at=decisions.stamp(max([datetime.now(UTC), *after])))
            _write(path, decisions.to_line(decision))
    except Timeout:
        raise WorkbenchError(f"Another program has kept {path} locked, and nothing was saved. Try again.") from None
    except OSError as error:
        raise WorkbenchError(f"Cannot save to {path}: {error.strerror or error}. Check --decisions.") from None
    return [*history, decision]


def _write(path: Path, line: str) -> None:
    with path.open("ab+") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1, 0))
        # A torn last line is closed off, so that it cannot swallow this one.
        start = b"" if file.read(1) in (b"", b"\n") else b"\n"
        file.write(start + line.encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())
    if not size and os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
