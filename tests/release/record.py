"""Pins a release: `python -m tests.release.record FOLDER`, run at its commit, saves its surface and what it stores."""

import contextlib
import dataclasses
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

import polars as pl

import workbench
from tests import servers
from tests.release import surface
from workbench import Decision, bundled

FIXTURES = Path(__file__).parents[2] / "data/fixtures"
WORLDS = {"tiny": surface.SOURCES, "bakery": surface.BAKERY_SOURCES}
BARCODES = [str(number) for number in range(1001, 1013)]
# What a curator types into the sheet's rows.
TYPED = {
    "en:sugr": {"action": "alias", "target": "en:sugar", "note": 'a "typo", déjà vu'},
    "en:smoked-salt": {"action": "add", "target": "en:salt"},
    "de:roggenschrot": {"action": "defer", "until": "2999-01-01"},
    "en:see-pack": {"action": "ignore"},
    "en:sugar": {"action": "verdict", "verdict": "ok", "source": "illustrative, model-labelled"},
    "en:rye-flour": {"action": "verdict", "verdict": "avoid"},
}
EVERY_SETTING = """\
catalog = "products.csv"
scans = "scans.csv"
month = "2026-09"
taxonomy = ["taxonomy.json"]
rules = ["rules.csv"]
decisions = "team.jsonl"
weight = 12.5
condition = "coeliac"
country = "en:france"
drop_implied = true
format = "json"
encoding = "cp1252"
scan_cap = 1000
scans_timeout = 1.5
require_scans = true
statement_timeout = 30
table = "food.items"
columns = { barcode = "barcode" }
shelf_size = 500
curator = "example"
reviewers = ["dietitian"]
review = "all"
avoid_settles = true
cache = false
"""


def lay_out(world):
    for file in WORLDS[world].values():
        shutil.copy(FIXTURES / world / file, file)
    Path("filled.csv").write_text(surface.FILLED)


def name_in_settings(world):
    named = WORLDS[world] | {"curator": "example"}
    Path("workbench.toml").write_text("".join(f'{name} = "{value}"\n' for name, value in named.items()))


@contextlib.contextmanager
def inside(world):
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        lay_out(world)
        yield


def listed(decisions):
    return json.loads(json.dumps([dataclasses.asdict(each) for each in decisions]))


def filled_in(rows):
    return pl.DataFrame([row | TYPED.get(row["tag"], {}) for row in rows.to_dicts()], infer_schema_length=None)


def store_sheets(folder, measurement):
    path = workbench.sheet(measurement, folder / "sheet.csv")
    filled_in(pl.read_csv(path, infer_schema=False)).write_csv(path, include_bom=True)
    path = workbench.sheet(measurement, folder / "sheet.xlsx")
    filled_in(pl.read_excel(path, infer_schema_length=0)).write_excel(path, "gaps")


def store_log(folder, settings):
    """Every kind of line, and every status but a conflict, which stops an export."""
    reviewed = settings | {"reviewers": ["dietitian"]}
    reviewer = reviewed | {"curator": "dietitian"}
    verdict = Decision.give_verdict

    workbench.decide(Decision.alias("en:sugr", "en:salt"), **settings)
    workbench.apply(folder / "sheet.csv", **settings)
    workbench.decide(Decision.alias("en:slat", "en:salt", variants=("en:sallt",), local=True), **settings)
    workbench.decide(verdict("en:flour", "ok", "gluten", excepted=["en:maize-flour"], except_suspects=True), **settings)
    workbench.decide(verdict("en:flavouring", "ok", "gluten", except_suspects=True), **settings)
    workbench.decide(verdict("en:e330", "limit", "gluten", scope="self"), **settings)
    workbench.decide(verdict("en:wheat", "ok", "gluten"), **settings)
    workbench.undo(**settings)

    Path("batch.csv").write_text("tag,action\nen:one,ignore\nen:two,ignore\n")
    workbench.apply("batch.csv", **settings)
    workbench.undo(**settings)

    approved = workbench.decide(verdict("en:onion", "ok", "gluten"), **reviewed)
    workbench.approve(approved.id, note="checked", **reviewer)
    rejected = workbench.decide(verdict("en:milk", "ok", "lactose"), **reviewed)
    workbench.reject(rejected.id, note="no", **reviewer)
    workbench.decide(verdict("en:rye", "ok", "gluten"), **reviewed)
    cautious = workbench.decide(verdict("en:sugar", "avoid", "lactose"), **reviewed)
    workbench.undo(cautious.id, **reviewed)


def store_conflict(folder, sources):
    """Two copies of a log, merged."""
    lines = ""
    for curator, verdict in (("first", "avoid"), ("second", "ok")):
        log = Path(f"{curator}.jsonl")
        workbench.decide(
            Decision.give_verdict("en:sugar", verdict, "gluten"), decisions=log, curator=curator, **sources
        )
        lines += log.read_text()
    (folder / "conflict.jsonl").write_text(lines)


def store_sql(folder):
    manual = (Path(workbench.__file__).parents[1] / "docs/handover.md").read_text()
    for number, script in enumerate(re.findall(r"(?ms)^```postgresql\n(.*?)^```", manual), 1):
        (folder / f"handover-{number}.sql").write_text(script)


def store(folder):
    """What a team keeps, and what the release made of it."""
    sources = surface.BAKERY_SOURCES
    settings = sources | {"decisions": folder / "decisions.jsonl", "curator": "example"}
    store_sheets(folder, workbench.measure(shelf=True, condition="gluten", **sources))
    from_sheet = workbench.apply(folder / "sheet.xlsx", decisions="other.jsonl", curator="example", **sources)
    store_log(folder, settings)
    store_conflict(folder, sources)
    (folder / "decisions.jsonl.lock").unlink(missing_ok=True)
    for month in ("2026-08", "2026-09"):
        workbench.report(workbench.measure(shelf=True, month=month, **settings), history=folder / "history.json")
    workbench.export(folder / "export", full=True, **settings)
    store_sql(folder)
    workbench.snapshot(folder / "snapshot.parquet", catalog=FIXTURES / "tiny/products.csv")
    (folder / "workbench.toml").write_text(EVERY_SETTING)
    shutil.copytree(bundled.NOTEBOOKS, folder / "notebooks")
    return {
        "decisions": listed(workbench.decisions(ended=True, **settings)),
        "sheet": listed(from_sheet.decisions),
        "answers": {each.barcode: dict(each.answers) for each in workbench.product(BARCODES, **settings)},
    }


def main(folder):
    folder.mkdir(parents=True)
    found = {
        "signatures": surface.signatures(),
        "commands": surface.commands(),
        "notebooks": surface.notebook_parameters(bundled.NOTEBOOKS),
    }
    for world, sources in WORLDS.items():
        prefix = surface.PREFIXES[world]
        with inside(world):
            found[f"{prefix}results"] = surface.results(surface.CALLS[world], sources)
        with inside(world):
            name_in_settings(world)
            found[f"{prefix}printed"] = surface.printed(surface.LINES[world], surface.run_apart, servers.free_port())
    with inside("bakery"):
        found |= store(folder)
    parts = [f'"{name}": {_a_line_each(part)}' for name, part in found.items()]
    (folder / "surface.json").write_text("{\n" + ",\n".join(parts) + "\n}\n")


def _a_line_each(part):
    """So that a reader can find an item."""
    if isinstance(part, list):
        return "[\n" + ",\n".join(map(json.dumps, part)) + "\n]"
    return "{\n" + ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in part.items()) + "\n}"


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
