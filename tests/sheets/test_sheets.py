import csv
import os
import re
import zipfile
from pathlib import Path

import polars as pl
import pytest

import workbench
from tests.worlds import add_rules, bakery, product, results, verdict_of, write
from workbench import Decision, WorkbenchError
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
    rows += "en:dried-rye,add,en:salt,\nen:y,alias,en:dried-rye,"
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
    assert (word.get("score"), word["action"], word["label"]) == (None, "", "de:«roggenschrot», en:salt")
    assert ("en:rye" in word["suggestions"], "Suspect for gluten" in word["warnings"]) == (True, True)
    assert "barley malt flavouring" in family["warnings"]
    with zipfile.ZipFile(workbench.sheet(measurement, "s.xlsx")) as book:
        page = book.read("xl/worksheets/sheet1.xml").decode()
    assert ('"alias,add,split,ignore,filler,verdict,defer"' in page, "<f>" in page) == (True, False)
    assert counts(workbench.apply("s.xlsx", measurement)) == (0, 0, len(rows))

    filled = [family | {"action": "verdict", "verdict": "ok"}, rows["'=cmd"] | {"action": "ignore"}]
    write("s.xlsx", workbooks.build({"gaps": pl.DataFrame(filled)}))
    with pytest.raises(WorkbenchError, match="would be lost"):
        workbench.sheet(measurement, "s.xlsx")
    found = workbench.apply("s.xlsx", measurement)
    assert (found.decisions[1].tags, found.effect.eases) == (("=cmd",), ())
    assert [each.ingredient for each in found.effect.members if each.after is None] == ["en:barley-malt-flavouring"]
    assert counts(workbench.apply("s.xlsx", measurement)) == (0, 0, 2)


def filled_in(path, by_tag):
    rows = [row | by_tag.get(row["tag"], {}) for row in csv.DictReader(path.read_text("utf-8-sig").splitlines(True))]
    pl.DataFrame(rows).write_csv(path)
    return rows


@pytest.mark.parametrize("with_seen", [True, False])
def test_rows_that_a_colleague_has_decided_or_deferred_since_are_named(files, with_seen):
    sheet = workbench.sheet(workbench.measure(condition="gluten", **files), "s.csv")
    ignore, ok = {"action": "ignore"}, {"action": "verdict", "verdict": "ok"}
    rows = filled_in(sheet, {"en:mystery": ignore, "de:roggenschrot": ignore, "en:rice-flour": ok, "en:flavouring": ok})
    if not with_seen:
        pl.DataFrame(rows).drop("seen").write_csv(sheet)
    theirs = [
        Decision.alias("en:mystery", "en:rye"),
        Decision.defer("de:roggenschrot", "2999-01-01"),
        Decision.give_verdict("en:rice-flour", "avoid", "gluten"),
    ]
    workbench.decide(theirs, curator="colleague", **files)
    before = LOG.read_bytes()
    sheet.touch()
    with pytest.raises(WorkbenchError) as refusal:
        workbench.apply(sheet, curator="me", **files)
    assert sorted(re.findall(r"Line \d+ \((\S+)\): .*colleague", str(refusal.value))) == [
        "de:roggenschrot",
        "en:mystery",
        "en:rice-flour",
    ]
    assert LOG.read_bytes() == before
    assert workbench.apply(sheet, curator="colleague", **files).saved == 4


def test_a_sheet_made_by_hand_replaces_only_what_is_older_than_it_and_says_so(files):
    workbench.decide(Decision.alias("en:mystery", "en:onion"), curator="colleague", **files)
    sheet = write("s.csv", "tag,action,target\nen:mystery,alias,en:rye\n")
    os.utime(sheet, (0, 10**9))
    with pytest.raises(WorkbenchError, match="colleague decided"):
        workbench.apply(sheet, **files)
    os.utime(sheet, (0, 10**10))
    assert "colleague decided" in workbench.apply(sheet, **files).effect.warnings[0]


@pytest.mark.parametrize(
    ("action", "column", "cell"),
    [
        ("ignore", "verdict", "avoid"),
        ("ignore", "target", "en:rye"),
        ("ignore", "condition", "gluten"),
        ("ignore", "gluten", "avoid"),
        ("defer", "verdict", "avoid"),
        ("alias", "traces", "yes"),
        ("verdict", "until", "2999-01-01"),
    ],
)
def test_a_cell_that_its_action_cannot_use_is_a_bad_row(files, action, column, cell):
    with pytest.raises(WorkbenchError, match=f"'{action}' cannot use the .*'{cell}'"):
        workbench.apply(write("s.csv", f"tag,action,{column}\nen:salt,{action},{cell}\n"), **files)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("", ("en:rye-flour",)), ("rice flour", ("en:rice-flour", "en:rye-flour")), ("None", ())],
)
def test_a_family_limit_leaves_suspects_out_unless_its_row_says_none(files, cell, expected):
    sheet = write("s.csv", f"tag,action,verdict,except\nen:flour,verdict,limit,{cell}\n")
    assert workbench.apply(sheet, condition="gluten", **files).decisions[0].excepted == expected


