import csv
import json
import random
import re
import subprocess
import sys
import zipfile
from datetime import date
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import workbench
from tests.worlds import ROOT, THIS, TINY, World, messy, product, write
from workbench import Decision, WorkbenchError, months

LOG = Path("decisions.jsonl")


def tags(measurement, queue):
    return measurement.queue(queue)["tag"].to_list()


def test_decisions_move_rows_with_no_new_query():
    catalog = write("products.csv", TINY["catalog"].read_bytes())
    measurement = workbench.measure(shelf=True, **TINY | {"catalog": catalog})
    catalog.unlink()
    named = measurement.decide(Decision.alias("en:sugr", "en:sugar"))
    assert (tags(named, "unnamed"), "en:sugar" in tags(named, "unscored")) == (["en:aquafaba"], True)
    scored = named.decide(Decision.give_verdict("en:sugar", "ok", "coeliac", source="a leaflet"))
    assert workbench.coverage(scored).buckets["answerable"] == 5
    ignored = scored.decide(Decision.ignore("en:aquafaba"))
    assert workbench.plan(ignored, 1).steps.select("tag", "unlocks").rows() == [("en:oat", 2510)]
    assert_frame_equal(ignored.undo().undo().undo().queue("unnamed"), measurement.queue("unnamed"))
    assert len(LOG.read_text().splitlines()) == 6


def test_a_deferred_row_is_hidden_until_its_date_and_still_a_gap(tiny, monkeypatch):
    deferred = tiny.decide(Decision.defer("en:sugr", date(2999, 1, 1)))
    assert tags(deferred, "unnamed") == ["en:aquafaba"]
    assert workbench.coverage(deferred) == workbench.coverage(tiny)
    monkeypatch.setattr(months, "today", lambda: date(2999, 1, 1))
    assert "en:sugr" in tags(workbench.measure(**TINY), "unnamed")


def test_a_label_of_ignored_words_alone_is_not_answerable():
    measurement = (
        World([product(1000, ["en:see-pack"])], [(THIS, 1000, 2)]).measure().decide(Decision.ignore("en:see-pack"))
    )
    assert measurement.queue("products").rows() == [(1, "1000", 2, "no_ingredients")]


def test_a_preview_shows_the_effect_and_saves_nothing(tiny):
    under_wheat = workbench.preview(tiny, Decision.add("en:sugr", "en:wheat-flour"))
    # The crackers are avoid for coeliac already, and still lack verdicts for lactose.
    assert (under_wheat.completes, under_wheat.verdicts, under_wheat.warnings) == (0, {"coeliac": "avoid"}, ())
    easing = workbench.preview(tiny, Decision.give_verdict("en:wheat", "limit", "coeliac"))
    assert re.search("wheat( flour)?, wheat( flour)? would go from avoid to limit", easing.warnings[0])
    family = workbench.preview(tiny, Decision.give_verdict("en:dairy", "ok", "coeliac"))
    assert (family.warnings, family.eases) == ((), ())
    named = workbench.preview(tiny, Decision.add("en:aquafaba", "en:oat"))
    assert (named.completes, named.advances) == (0, 35)
    for ordinary in (Decision.alias("en:sugr", "en:salt"), Decision.ignore("en:sugr")):
        assert workbench.preview(tiny, ordinary).warnings == ()
    assert "safer" in workbench.preview(tiny, Decision.alias("fr:lait", "en:oat")).warnings[0]
    assert not LOG.exists()


def test_refusals_give_a_reason_and_leave_the_log_alone(tiny):
    built = tiny.decide(Decision.add("en:a", "en:oat")).decide(Decision.add("en:b", "en:a"))
    before = LOG.read_bytes()
    for decision, reason in [
        (Decision.alias("en:sugr", "en:suger"), "unknown id.*Did you mean en:sugar"),
        (Decision.give_verdict("en:sugr", "ok", "coeliac"), "unknown id"),
        (Decision.add("en:a", "en:b"), "cycle"),
        (Decision.add("en:c", "en:c"), "cycle"),
        (Decision.add("en:dairy", "en:butter"), "cycle"),
        (Decision.add("en:salt", "en:oat"), "already in the taxonomy"),
        (Decision.defer("en:sugr", "2020-01-01"), "not in the future"),
    ]:
        with pytest.raises(WorkbenchError, match=reason):
            built.decide(decision)
    with pytest.raises(WorkbenchError, match="build on this one"):
        built.undo(workbench.decisions(**TINY)[0].id)
    assert LOG.read_bytes() == before


def test_undo_takes_back_one_s_own_latest():
    workbench.decide(Decision.ignore("en:sugr"), curator="first", **TINY)
    workbench.decide(Decision.ignore("en:aquafaba"), curator="second", **TINY)
    assert workbench.undo(curator="first", **TINY).tags == ("en:sugr",)
    with pytest.raises(WorkbenchError, match="no decision to undo"):
        workbench.undo(curator="first", **TINY)
    assert list(json.loads(LOG.read_text().splitlines()[0])) == [
        "format",
        "id",
        "at",
        "curator",
        "action",
        "tags",
        "step",
    ]


WRITER = """
import sys, workbench
for number in range(int(sys.argv[2])):
    decision = workbench.Decision.ignore(f"en:{sys.argv[1]}-{number}")
    print(workbench.decide(decision, taxonomy=sys.argv[3]).id, flush=True)
"""


def writer(name, count):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, name, str(count), TINY["taxonomy"]], stdout=subprocess.PIPE, text=True
    )


