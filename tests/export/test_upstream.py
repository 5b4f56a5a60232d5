"""Open Food Facts' source files: read as their build reads them, and patched as their linter wants."""

import random
import re
import subprocess
from pathlib import Path

import pytest

import workbench
from tests import servers
from tests.worlds import write
from workbench import Decision
from workbench.export.patching import EditedFile
from workbench.knowledge import taxonomy_files
from workbench.knowledge.treatments import BROUGHT

ADDITIVES = "en: E415, xanthan gum\nxx: E415\nvegan:en: yes\n"
INGREDIENTS = """# A comment
synonyms:en: fiber, fibre

en: gum

< en: gum
en: Xanthan gum, xanthan
fr: gomme xanthane

en: oat fiber
nl: havervezel

< en: oat fibre
en: fine oat fiber

en: salt, table salt
de: Salz
it: sale"""


def source(newline="\n"):
    write("source/ingredients.txt", INGREDIENTS.replace("\n", newline))
    write("source/additives.txt", ADDITIVES.replace("\n", newline))
    return {"taxonomy": "source", "rules": write("rules.csv", "condition,ingredient,verdict\nc,xanthan,limit\n")}


def apply_patch(content, folder, program="patch"):
    command = {"patch": ["-p1", "--binary", "--fuzz=0"], "git": ["apply", "--whitespace=nowarn"]}[program]
    subprocess.run([servers.find(program), *command], input=content, cwd=folder, check=True)


@pytest.mark.parametrize("paths", [["source"], ["source/ingredients.txt", "source/additives.txt"]])
def test_source_files_are_merged_as_open_food_facts_builds_them(paths):
    source()
    found = taxonomy_files.load(paths)
    assert {found.identify(tag) for tag in ("en:xanthan-gum", "fr:gomme-xanthane", "de:e415")} == {"en:e415"}
    assert [found.entries[key].parents for key in ("en:e415", "en:fine-oat-fiber")] == [("en:gum",), ("en:oat-fiber",)]
    assert found.problems == ()


def test_entries_merge_on_any_name_of_the_first_line_and_on_no_other_line():
    entries = "en: E440a, pectin", "< en: E440a\nen: E440, pectins, pectin", "en: jelly\nfr: gel", "en: gel\nfr: gel"
    files = {"taxonomy": write("additives.txt", "\n\n".join(entries))}
    files["rules"] = write("rules.csv", "condition,ingredient,verdict\nc,E440,avoid\n")
    files["catalog"] = write("products.csv", "barcode,ingredients_tags\n1001,en:e440a\n")
    assert workbench.product("1001", **files)[0].answers == {"c": "avoid"}
    found = taxonomy_files.load([files["taxonomy"]])
    assert list(found.entries) == ["en:e440a", "en:jelly", "en:gel", *BROUGHT]
    assert [problem.kind for problem in found.problems] == ["name collision"]


def test_only_check_and_lint_tell_of_the_taxonomy_s_problems(cli):
    entries = [f"< en: lost {number}\nen: thing {number}\nfr: chose" for number in range(9)]
    taxonomy = write("ingredients.txt", "\n\n".join(entries))
    assert cli("verdicts", taxonomy=taxonomy).err == ""
    [check] = [each for each in workbench.check(taxonomy=taxonomy) if each.name == "taxonomy"]
    assert (check.result, "unknown parent (9); name collision (1)" in check.detail) == ("warn", True)
    assert workbench.lint(taxonomy=taxonomy).height == 10


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_patch_applies_names_the_same_tags_and_leaves_the_rest_alone(newline):
    files = source(newline)
    for decision in (
        Decision.alias("fr:xanthane", "en:e415"),
        Decision.alias("es:sal", "en:salt", variants=("es:sal-fina", "it:sale-fino", "pl:sól")),
        Decision.alias("en:slat", "en:salt", local=True),
        Decision.alias("en:table-salt", "en:gum"),
        Decision.add("en:smoked-salt", "en:salt", variants=("fr:sel-fume",)),
        Decision.add("en:oak-smoked-salt", "en:smoked-salt", "en:e415"),
    ):
        workbench.decide(decision, **files)
    logged = workbench.measure(catalog=write("c.csv", "barcode,ingredients_tags\n"), **files).knowledge.taxonomy
    workbench.export("out", full=True, **files)
    patch = Path("out/taxonomy.patch").read_bytes()
    apply_patch(patch, "source")

    patched = taxonomy_files.load(["source"])
    kept_out = {"en:slat": None, "en:table-salt": "en:salt"}
    assert {tag: patched.identify(tag) for tag in logged.decided} == dict(logged.decided) | kept_out
    assert (patched.entries["en:oak-smoked-salt"].parents, patched.problems) == (("en:e415", "en:smoked-salt"), ())
    assert re.findall(r"(?m)^-(?!--)(.*?)\r?$", patch.decode()) == ["fr: gomme xanthane", "it: sale"]
    assert Path("source/ingredients.txt").read_bytes().count(b"\r\n") in (
        0,
        Path("source/ingredients.txt").read_bytes().count(b"\n"),
    )
    assert "en:slat: it is local" in Path("out/summary.md").read_text()
    workbench.export("out", full=True, **files)
    assert Path("out/taxonomy.patch").read_bytes() == b""


