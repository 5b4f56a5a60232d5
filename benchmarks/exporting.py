"""The full export: app/answers.csv against the plain query, and a long log against an empty one."""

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
from workbench.export import answers
from workbench.knowledge import state, taxonomy_files
from workbench.settings import resolve
from workbench.sources import connect

DECISIONS, CONDITIONS = 10_000, 20


def write_answers(settings: dict[str, Any], path: Path) -> None:
    """From nothing loaded to the file, without the rest of the export."""
    chosen = resolve(**settings)
    with path.open("wb") as file:
        file.writelines(answers.chunks(connect.catalog(chosen), state.load(chosen), chosen))


def export_everything(settings: dict[str, Any], out: Path) -> float:
    """Runs the command, and gives its peak memory in gigabytes."""
    flags = [f"--{name}={value}" for name, value in settings.items()]
    return peak_gigabytes(["export", "--full", "--no-cache", f"--out={out}", *flags])


def against_the_plain_query(
    engine: str, settings: dict[str, Any], plain: Callable[[], Any], scratch: Path, runs: int
) -> None:
    plain()
    peaks: list[float] = []
    seconds = medians(
        runs,
        plain=plain,
        answers=partial(write_answers, settings | {"cache": False}, scratch / "answers.csv"),
        whole=lambda: peaks.append(export_everything(settings, scratch / "out")),
    )
    times = {name: f"{own / seconds['plain']:.1f}×" for name, own in seconds.items()}
    say(f"The plain query, {engine}", seconds["plain"])
    say(f"app/answers.csv, {engine}", seconds["answers"], times["answers"])
    say(f"All of export --full, with start-up, {engine}", seconds["whole"], f"{times['whole']}, {max(peaks):.2f} GB")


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
        stamp = {"id": f"{number:012x}", "at": "2026-01-01T00:00:00.000Z", "curator": "benchmark", "step": number + 1}
        yield {"format": 2} | stamp | decision


def with_a_long_log(settings: dict[str, Any], scratch: Path, runs: int) -> None:
    rules = pl.read_csv(settings["rules"])
    rule_sets = cycle(rules.partition_by("condition"))
    conditions = [f"condition {number}" for number in range(CONDITIONS)]
    many = pl.concat(next(rule_sets).with_columns(condition=pl.lit(name)) for name in conditions)
    many.write_csv(scratch / "rules.csv")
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
