import csv
import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from openfoodfacts.taxonomy import Taxonomy

import workbench
from tests.answers import pantry
from tests.export.test_upstream import source
from tests.worlds import World, bakery, messy, product, write
from workbench import Decision, WorkbenchError
from workbench.export import app_files
from workbench.files import folders
from workbench.knowledge.taxonomy import Split
from workbench.sources import engine


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


def test_the_app_s_taxonomy_loads_in_their_package_with_the_decisions_applied():
    files = source()
    for decision in (
        Decision.add("en:smoked-salt", "en:salt"),
        Decision.alias("en:table-salt", "en:gum"),
        Decision.ignore("en:x"),
    ):
        workbench.decide(decision, **files)
    workbench.decide(Decision.add("en:xanthan-mix", "en:gum"), reviewers=["c"], review="all", **files)
    workbench.export("out", full=True, **files)
    theirs = Taxonomy.from_path("out/app/taxonomy.full.json")
    assert theirs["en:smoked-salt"].is_child_of(theirs["en:salt"])
    assert (theirs["en:gum"].get_synonyms("en"), theirs["en:salt"].get_synonyms("en")) == (
        ["gum", "table salt"],
        ["salt"],
    )
    assert json.loads(Path("out/app/taxonomy.full.json").read_text())["en:e415"]["vegan"] == {"en": "yes"}
    assert all(":" in key for key in theirs.keys())  # noqa: SIM118
    assert not any(b"xanthan-mix" in content or b"xanthan mix" in content for content in tree("out").values())


def exported_verdicts():
    """By tag and condition, as a program that reads the file finds them."""
    with Path("out/app/verdicts.csv").open(newline="", encoding="utf-8") as file:
        rows = [{name: cell.removeprefix("'") for name, cell in row.items()} for row in csv.DictReader(file)]
    return {(row["tag"], row["condition"]): row["verdict"] for row in rows}


@pytest.mark.parametrize("seed", range(6))
def test_each_stored_tag_has_the_verdict_that_the_workbench_gives_it(seed, monkeypatch):
    monkeypatch.setattr(app_files, "_ROWS_AT_ONCE", 7)
    world = bakery() if seed == 0 else messy(seed)
    files = world.files()
    ids, condition = list(world.taxonomy), world.rules[0][0]
    for decision in (
        *map(Decision.ignore, ["en:mystery", "en:Z", "NULL", "en:" + "x" * 2100]),
        Decision.alias('en:"q", {x}\\', ids[1]),
        *(Decision.give_verdict(key, "ok", condition, source='a, "b"\nc') for key in (ids[0], ids[3], ids[-1])),
    ):
        workbench.decide(decision, **files)
    workbench.export("out", full=True, **files)
    exported = exported_verdicts()
    products = workbench.product([each["barcode"] for each in world.products], **files)
    expected = {
        (tag.tag, name): "ignored" if tag.state == "ignored" else tag.verdicts.get(name, "")
        for each in products
        for tag in each.tags
        for name in each.answers
    }
    assert "ok" in expected.values()
    assert {key: exported.get(key, "") for key in expected} == expected


@pytest.mark.parametrize("trace_verdict", ["ok", "limit", "avoid"])
def test_a_split_word_is_ok_only_if_all_its_parts_are(trace_verdict):
    splits = pantry.SPLITS | {
        "en:milk-and-rice": Split(("en:milk", "en:rice")),
        "en:inulin-or-wheat": Split(("en:inulin", "en:wheat")),
        "en:may-contain-sugar": Split(("en:sugar",), traces=True),
        # The taxonomy has this word as a name of rice.
        "fr:riz": Split(("en:rice", "en:wheat")),
    }
    files = pantry.world().files() | {"catalog": None}
    for tag, split in splits.items():
        workbench.decide(Decision.split(tag, *split.parts, traces=split.traces), **files)
    workbench.decide(Decision.give_trace_verdict(trace_verdict, "coeliac"), **files)
    workbench.export("out", full=True, **files)
    warning = "ignored" if trace_verdict == "ok" else trace_verdict
    expected = ["", "ok", "avoid", warning, "", "avoid", "ignored", "avoid"]
    assert [exported_verdicts()[tag, "coeliac"] for tag in splits] == expected
    assert "fr" not in json.loads(Path("out/app/taxonomy.full.json").read_text())["en:rice"]["synonyms"]


def test_a_decided_word_in_any_language_does_not_name_its_twin():
    files = pantry.world([product(1001, ["de:pura"])]).files() | {"read_words": False}
    workbench.decide(Decision.alias("xx:pura", "en:salt"), **files)
    workbench.export("out", full=True, **files)
    assert [exported_verdicts()[tag, "fodmap"] for tag in ("xx:pura", "de:pura")] == ["ok", ""]


