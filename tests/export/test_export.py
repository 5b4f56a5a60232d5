import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from openfoodfacts.taxonomy import Taxonomy

import workbench
from tests import servers
from tests.export.test_upstream import source
from tests.worlds import ROOT, bakery, load, messy, write
from workbench import Decision, WorkbenchError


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


def documented_answers(database, postgres):
    """Loads out/app/verdicts.csv, and answers every product, as the manual says."""
    table, query = re.findall(r"(?ms)^```postgresql\n(.*?)^```", (ROOT / "docs/handover.md").read_text())
    database.execute("drop table if exists verdicts")
    script = table.replace("exported/", "out/").encode()
    subprocess.run([servers.find("psql"), postgres, "-q", "-v", "ON_ERROR_STOP=1"], input=script, check=True)
    return lambda barcode, condition: database.execute(
        query.replace("$1", "%(b)s").replace("$2", "%(c)s"), {"b": barcode, "c": condition}
    ).fetchone()[0]


@pytest.mark.parametrize("seed", range(6))
def test_the_documented_query_answers_as_the_workbench_does(seed, database, postgres):
    world = bakery() if seed == 0 else messy(seed)
    files = world.files() | {"catalog": load(postgres, world.products)}
    ids, condition = list(world.taxonomy), world.rules[0][0]
    for decision in (
        *map(Decision.ignore, ["en:mystery", "en:Z", "NULL", "en:" + "x" * 2100]),
        Decision.alias('en:"q", {x}\\', ids[1]),
        *(Decision.give_verdict(key, "ok", condition, source='a, "b"\nc') for key in (ids[0], ids[3], ids[-1])),
    ):
        workbench.decide(decision, **files)
    # Without a catalog, a name in any language is found through its xx row.
    workbench.export("out", full=True, **{name: files[name] for name in ("taxonomy", "rules")} if seed % 2 else files)
    answer = documented_answers(database, postgres)
    for found in workbench.product([each["barcode"] for each in world.products], **files):
        assert {name: answer(found.barcode, name) for name in found.answers} == found.answers


def test_the_summary_tells_who_decided_what_and_every_easing():
    files = bakery().files()
    workbench.decide(Decision.ignore("en:mystery"), curator="first", **files)
    earlier = write("earlier.jsonl", Path("decisions.jsonl").read_text())
    workbench.decide(Decision.give_verdict("en:flour", "ok", "gluten"), curator="second", **files)
    workbench.export("out", full=True, before_decisions=earlier, **files)
    summary = Path("out/summary.md").read_text()
    assert ("1 new decision, by second (1)" in summary, "en:mystery" in summary) == (True, False)
    assert "en:rye-flour, for gluten: from no verdict to ok" in summary
    assert "gluten: from 9.5% to 10.1% of 2,046 lookups" in summary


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
