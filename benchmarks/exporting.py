"""The full export: against the plain query, with a long log, with many aliases and with many conditions."""

import argparse
import json
import random
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import polars as pl

import workbench
from benchmarks import dataset
from benchmarks.baseline import Baseline
from benchmarks.timing import medians, peak_gigabytes, say, set_up
from tests import servers
from workbench.knowledge import taxonomy_files

DECISIONS, CONDITIONS, MANY_CONDITIONS = 10_000, 20, 50


def export_everything(settings: dict[str, Any], out: Path, cache: str = "--no-cache") -> float:
    """Runs the command, and gives its peak memory in gigabytes."""
    flags = [f"--{name}={value}" for name, value in settings.items()]
    return peak_gigabytes(["export", "--full", cache, f"--out={out}", *flags])


def against_the_plain_query(
    engine: str, settings: dict[str, Any], plain: Callable[[], Any], scratch: Path, runs: int
) -> None:
    """In the weekly round, `check` has filled the cache before the export starts."""
    plain()
    export_everything(settings, scratch / "out", "--cache")
    peaks: dict[str, list[float]] = {"--cache": [], "--no-cache": []}

    def export(cache: str) -> None:
        peaks[cache].append(export_everything(settings, scratch / "out", cache))

    seconds = medians(runs, plain=plain, **{cache: partial(export, cache) for cache in peaks})
    say(f"The plain query, {engine}", seconds["plain"])
    for cache, own in peaks.items():
        remark = f"{seconds[cache] / seconds['plain']:.1f}×, {max(own):.2f} GB"
        say(f"export --full {cache}, with start-up, {engine}", seconds[cache], remark)


def made_up_decisions(ids: list[str], conditions: list[str]) -> Iterator[dict[str, Any]]:
    """Two in five are verdicts, on ingredients and conditions that do not repeat. The rest name or ignore words."""
    dice = random.Random(1)
    ruled = iter(dice.sample(range(len(ids) * len(conditions)), DECISIONS))
    for number, action in enumerate(islice(cycle(["verdict", "alias", "verdict", "add", "ignore"]), DECISIONS)):
        decision: dict[str, Any] = {"action": action, "tags": [f"en:made-up-{number}"]}
        if action == "alias":
            decision["ingredient"] = dice.choice(ids)
        elif action == "add":
            decision["parents"] = [dice.choice(ids)]
        elif action == "verdict":
            ingredient, condition = divmod(next(ruled), len(conditions))
            decision = {"action": action, "ingredient": ids[ingredient], "condition": conditions[condition]}
            # It records that it has seen any rule that it replaces, so that none is a conflict.
            decision |= {"verdict": dice.choice(["ok", "ok", "limit", "avoid"]), "scope": "family"}
            decision["over"] = ["avoid", "avoid"]
        yield _stamp(number) | decision


def _stamp(number: int) -> dict[str, Any]:
    at = "2026-01-01T00:00:00.000Z"
    return {"format": 2, "id": f"{number:012x}", "at": at, "curator": "benchmark", "step": number + 1}


def with_many_conditions(rules: str, count: int, scratch: Path) -> list[str]:
    """Writes rules.csv, in which the conditions of these rules take turns."""
    rule_sets = cycle(pl.read_csv(rules).partition_by("condition"))
    conditions = [f"condition {number}" for number in range(count)]
    many = pl.concat(next(rule_sets).with_columns(condition=pl.lit(name)) for name in conditions)
    many.write_csv(scratch / "rules.csv")
    return conditions


def with_many_aliases(settings: dict[str, Any], scratch: Path, runs: int) -> None:
    """All of one ingredient, and with no catalog."""
    ingredient = next(iter(taxonomy_files.load([settings["taxonomy"]]).entries))
    with (scratch / "aliases.jsonl").open("w") as log:
        for number in range(DECISIONS):
            alias = {"action": "alias", "tags": [f"en:made-up-{number}"], "ingredient": ingredient}
            log.write(f"{json.dumps(_stamp(number) | alias)}\n")
    export = partial(workbench.export, scratch / "out", full=True, **settings | {"catalog": None, "scans": None})
    seconds = medians(runs, none=export, many=partial(export, decisions=scratch / "aliases.jsonl"))
    say("export --full, no catalog, no decisions", seconds["none"])
    ratio = f"{seconds['many'] / seconds['none']:.2f}×"
    say(f"The same with {DECISIONS:,} aliases of one ingredient", seconds["many"], ratio)


def memory_of_many_conditions(settings: dict[str, Any], scratch: Path) -> None:
    with_many_conditions(settings["rules"], MANY_CONDITIONS, scratch)
    given = {name: value for name, value in settings.items() if value} | {"rules": scratch / "rules.csv"}
    print(f"export --full, {MANY_CONDITIONS} conditions: {export_everything(given, scratch / 'out'):.2f} GB")


def with_a_long_log(settings: dict[str, Any], scratch: Path, runs: int) -> None:
    conditions = with_many_conditions(settings["rules"], CONDITIONS, scratch)
    ids = list(taxonomy_files.load([settings["taxonomy"]]).entries)
    (scratch / "long.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in made_up_decisions(ids, conditions)))

    export = partial(workbench.export, scratch / "out", full=True, **settings | {"rules": scratch / "rules.csv"})
    seconds = medians(runs, none=export, long=partial(export, decisions=scratch / "long.jsonl"))
    say(f"export --full, {CONDITIONS} conditions, no decisions", seconds["none"])
    say(f"The same with {DECISIONS:,} decisions", seconds["long"], f"{seconds['long'] / seconds['none']:.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    of_answers = parts.add_parser("answers", help="on a made-up catalog, which is built in the folder if need be")
    of_answers.add_argument("folder", type=Path)
    of_answers.add_argument("--products", type=int, default=1_000_000)
    of_answers.add_argument("--postgres", action="store_true")
    of_log = parts.add_parser("log", help="on files of one's own")
    for name in ("taxonomy", "rules"):
        of_log.add_argument(f"--{name}", required=True)
    for name in ("catalog", "scans"):
        of_log.add_argument(f"--{name}")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    set_up()

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "none.jsonl").touch()
        no_log = {"decisions": scratch / "none.jsonl"}
        if given.part == "log":
            files = {key: getattr(given, key) for key in ("taxonomy", "rules", "catalog", "scans")}
            with_a_long_log(files | no_log, scratch, given.runs)
            with_many_aliases(files | no_log, scratch, given.runs)
            memory_of_many_conditions(files | no_log, scratch)
            return
        settings = dataset.settings(dataset.build(given.folder, given.products)) | no_log
        baseline, catalog = Baseline(settings["scans"]), settings["catalog"]
        against_the_plain_query("Parquet", settings, partial(baseline.on_duckdb, catalog), scratch, given.runs)
        if given.postgres:
            with servers.postgres_server() as url:
                dataset.load_postgres(url, catalog)
                live = settings | {"catalog": url}
                against_the_plain_query("PostgreSQL", live, partial(baseline.on_postgres, url), scratch, given.runs)


if __name__ == "__main__":
    main()