def test_two_writers_and_a_kill_lose_nothing_acknowledged():
    with writer("killed", 5000) as killed, writer("other", 40) as other:
        acknowledged = [killed.stdout.readline().strip() for _ in range(40)]
        killed.kill()
        acknowledged += other.communicate()[0].split()
    assert len(acknowledged) == 80
    assert set(acknowledged) <= {decision.id for decision in workbench.decisions(**TINY)}


@pytest.mark.parametrize("kept", [1, 30, -4])
def test_a_torn_last_line_is_reported_and_blocks_nothing(kept):
    workbench.decide(Decision.ignore("en:sugr", note="café"), **TINY)
    whole = LOG.read_bytes()
    LOG.write_bytes(whole + whole[:kept])
    assert "line 2: torn" in workbench.measure(**TINY).warnings[0]
    workbench.decide(Decision.ignore("en:aquafaba"), **TINY)
    assert tags(workbench.measure(**TINY), "unnamed") == []
    assert LOG.read_bytes().startswith(whole + whole[:kept])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ('{"format": 5, "id": "x"}\n', "newer workbench"),
        ("month,barcode\n", "not a decision log"),
        ('{"code": "1"}\n', "not a decision log"),
    ],
)
def test_a_log_that_we_cannot_read_is_refused_and_not_written_to(content, reason):
    LOG.write_text(content)
    for call in (lambda: workbench.measure(**TINY), lambda: workbench.decide(Decision.ignore("en:x"), **TINY)):
        with pytest.raises(WorkbenchError, match=reason):
            call()
    assert LOG.read_text() == content


def test_a_log_of_format_1_opens_whole_in_any_line_order():
    stored = (ROOT / "data/fixtures/tiny/decisions-format-1.jsonl").read_text().splitlines()
    for lines in (stored, [*reversed(stored), *stored]):
        LOG.write_text("\n".join(lines))
        measurement = workbench.measure(**TINY)
        assert [each.action for each in workbench.decisions(**TINY)] == ["alias", "add", "verdict", "defer"]
        assert (tags(measurement, "unnamed"), tags(measurement, "unscored"), measurement.warnings) == (
            [],
            ["en:sugar"],
            (),
        )


def test_a_decision_that_a_new_taxonomy_strands_is_reported():
    workbench.decide(Decision.alias("en:sugr", "en:sugar"), **TINY)
    measurement = workbench.measure(catalog=TINY["catalog"], taxonomy=write("new.json", '{"en:oat": {}}'))
    assert "en:sugr" in tags(measurement, "unnamed")
    assert "not applied" in measurement.warnings[0]


@pytest.mark.parametrize("seed", range(10))
def test_an_export_on_top_of_the_originals_gives_the_queues_of_the_log(seed):
    world, dice = messy(seed), random.Random(seed)
    measurement, ids = world.measure(), list(world.taxonomy)
    words = [*tags(measurement, "all"), "=cmd", "xx:e8", "xx:nom-3"]
    for _ in range(14):
        word, key = dice.choice(words), dice.choice(ids)
        decision = dice.choice(
            [
                Decision.alias(word, key, variants=(dice.choice(words),)),
                Decision.add(word, key),
                Decision.ignore(word),
                Decision.give_verdict(
                    key, "ok", dice.choice("ab"), scope=dice.choice(["family", "self"]), source="=1+1\nx"
                ),
            ]
        )
        try:
            measurement = measurement.decide(decision)
        except WorkbenchError:
            continue
        ids += decision.tags[:1] if decision.action == "add" else []
    files = world.files()
    workbench.export("out", **files)
    on_top = {"taxonomy": [files["taxonomy"], "out"], "rules": [files["rules"], "out"]}
    for exported in (world.measure(decisions="empty.jsonl", **on_top), world.measure(**on_top)):
        for condition in (None, "a", "b"):
            for queue in ("unnamed", "unscored", "products"):
                assert_frame_equal(
                    exported.for_condition(condition).queue(queue), measurement.for_condition(condition).queue(queue)
                )
    assert not any(
        cell.startswith("=") for row in csv.reader(Path("out/rules.csv").read_text().splitlines()) for cell in row
    )


def test_an_exported_verdict_replaces_the_original_rule_and_is_summarised():
    workbench.decide(Decision.give_verdict("en:wheat", "limit", "coeliac", source="<b>trial</b>"), curator="c", **TINY)
    workbench.export("out", **TINY)
    exported = workbench.measure(**TINY | {"rules": [TINY["rules"], "out"], "decisions": "empty.jsonl"})
    assert workbench.explain(exported, "en:wheat-flour").relatives["verdict"][0] == "limit"
    assert r"en:wheat: limit for coeliac (family)" in Path("out/summary.md").read_text()
    assert r"\<b\>trial" in Path("out/summary.md").read_text()


def test_an_export_never_overwrites_the_originals():
    own = write("own/rules.csv", TINY["rules"].read_bytes())
    with pytest.raises(WorkbenchError, match="would overwrite"):
        workbench.export("own", **TINY)
    assert own.read_bytes() == TINY["rules"].read_bytes()


def test_saved_queues_keep_text_as_text():
    measurement = World([product(1000, ["=1+1", "@x", "-2"])], [(THIS, "0012345678905", 3)]).measure()
    assert pl.read_csv(workbench.save_queues(measurement, "q.csv"))["tag"].to_list() == ["'-2", "'=1+1", "'@x"]
    assert "'0012345678905" in workbench.save_queues(measurement, "q.csv", "products").read_text()
    with zipfile.ZipFile(workbench.save_queues(measurement, "q.xlsx")) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
        assert b"=1+1" in book.read("xl/sharedStrings.xml")
    with zipfile.ZipFile(workbench.save_queues(measurement, "q.xlsx", "products")) as book:
        assert b"0012345678905" in book.read("xl/sharedStrings.xml")
