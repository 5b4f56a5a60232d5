import csv
import re
import zipfile
from pathlib import Path

import polars as pl
import pytest

import workbench
from tests.worlds import bakery, product, write
from workbench import WorkbenchError
from workbench.files import workbooks

LOG = Path("decisions.jsonl")
CLEAN = """tag,action,target,verdict,condition,scope,until,note
de:roggenschrot,add,en:rye,,,,,=1+1
de:roggenschrot,verdict,,limit,gluten,self,,
en:mystery,defer,,,,,2999-03-25,
en:thing,defer,,,,,2999-03-04,
en:rice-flour,,,,,,,
en:sel,alias,en:salt,,,,,
en:salt,verdict,,ok,gluten,self,,
"""
SAID = [
    "de:roggenschrot: a new ingredient under en:rye",
    "de:roggenschrot: limit for gluten (self)",
    "en:mystery: deferred until 2999-03-25",
    "en:thing: deferred until 2999-03-04",
    "en:sel: another name for en:salt",
]


@pytest.fixture
def files():
    return bakery().files()


def counts(found):
    return found.saved, found.proposed, found.skipped


def dated(first, second):
    return lambda text: text.replace("2999-03-25", first).replace("2999-03-04", second)


def rearranged(text):
    return "\n".join(",".join(["x", *reversed(line.split(","))]) for line in text.splitlines())


@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: "\ufeffWeek 52;;\r\n\r\n" + text.replace(",", ";").replace("\n", "\r\n;;;\r\n"),
        lambda text: text.replace(",", "\t"),
        str.upper,
        lambda text: text.replace("en:rye", "Rye").replace("alias", " Alias "),
        rearranged,
        dated("25/03/2999", "04/03/2999"),
        dated("3/25/2999", "3/4/2999"),
        dated("2999-03-25 00:00:00", "04.03.2999"),
        dated("25-Mar-2999", '"Monday, March 4, 2999"'),
    ],
)
def test_a_sheet_as_people_save_it_is_one_batch_harmless_twice_and_undone_at_once(files, saved):
    sheet = write("sheet.csv", saved(CLEAN))
    assert (counts(workbench.apply(sheet, dry_run=True, **files)), LOG.exists()) == ((5, 0, 2), False)
    assert counts(workbench.apply(sheet, **files)) == (5, 0, 2)
    assert [str(each) for each in workbench.decisions(**files)] == SAID
    before = LOG.read_bytes()
    assert (counts(workbench.apply(sheet, **files)), LOG.read_bytes()) == ((0, 0, 7), before)
    workbench.undo(**files)
    assert workbench.decisions(**files) == []


def test_every_bad_row_is_named_and_nothing_is_saved(files, cli):
    rows = [
        ("en:a,alias,en:salt,,", None),
        ("en:b,alias,en:slat,,", "Did you mean en:salt"),
        ("en:c,rename,,,", "the action is"),
        ("en:salt,verdict,,fine,", "ok, limit or avoid"),
        ("en:d,defer,,,03/04/2999", "ambiguous"),
        ("en:a,ignore,,,", "line 2 decides"),
        ("en:e,add,,,", "needs a parent"),
        ("en:f,add,en:salt,ok,", "a row of its own"),
        ("sea salt,ignore,,,", "not a tag"),
        ("en:g,ignore,,,,too,many", "fields"),
    ]
    sheet = write("sheet.csv", "\n".join(["tag,action,target,verdict,until", *(row for row, _ in rows)]))
    done = cli("decide", "apply", sheet, condition="gluten", **files)
    for line, (_, why) in enumerate(rows, 2):
        assert bool(re.search(rf"(?im)line {line}(?: \(|: ).*{why or ''}", done.err)) == bool(why)
    assert (done.code, LOG.exists()) == (1, False)


def test_under_review_the_rows_that_ease_and_those_that_build_on_them_wait(files):
    rows = "de:roggenschrot,add,en:salt,\nde:roggen-x,ignore,,\nen:sel,alias,en:salt,\n"
    rows += "en:rye-x,add,en:buckwheat,\nen:y,alias,en:rye-x,"
    sheet = write("sheet.csv", f"tag,action,target,verdict\nen:buckwheat,verdict,,ok\n{rows}")
    team = files | {"reviewers": ["first", "second"], "condition": "gluten"}
    found = workbench.apply(sheet, curator="first", **team)
    assert [each.status == "proposed" for each in found.decisions] == [False, False, True, False, True, True]
    assert counts(workbench.apply(sheet, curator="first", **team)) == (0, 0, 6)
    assert len(workbench.approve(found.decisions[0].batch, curator="second", **team)) == 3


def test_a_batch_that_was_cut_short_counts_for_nothing(files):
    workbench.apply(write("sheet.csv", CLEAN), **files)
    LOG.write_text("".join(LOG.read_text().splitlines(keepends=True)[:3]))
    assert "de:roggenschrot" in workbench.measure(**files).queue("unnamed")["tag"]
    assert [each.name for each in workbench.check(**files) if each.result == "fail"] == ["log"]
    assert counts(workbench.apply("sheet.csv", **files)) == (5, 0, 2)


def test_a_written_sheet_has_what_is_needed_to_judge_and_comes_back():
    world = bakery()
    world.products.append(product(2000, ["=cmd"], 10**6))
    measurement = world.measure(condition="gluten")
    rows = {
        row["tag"]: row
        for row in csv.DictReader(workbench.sheet(measurement, "s.csv").read_text("utf-8-sig").splitlines(True))
    }
    word, family = rows["de:roggenschrot"], rows["en:flavouring"]
    assert (word["score"], word["action"], word["label"]) == ("25610", "", "de:«roggenschrot», en:salt")
    assert ("en:rye" in word["suggestions"], "Suspect for gluten" in word["warnings"]) == (True, True)
    assert "barley malt flavouring" in family["warnings"]
    with zipfile.ZipFile(workbench.sheet(measurement, "s.xlsx")) as book:
        page = book.read("xl/worksheets/sheet1.xml").decode()
    assert ('"alias,add,split,ignore,defer,verdict"' in page, "<f>" in page) == (True, False)
    assert counts(workbench.apply("s.xlsx", measurement)) == (0, 0, len(rows))

    filled = [family | {"action": "verdict", "verdict": "ok"}, rows["'=cmd"] | {"action": "ignore"}]
    write("s.xlsx", workbooks.build({"gaps": pl.DataFrame(filled)}))
    with pytest.raises(WorkbenchError, match="would be lost"):
        workbench.sheet(measurement, "s.xlsx")
    found = workbench.apply("s.xlsx", measurement)
    assert (found.decisions[0].excepted, found.decisions[1].tags, found.effect.eases) == (
        ("en:barley-malt-flavouring",),
        ("=cmd",),
        (),
    )
    assert counts(workbench.apply("s.xlsx", measurement)) == (0, 0, 2)