def test_reasons_are_inherited_with_the_verdict():
    files = pantry.world().files() | {"catalog": None}
    rules = 'condition,ingredient,verdict,reason,portion\nc,en:milk,limit,lactose,"1,5 dl"\nc,en:salt,ok,,\n'
    write(files["rules"], rules)
    workbench.decide(Decision.give_verdict("en:onion", "avoid", "c", reason="=fructans"), **files)
    workbench.export("out", full=True, **files)
    assert Path("out/app/reasons.csv").read_text().splitlines() == [
        "ingredient,condition,reason,portion",
        'en:milk,c,lactose,"1,5 dl"',
        "en:milk-powder,c,lactose,",
        "en:onion,c,'=fructans,",
    ]


@pytest.mark.parametrize("crowded", [False, True])
def test_an_export_is_whole_or_absent_and_repeats_its_bytes(monkeypatch, crowded):
    files = source()
    workbench.decide(Decision.add("en:smoked-salt", "en:salt"), **files)
    if crowded:
        write("out/notes.txt", "mine")
    workbench.export("out", full=True, **files)
    first = tree("out")
    workbench.export("out", full=True, **files)
    assert tree("out") == first

    workbench.decide(Decision.add("en:rock-salt", "en:salt"), **files)
    room = iter(range(4))

    def filling(_):
        if next(room, None) is None:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(WorkbenchError, match="No space"):
        patch.setattr(os, "fsync", filling)
        workbench.export("out", full=True, **files)
    assert (tree("out"), list(Path().glob(".out*"))) == (first, [])
    workbench.export("out", full=True, **files)
    assert (b"rock" in tree("out")["app/verdicts.csv"], "notes.txt" in tree("out")) == (True, crowded)


@pytest.mark.parametrize("crowded", [False, True])
def test_what_a_killed_export_left_is_removed_by_the_next(crowded):
    if crowded:
        write("out/notes.txt", "mine")
    program = """import os, pathlib, signal
from workbench.files import folders
with folders.replacing(pathlib.Path("out"), ["app/answers.csv"]) as new:
    new.write("app/answers.csv", b"half")
    os.kill(os.getpid(), signal.SIGKILL)
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGKILL
    mine = write(".out.mine.part/notes.txt", "mine")
    assert len(list(Path().rglob(".out.*"))) == 2
    workbench.export("out", full=True, **source())
    assert [path.resolve() for path in Path().rglob(".out.*")] == [mine.parent]


def test_an_export_that_is_still_running_is_no_leftover():
    with folders.replacing(Path("out"), ["file"]) as slow:
        slow.write("file", b"slow")
        with folders.replacing(Path("out"), ["file"]) as quick:
            quick.write("file", b"quick")
    assert (tree("out"), list(Path().glob(".out*"))) == ({"file": b"slow"}, [])


def test_running_out_of_memory_gets_one_message_and_leaves_the_last_export(cli, monkeypatch):
    files = pantry.world([product(1001, ["en:rice"])]).files()
    workbench.export("out", full=True, **files)
    last = tree("out")
    monkeypatch.setattr(app_files, "reasons", lambda _: bytes(2**62))
    run = cli("export", "--full", out="out", **files)
    assert (run.code, run.err.splitlines()[-1].startswith("error: The workbench ran out of memory.")) == (1, True)
    assert (tree("out"), list(Path().glob(".out*"))) == (last, [])


def test_a_sound_catalog_is_not_blamed_when_duckdb_runs_out_of_memory(cli, monkeypatch):
    files = pantry.world([product(1001, ["en:rice"])]).files()
    monkeypatch.setattr(engine, "connect", partial(engine.connect, memory_limit="50KB"))
    run = cli("export", "--full", out="out", **files)
    assert (run.code, run.err.splitlines()[-1].startswith("error: The workbench ran out of memory.")) == (1, True)


def test_an_exported_alias_makes_no_suspect_of_its_entry():
    taxonomy = {"en:garlic": {}, "en:seasoning": {}, "en:salt": {"name": {"en": "salt"}, "parents": ["en:seasoning"]}}
    rules = [("ibs", "en:garlic", "avoid", "family"), ("ibs", "en:seasoning", "ok", "family")]
    files = World([product(1001, ["en:salt"])], [], taxonomy, rules).files()
    workbench.decide(Decision.alias("en:salt-with-garlic", "en:salt"), **files)
    workbench.export("out", **files)
    on_top = {name: [files[name], "out"] for name in ("taxonomy", "rules")} | {"decisions": write("none.jsonl", "")}
    assert workbench.product("1001", **files | on_top)[0].answers == {"ibs": "ok"}