def test_what_is_local_or_split_stays_out_of_the_patch_with_all_that_rests_on_it():
    files = source()
    for decision in (
        Decision.add("en:sallt", "en:salt", variants=("fr:sell",), local=True),
        Decision.add("en:pink-sallt", "en:sallt"),
        Decision.alias("en:saallt", "en:sallt"),
        Decision.split("en:salt-and-gum", "en:salt", "en:gum"),
    ):
        workbench.decide(decision, **files)
    workbench.export("out", full=True, **files)
    assert Path("out/taxonomy.patch").read_bytes() == b""
    left_out = Path("out/summary.md").read_text().partition("## Not in taxonomy.patch")[2]
    assert re.findall(r"(?m)^- (\S+): (\w+ \w+ \w+|its)", left_out) == [
        ("en:pink-sallt", "its"),
        ("en:saallt", "its"),
        ("en:sallt", "it is local"),
        ("en:salt-and-gum", "it is split"),
        ("fr:sell", "it is local"),
    ]


def test_the_patch_keeps_their_linter_s_order():
    files = {
        "taxonomy": write(
            "ingredients.txt", "en: salt\nxx: nacl\n# Dutch\nnl: zout\n\nfr: Sucre\nde: Zucker\n\nen: Tea\n"
        )
    }
    for decision in (
        Decision.alias("pl:sol", "en:salt", variants=("de:salz", "fr:sel", "fr:sels")),
        Decision.alias("en:sugar", "fr:sucre", variants=("ca:sucres",)),
        Decision.add("it:misto", "fr:sucre", "en:salt", "en:tea", variants=("de:mix", "en:blend")),
    ):
        workbench.decide(decision, **files)
    workbench.export("out", full=True, **files)
    apply_patch(Path("out/taxonomy.patch").read_bytes(), ".")
    assert [entry.splitlines() for entry in Path("ingredients.txt").read_text().split("\n\n")] == [
        ["en: salt", "xx: nacl", "de: salz", "fr: sel, sels", "# Dutch", "nl: zout", "pl: sol"],
        ["fr: Sucre", "en: sugar", "ca: sucres", "de: Zucker"],
        ["en: Tea"],
        ["< en: Tea", "< en: salt", "< fr: Sucre", "it: misto", "en: blend", "de: mix"],
    ]


@pytest.mark.parametrize("program", ["patch", "git"])
@pytest.mark.parametrize("given", ["server", "server/taxonomies"])
def test_a_checkout_is_taken_as_it_is_and_the_patch_applies_there(given, program):
    write("server/taxonomies/food/ingredients.txt", INGREDIENTS)
    write("server/taxonomies/additives.txt", ADDITIVES)
    for other in ("countries.txt", "food/categories.txt", "beauty/ingredients.txt", "additives.properties.txt"):
        write(f"server/taxonomies/{other}", "en: Something else\n")
    write("server/package.json", '{"name": "server"}')
    subprocess.run([servers.find("git"), "init", "-q", "server"], check=True)
    assert list(taxonomy_files.load([given]).entries) == list(taxonomy_files.load([source()["taxonomy"]]).entries)

    workbench.decide(Decision.alias("en:xantham", "en:e415"), taxonomy=given)
    workbench.decide(Decision.add("en:rock-salt", "en:salt"), taxonomy=given)
    workbench.export("out", full=True, taxonomy=given)
    apply_patch(Path("out/taxonomy.patch").read_bytes(), given, program)
    patched = taxonomy_files.load([given])
    assert (patched.identify("en:xantham"), patched.entries["en:rock-salt"].parents) == ("en:e415", ("en:salt",))


@pytest.mark.parametrize("seed", range(40))
def test_any_additions_give_a_diff_that_makes_just_those(seed):
    chance = random.Random(seed)
    lines = [f"line {number}" for number in range(1, chance.randint(2, 40))]
    path = write("file.txt", "\n".join(lines) + chance.choice(["", "\n"]))
    file, expected = EditedFile(path, "utf-8"), []
    for number, line in enumerate(lines, 1):
        expected.append(line)
        if chance.random() < 0.1:
            file.extend_line(number, ["more"])
            expected[-1] += ", more"
        if chance.random() < 0.1:
            file.insert_after(number, "new")
            expected.append("new")
    if expected == lines or chance.random() < 0.3:
        file.append_paragraph(["last"])
        expected += ["", "last"]
    apply_patch(file.diff("file.txt").encode(), ".", chance.choice(["patch", "git"]))
    assert path.read_text().splitlines() == expected
