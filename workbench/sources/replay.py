"""A catalog in a file, replayed by DuckDB."""

import tempfile
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import polars as pl

from workbench import notices
from workbench.errors import WorkbenchError
from workbench.files import stamps
from workbench.settings import Settings
from workbench.sources import cache, catalog, catalog_files, engine, parquet, preparing
from workbench.sources.preparing import Prepared, Preparer
from workbench.sources.queries import Queries, Scope

_SLICE, _BATCH = 250_000, 50_000
_MOST_REMEMBERED = 5_000
_PREPARING = threading.Lock()


@dataclass(frozen=True)
class _Ready:
    stamp: stamps.Stamp
    file: Prepared
    folder: Path
    entry: cache.Slot | None


class FileCatalog:
    def __init__(self, path: Path, settings: Settings) -> None:
        self.description = path.name
        self._path, self._settings = path, settings
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._ready: _Ready | None = None
        self._sample: pl.DataFrame | None = None
        self._memory: tuple[stamps.Stamp | None, dict[Any, Any]] = None, {}

    def __getstate__(self) -> dict[str, Any]:
        # A copy in another process reads the scratch folder, but it is this one's to remove.
        return self.__dict__ | {"_scratch": None, "_memory": (None, {})}

    def columns(self) -> Collection[str]:
        return self._ready.file.columns.keys() if self._ready else ()

    @contextmanager
    def transaction(self) -> Iterator["_FileTransaction"]:
        try:
            with engine.connect() as link:
                with _PREPARING:
                    if self._ready is None or self._outdated(self._ready):
                        self._ready = self._prepare(link)
                    ready = self._ready
                ready.file.attach(link)
                yield _FileTransaction(link, self._path, ready)
        except engine.OutOfMemory as error:
            # The file is not at fault.
            raise MemoryError(str(error)) from None
        except (engine.Error, pl.exceptions.ComputeError) as error:
            cause = str(error).splitlines()[0].rstrip(".")
            raise WorkbenchError(f"Cannot read {self._path}: {cause}. Check the file, or export it again.") from None

    def sample(self) -> pl.DataFrame:
        if self._sample is None:
            with self.transaction() as view:
                self._sample = view.recall("sample")
                if self._sample is None:
                    self._sample = Queries(view, Scope()).sample()
                    view.remember("sample", self._sample)
        return self._sample

    def memory(self) -> dict[Any, Any]:
        """Finding one row in a file takes a pass over all of it, and the desk asks for a product again and again."""
        now = stamps.stamp(self._path)
        then, remembered = self._memory
        if now != then or len(remembered) > _MOST_REMEMBERED:
            self._memory = now, {}
        return self._memory[1]

    def snapshot(self, path: Path) -> None:
        with self.transaction() as view:
            listed = ", ".join(f"{catalog.SHORT_NAMES.get(name, name)} as {name}" for name in self.columns())
            options = f"format parquet, compression zstd, kv_metadata {{{parquet.VERSION_KEY}: '{parquet.VERSION}'}}"
            try:
                view.link.execute(
                    f"copy (select {listed} from ({view.view})) to {engine.literal(str(path))} ({options})"
                )
            except engine.WriteError as error:
                raise OSError(str(error).splitlines()[0]) from None

    def _outdated(self, ready: _Ready) -> bool:
        # Another command may have cleared the cache since.
        return ready.stamp != stamps.stamp(self._path) or not ready.folder.exists()

    def _prepare(self, link: engine.Link) -> _Ready:
        settings, stamp = self._settings, stamps.stamp(self._path)
        entry = None
        if settings.cache and not settings.demo:
            entry = cache.Slot.of([self._path], settings.encoding, settings.columns)
        if entry and (kept := entry.open()):
            for warning in kept["warnings"]:
                notices.warn(warning)
            file = Prepared(tuple(kept["parts"]), kept["columns"], kept["rows"], tuple(kept["superseded"]))
            return _Ready(stamp, file, entry.files, entry)
        # A cache that cannot be written is no reason to stop.
        with suppress(OSError, parquet.NoRoom):
            if entry:
                return self._read(link, entry.draft(), stamp, entry)
        with parquet.writing(Path(tempfile.gettempdir())):
            scratch = tempfile.TemporaryDirectory(prefix="workbench-")
        return self._read(link, scratch, stamp, None)

    def _read(
        self,
        link: engine.Link,
        scratch: "tempfile.TemporaryDirectory[str]",
        stamp: stamps.Stamp,
        entry: cache.Slot | None,
    ) -> _Ready:
        self._scratch, folder = scratch, Path(scratch.name)
        with notices.collected() as warnings:
            layout = catalog_files.layout(self._settings.columns)
            file = Preparer(self._path, self._settings.encoding, layout, link, folder).prepare()
        unchanged = stamp == stamps.stamp(self._path)
        if entry and unchanged and entry.keep(folder, asdict(file) | {"warnings": warnings}):
            return _Ready(stamp, file, entry.files, entry)
        return _Ready(stamp, file, folder, None)


@dataclass(frozen=True)
class _FileTransaction:
    in_process: ClassVar[bool] = True
    link: engine.Link
    path: Path
    ready: _Ready
    rows: range | None = None

    @property
    def stamp(self) -> stamps.Stamp:
        return self.ready.stamp

    @property
    def view(self) -> str:
        return self.ready.file.select(self.path, self.ready.folder, self.rows)

    def frame(self, query: str, schema: catalog.Schema, parameters: Mapping[str, Any], **pieces: str) -> pl.DataFrame:
        return preparing.query(self.link, query, self.view, parameters, pieces).cast(dict(schema))  # type: ignore[arg-type]

    def batches(self, query: str, schema: catalog.Schema, parameters: Mapping[str, Any]) -> Iterator[pl.DataFrame]:
        for view in self._cut(_BATCH):
            yield view.frame(query, schema, parameters)

    def slices(self) -> list[catalog.Transaction]:
        return self._cut(_SLICE)

    def _cut(self, size: int) -> list[catalog.Transaction]:
        starts = range(0, max(self.ready.file.rows, 1), size)
        return [replace(self, rows=range(start, start + size)) for start in starts]

    def recall(self, name: str) -> pl.DataFrame | None:
        return self.ready.entry.recall(name) if self.ready.entry else None

    def remember(self, name: str, rows: pl.DataFrame) -> None:
        # A file that is read in place may have changed during the query.
        if self.ready.entry and self.ready.stamp == stamps.stamp(self.path):
            self.ready.entry.remember(name, rows)
