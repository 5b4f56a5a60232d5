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
WORLDS = {"tiny": surface.SOURCES, "bakery": surface.BAKERY_SOURCES, "labelled": surface.LABELLED_SOURCES}
FOLDERS = {"tiny": "tiny", "bakery": "bakery", "labelled": "bakery"}
BARCODES = [str(number) for number in range(1001, 1013)]
# For each sheet, by the tag or the barcode of a row, what a curator types into it.
TYPED = {
    "gaps.csv": {
        "en:sugar": {"action": "verdict", "verdict": "ok", "reason": "plain", "source": "illustrative, model-labelled"},
        "en:onion-and-salt": {"action": "split", "target": "en:onion, en:salt", "note": 'a "lost" comma, déjà vu'},
    },
    "doubts.xlsx": {"1002": {"action": "answer", "answer": "avoid", "source": "the label"}},
    "rules.csv": {"en:bulgur": {"action": "add", "target": "en:wheat"}, "en:lasagne": {"action": "aside"}},
}
EVERY_SETTING = """\
catalog = "products.csv"
scans = "scans.csv"
month = "2026-09"
taxonomy = ["taxonomy.json"]
rules = ["rules.csv"]
decisions = "team/"
weight = 12.5
condition = "coeliac"
country = "en:france"
drop_implied = true
read_labels = false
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
        shutil.copy(FIXTURES / FOLDERS[world] / file, file)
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


def filled_in(rows, typed):
    key = "tag" if "tag" in rows.columns else "barcode"
    return pl.DataFrame([row | typed.get(row[key], {}) for row in rows.to_dicts()], infer_schema_length=None)


def store_sheets(folder, measurement):
    folder.mkdir()
    for name, queue in (("gaps.csv", None), ("rules.csv", "rules")):
        path = workbench.sheet(measurement, folder / name, queue=queue)
        filled_in(pl.read_csv(path, infer_schema=False), TYPED[name]).write_csv(path, include_bom=True)
    path = workbench.sheet(measurement, folder / "doubts.xlsx", queue="doubts")
    filled_in(pl.read_excel(path, infer_schema_length=0), TYPED["doubts.xlsx"]).write_excel(path, "doubts")


def store_log(folder, settings):
    """Every kind of line, and every status but a conflict, which stops an export."""
    reviewed = settings | {"reviewers": ["dietitian"]}
    reviewer = reviewed | {"curator": "dietitian"}
    verdict = Decision.give_verdict

    for name in TYPED:
        workbench.apply(folder / "sheets" / name, **settings)
    for decision in (
        Decision.alias("en:slat", "en:salt", variants=("en:sallt",), local=True),
        Decision.add("en:smoked-salt", "en:salt", local=True),
        Decision.ignore("en:see-pack"),
        Decision.defer("de:roggenschrot", "2999-01-01"),
        Decision.split("en:traces-of-rye", "en:rye", traces=True),
        verdict("en:flour", "ok", "gluten", excepted=["en:maize-flour"], except_suspects=True),
        verdict("en:onion", "limit", "gluten", reason="fructans", portion="one slice", source="a leaflet"),
        Decision.give_trace_verdict("ok", "gluten"),
        Decision.give_trace_verdict("avoid", "lactose"),
        Decision.correct_product("1007", add=["en:milk"], source="the label"),
        Decision.correct_product("1009", incomplete=True),
        Decision.correct_product("1011", remove=["en:wheat"]),
        # These two labels have HTML entities, a line break and an outer space, which bear on their fingerprints.
        Decision.give_answer("1004", "ok", "gluten", source="the maker"),
        Decision.give_answer("1005", "ok", "lactose", source="the maker"),
        verdict("en:wheat", "ok", "gluten"),
    ):
        workbench.decide(decision, **settings)
    workbench.undo(**settings)

    approved = workbench.decide(Decision.give_answer("1001", "limit", "gluten"), **reviewed)
    workbench.approve(approved.id, note="checked", **reviewer)
    rejected = workbench.decide(verdict("en:milk", "ok", "lactose"), **reviewed)
    workbench.reject(rejected.id, note="no", **reviewer)
    workbench.decide(Decision.give_answer("1007", "ok", "lactose"), **reviewed)


def store_sql(folder):
    manual = (Path(workbench.__file__).parents[1] / "docs/handover.md").read_text()
    for number, script in enumerate(re.findall(r"(?ms)^```postgresql\n(.*?)^```", manual), 1):
        (folder / f"handover-{number}.sql").write_text(script)


def store(folder):
    """What a team keeps, and what the release made of it."""
    sources = surface.LABELLED_SOURCES | {"rules": ["rules.csv", FIXTURES / "bakery/list.csv"]}
    settings = sources | {"decisions": f"{folder}/decisions/", "curator": "example"}
    store_sheets(folder / "sheets", workbench.measure(shelf=True, condition="gluten", **sources))
    from_sheets = {
        name: workbench.apply(folder / "sheets" / name, dry_run=True, curator="example", **sources) for name in TYPED
    }
    store_log(folder, settings)
    for hidden in (folder / "decisions").glob(".*"):
        hidden.unlink()
    for month in ("2026-08", "2026-09"):
        workbench.report(workbench.measure(shelf=True, month=month, **settings), history=folder / "history.json")
    workbench.export(folder / "export", full=True, **settings)
    store_sql(folder)
    workbench.snapshot(folder / "snapshot.parquet", catalog=sources["catalog"])
    (folder / "workbench.toml").write_text(EVERY_SETTING)
    shutil.copytree(bundled.NOTEBOOKS, folder / "notebooks")
    return {
        "decisions": listed(workbench.decisions(ended=True, **settings)),
        "sheets": {name: listed(applied.decisions) for name, applied in from_sheets.items()},
        "answers": {each.barcode: dict(each.answers) for each in workbench.product(BARCODES, **settings)},
    }


def main(folder):
    folder.mkdir(parents=True)
    found = {
        "signatures": surface.signatures(),
        "commands": surface.commands(),
        "notebooks": surface.notebook_parameters(bundled.NOTEBOOKS),
    }
    # The earlier releases' records hold the results on the other worlds.
    world = "labelled"
    prefix = surface.PREFIXES[world]
    with inside(world):
        found[f"{prefix}results"] = surface.results(surface.CALLS[world], WORLDS[world])
    with inside(world):
        name_in_settings(world)
        found[f"{prefix}printed"] = surface.printed(surface.LINES[world], surface.run_apart, servers.free_port())
    with inside(world):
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