@pytest.mark.parametrize(
    "header", ["gluten,low fodmap", "Verdict: Gluten,verdict for Low FODMAP", "gluten,verdict: low_fodmap"]
)
def test_one_row_gives_a_verdict_for_each_condition(files, header):
    add_rules(files, "low fodmap,en:onion,avoid,self")
    sheet = write("s.csv", f"tag,action,{header},portion: low fodmap\nen:buckwheat,verdict,ok,limit,a cup\n")
    found = workbench.apply(sheet, **files)
    assert counts(found) == (1, 0, 0)
    assert [(each.condition, each.verdict, each.portion) for each in found.decisions] == [
        ("gluten", "ok", ""),
        ("low fodmap", "limit", "a cup"),
    ]
    written = workbench.sheet(workbench.measure(**files), "new.csv").read_text("utf-8-sig")
    assert "verdict: gluten,verdict: low fodmap" in written


def test_a_misspelt_condition_s_column_is_not_passed_over(files):
    with pytest.raises(WorkbenchError, match="'fodmop' holds verdicts"):
        workbench.apply(write("s.csv", "tag,action,gluten,fodmop\nen:buckwheat,verdict,ok,avoid\n"), **files)


def test_a_row_splits_a_word_or_adds_it_for_the_app_alone(files):
    rows = "en:a,split,salt + onion,,\nen:b,split,rye,yes,\nen:c,add,onion,,Yes\n"
    found = workbench.apply(write("s.csv", f"tag,action,target,traces,local\n{rows}"), **files)
    assert list(map(str, found.decisions)) == [
        "en:a: split into en:salt and en:onion",
        "en:b: may contain en:rye",
        "en:c: a new ingredient under en:onion (local)",
    ]


def test_many_suspects_are_cleared_in_one_sheet(files, cli):
    workbench.decide([Decision.give_verdict(key, "ok", "gluten") for key in ("en:flour", "en:flavouring")], **files)
    assert cli("sheet", queue="suspects", out="s.csv", **files).code == 0
    cleared = {"en:rye-flour": "avoid", "en:barley-malt-flavouring": "ok"}
    rows = filled_in(Path("s.csv"), {key: {"action": "verdict", "verdict": value} for key, value in cleared.items()})
    assert [row["tag"] for row in rows] == ["en:barley-malt-flavouring", "en:rye-flour"]
    assert (workbench.apply("s.csv", **files).saved, results(files)["suspects"]) == (2, "pass")


def test_a_rule_list_comes_in_unedited(cli):
    files = {name: path for name, path in bakery().files().items() if name in ("taxonomy", "rules")}
    add_rules(
        files,
        "gluten,Brand X,ok,",
        'gluten,"Onion, raw",limit,',
        "gluten,Kasha,avoid,",
        "gluten,Pizza,avoid,",
        "b,Pizza,limit,",
    )
    assert cli("sheet", queue="rules", out="s.csv", **files).code == 0
    work = {
        "en:kasha": {"action": "alias", "target": "buckwheat"},
        "en:pizza": {"action": "aside"},
        "en:onion-raw": {"action": "add", "target": "en:onion"},
        "en:brand-x": {"action": "ignore"},
    }
    rows = filled_in(Path("s.csv"), work)
    assert ([row["tag"] for row in rows], "add en:onion" in rows[2]["suggestions"]) == (list(work), True)
    found = workbench.apply("s.csv", curator="first", reviewers=["first", "second"], **files)
    assert [(each.subject, each.before) for each in found.effect.eases] == [
        ("en:pizza", "avoid"),
        ("en:pizza", "limit"),
    ]
    assert (counts(found), results(files)["rules"]) == ((3, 1, 0), "fail")
    workbench.approve(found.decisions[0].batch, curator="second", **files)
    assert (results(files)["rules"], verdict_of("en:buckwheat", files)) == ("pass", "avoid")
    assert counts(workbench.apply("s.csv", **files)) == (0, 0, 4)

    # The word itself is still a gap, and a rule that grows more cautious is no longer set aside.
    assert not any(each.action == "ignore" for each in workbench.decisions(**files))
    add_rules(files, "gluten,brand x,avoid,")
    assert results(files)["rules"] == "fail"
    assert cli("decide", "aside", "Brand X", format="json", **files).json["eases"][0]["before"] == "avoid"
    assert results(files)["rules"] == "pass"


def test_a_covering_row_that_waits_for_review_is_harmless_twice(files):
    add_rules(files, "gluten,en:rice-flour,ok,self")
    sheet = write("s.csv", "tag,action,verdict,condition,cover\nen:flour,verdict,avoid,gluten,yes\n")
    team = files | {"reviewers": ["first", "second"], "review": "all"}
    assert [each.ingredient for each in workbench.apply(sheet, **team).decisions] == ["en:flour", "en:rice-flour"]
    assert counts(workbench.apply(sheet, **team)) == (0, 0, 1)


def test_a_sheet_has_only_the_columns_that_its_rows_can_use():
    def columns(queue):
        path = workbench.sheet(workbench.measure(), f"{queue}.csv", queue, limit=5)
        return set(path.read_text("utf-8-sig").splitlines()[0].split(","))

    for_words, for_verdicts = {"target", "traces", "local"}, {"verdict", "condition", "reason", "portion", "scope"}
    assert (columns("unnamed") >= for_words, columns("unnamed") & for_verdicts) == (True, set())
    assert (columns("unscored") >= for_verdicts, columns("unscored") & {*for_words, "reading"}) == (True, set())
