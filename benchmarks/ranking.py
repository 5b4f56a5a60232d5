"""The first ranking with default settings, beside the fastest plain query on the same catalog."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import workbench
from benchmarks import catalog_forms, dataset
from benchmarks.baseline import FORMS, Baseline
from benchmarks.timing import duration, median, medians, ranked, table
from workbench import Measurement
from workbench.knowledge import state
from workbench.settings import resolve

_WEIGHTS = 200


@dataclass(frozen=True)
class Source:
    """One catalog, with the ways to rank it."""

    settings: dict[str, Any]
    baseline: Baseline

    @property
    def catalog(self) -> str | Path:
        catalog: str | Path = self.settings["catalog"]
        return catalog

    def plain(self) -> list[Any]:
        if isinstance(self.catalog, Path):
            return self.baseline.on_duckdb(self.catalog)
        return self.baseline.on_postgres(self.catalog)

    def first(self, **more: Any) -> Measurement:
        """As after an import. The cache has the taxonomy and the words that were read with it, but not the catalog."""
        if isinstance(self.catalog, Path):
            # To the cache, the file has now changed.
            os.utime(self.catalog)
        return self.again(**more)

    def again(self, **more: Any) -> Measurement:
        return ranked(workbench.measure(**self.settings | {"cache": True} | more))

    def from_nothing(self) -> Measurement:
        shutil.rmtree(Path(os.environ["XDG_CACHE_HOME"], "workbench"), ignore_errors=True)
        return self.again()

    def knowledge(self) -> None:
        """The part of a ranking that does not grow with the catalog."""
        known = state.load(resolve(**self.settings | {"cache": True}))
        for ingredient in known.base.entries:
            known.rule_book.verdicts(ingredient)

    def against_plain(self, runs: int, **works: Callable[[], Any]) -> tuple[float, dict[str, float]]:
        """The baseline's seconds, which are the least that it ever took, and the median of each work."""
        self.plain()
        times = medians(runs, plain=self.plain, **works)
        return min(times.pop("plain"), *self.baseline.trials[self.catalog].values()), times


def headline(folder: Path, settings: dict[str, Any], url: str, runs: int) -> None:
    baseline = Baseline(folder / "scans.csv")
    catalogs = {"PostgreSQL": url, "Parquet": settings["catalog"], "JSONL": catalog_forms.written(folder, "wide.jsonl")}
    sources = {name: Source(settings | {"catalog": each}, baseline) for name, each in catalogs.items()}
    from_nothing = median(1, sources["Parquet"].from_nothing)
    columns = [_first_ranking(source, folder, runs) for source in sources.values()]
    table(["Work", *sources], ([work, *(column[work] for column in columns)] for work in columns[0]))
    if sources["PostgreSQL"].plain() != sources["Parquet"].plain():
        raise SystemExit("The baseline differs between the engines.")
    print(f"\nEvery tag's totals are right on all three. With an empty cache, Parquet takes {duration(from_nothing)}.")


def _first_ranking(source: Source, folder: Path, runs: int) -> dict[str, str]:
    latest: dict[str, Measurement] = {}
    plain, times = source.against_plain(
        runs, first=lambda: latest.update(measurement=source.first()), knowledge=source.knowledge
    )
    measurement = latest["measurement"]
    _check(source, folder, measurement)

    trials = source.baseline.trials[source.catalog]
    fastest = min(trials, key=trials.__getitem__)
    cells = {f"Plain query: {name}": duration(plain if name == fastest else trials[name]) for name in FORMS}
    cells["First ranking of the catalog"] = beside(times["first"], plain)
    cells["Of that, the taxonomy and every verdict"] = beside(times["knowledge"], plain)
    cells["A second ranking"] = beside(median(1, source.again), plain)
    weights = count(0.5, 7.25)
    cells["A new weight"] = duration(median(_WEIGHTS, lambda: ranked(measurement, next(weights))))
    return cells


def _check(source: Source, folder: Path, measurement: Measurement) -> None:
    # The server holds the rows of the Parquet file.
    file = source.catalog if isinstance(source.catalog, Path) else folder / "catalog.parquet"
    if measurement.queue("all", limit=None).select("tag", "products", "score").rows() != source.baseline.printed(file):
        raise SystemExit(f"The totals of {measurement.catalog.description} are wrong.")


def other_settings(folder: Path, settings: dict[str, Any], url: str, runs: int) -> None:
    baseline = Baseline(folder / "scans.csv")
    catalogs = {"PostgreSQL": url, "Parquet": settings["catalog"]}
    columns = [_other_rankings(Source(settings | {"catalog": each}, baseline), runs) for each in catalogs.values()]
    table(["Work", *catalogs], ([work, *(column[work] for column in columns)] for work in columns[0]))


def _other_rankings(source: Source, runs: int) -> dict[str, str]:
    bare, stocked = source.again(), source.again(shelf=True)
    works: dict[str, Callable[[], Any]] = {
        "First ranking, no printed lists": partial(
            source.first, columns={"ingredients_original_tags": dataset.NO_LIST}
        ),
        "First ranking, `--no-drop-implied`": partial(source.first, drop_implied=False),
        "A refresh of the live counts": lambda: ranked(bare.refresh()),
        "The same with the shelf, as on the desk": lambda: ranked(stocked.refresh()),
    }
    plain, times = source.against_plain(runs, **works)
    return {"The fastest plain query": duration(plain)} | {work: beside(each, plain) for work, each in times.items()}


def files(folder: Path, settings: dict[str, Any], runs: int) -> None:
    """The forms that the headline lacks, each against DuckDB's own reader doing the plain query."""
    baseline, rows = Baseline(folder / "scans.csv"), []
    for name, about in catalog_forms.OTHER_FORMS.items():
        path = catalog_forms.written(folder, name)
        source = Source(settings | {"catalog": path}, baseline)
        source.again()
        plain, times = source.against_plain(runs, first=source.first, second=source.again)
        ours = [beside(each, plain) for each in times.values()]
        rows.append([f"{about}, {path.stat().st_size / 1e6:,.0f} MB", duration(plain), *ours])
    table(["File", "The fastest plain query", "First ranking", "Second"], rows)


def beside(seconds: float, plain: float) -> str:
    return f"{duration(seconds)}, {seconds / plain:.2f}×"
