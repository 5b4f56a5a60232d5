import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from openfoodfacts.taxonomy import Taxonomy

import workbench
from tests.answers import pantry
from tests.export import manual
from tests.export.test_upstream import source
from tests.worlds import bakery, load, messy, product, write
from workbench import Decision, WorkbenchError
from workbench.files import folders
from workbench.knowledge.taxonomy import Split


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


@pytest.mark.parametrize("seed", range(6))
def test_the_query_on_tags_alone_answers_as_the_workbench_does(seed, database, postgres):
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
    workbench.export(
        "exported", full=True, **{name: files[name] for name in ("taxonomy", "rules")} if seed % 2 else files
    )
    manual.load(postgres, manual.LOAD_VERDICTS)
    barcodes = [each["barcode"] for each in world.products]
    expected = {each.barcode: each.answers for each in workbench.product(barcodes, read_labels=False, **files)}
    assert manual.answers(database, manual.ANSWER_FROM_TAGS, barcodes, expected[barcodes[0]]) == expected


@pytest.mark.parametrize("trace_verdict", ["ok", "limit", "avoid"])
def test_a_split_word_is_ok_only_if_all_its_parts_are(database, postgres, trace_verdict):
    splits = pantry.SPLITS | {
        "en:milk-and-rice": Split(("en:milk", "en:rice")),
        "en:inulin-or-wheat": Split(("en:inulin", "en:wheat")),
        "en:may-contain-sugar": Split(("en:sugar",), traces=True),
        # The taxonomy has this word as a name of rice.
        "fr:riz": Split(("en:rice", "en:wheat")),
    }
    products = [product(1000 + place, ["en:salt", tag]) for place, tag in enumerate(splits)]
    files = pantry.world().files() | {"catalog": load(postgres, products)}
    for tag, split in splits.items():
        workbench.decide(Decision.split(tag, *split.parts, traces=split.traces), **files)
    workbench.decide(Decision.give_trace_verdict(trace_verdict, "coeliac"), **files)
    workbench.export("exported", full=True, **files)
    manual.load(postgres, manual.LOAD_VERDICTS)
    expected = {each.barcode: each.answers for each in workbench.product([own["barcode"] for own in products], **files)}
    assert [own["coeliac"] for own in expected.values()][:4] == ["unknown", "ok", "avoid", trace_verdict]
    assert manual.answers(database, manual.ANSWER_FROM_TAGS, expected, expected["1000"]) == expected
    assert "fr" not in json.loads(Path("exported/app/taxonomy.full.json").read_text())["en:rice"]["synonyms"]


def test_a_decided_word_in_any_language_does_not_name_its_twin(database, postgres):
    files = pantry.world().files() | {"catalog": load(postgres, [product(1001, ["de:pura"])])}
    workbench.decide(Decision.alias("xx:pura", "en:salt"), **files)
    workbench.export("exported", full=True, **files)
    manual.load(postgres, manual.LOAD_VERDICTS)
    assert manual.answers(database, manual.ANSWER_FROM_TAGS, ["1001"], ["fodmap"]) == {"1001": {"fodmap": "unknown"}}


def test_reasons_are_inherited_with_the_verdict():
    files = pantry.world().files() | {"catalog": None}
    rules = 'condition,ingredient,verdict,reason,portion\nc,en:milk,limit,lactose,"1,5 dl"\nc,en:salt,ok,,\n'
    write(files["rules"], rules)
    workbench.decide(Decision.give_verdict("en:onion", "avoid", "c", reason="=fructans"), **files)
    workbench.export("out", full=True, **files)
    assert Path("out/app/reasons.csv").read_text().splitlines() == [
        "ingredient,condition,reason,portion",
        'en:milk,c,lactose,"1,5 dl"',
        'en:milk-powder,c,lactose,"1,5 dl"',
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
def dying():
    yield b"half"
    os.kill(os.getpid(), signal.SIGKILL)
folders.replace(pathlib.Path("out"), {"app/answers.csv": dying()})
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGKILL
    mine = write(".out.mine.part/notes.txt", "mine")
    assert len(list(Path().rglob(".out.*"))) == 2
    workbench.export("out", full=True, **source())
    assert [path.resolve() for path in Path().rglob(".out.*")] == [mine.parent]


def test_an_export_that_is_still_running_is_no_leftover():
    def meanwhile():
        yield b"first, "
        folders.replace(Path("out"), {"file": b"quick"})
        yield b"then"

    folders.replace(Path("out"), {"file": meanwhile()})
    assert (tree("out"), list(Path().glob(".out*"))) == ({"file": b"first, then"}, [])
