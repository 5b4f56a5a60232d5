import json
from datetime import date
from pathlib import Path

import pytest

import workbench
from tests.worlds import bakery, product
from workbench import Decision

DECISIONS = {
    "flour": Decision.give_verdict("en:flour", "ok", "gluten"),
    "flour alone": Decision.give_verdict("en:flour", "ok", "fodmap", scope="self"),
    "alias": Decision.alias("en:mystery", "en:rice-flour"),
    "other alias": Decision.alias("en:riz", "en:rice-flour"),
    "onion": Decision.give_verdict("en:onion", "avoid", "fodmap"),
    "answer": Decision.give_answer("1001", "limit", "fodmap"),
    "twin": Decision.correct_product("01001", add="en:onion"),
    "traces": Decision.give_trace_verdict("avoid", "gluten"),
}


@pytest.fixture
def files():
    """The decisions are dated one a day, from the first of March."""
    world = bakery()
    world.rules.append(("fodmap", "en:salt", "ok", "self"))
    world.products = [product("1001", ["en:mystery"]), product("01001", ["en:salt"], traces_tags=["en:rye"])]
    files = world.files()
    for name, decision in DECISIONS.items():
        workbench.decide(type(decision)(**vars(decision) | {"note": name}), **files)
    log = Path("decisions.jsonl")
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    dated = [line | {"at": f"2026-03-0{day}T23:00:00Z"} for day, line in enumerate(lines, 1)]
    log.write_text("".join(json.dumps(line) + "\n" for line in dated))
    return files


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--ingredient en:rice-flour", ["flour", "alias", "other alias"]),
        ("--ingredient Onion", ["onion", "twin"]),
        ("--product 1001", ["flour", "alias", "answer"]),
        ("--product 01001", ["onion", "twin", "traces"]),
        ("--product 1001 --condition Gluten", ["flour", "alias"]),
        ("--condition fodmap", ["flour alone", "onion", "answer"]),
        ("--since 2026-03-07", ["twin", "traces"]),
        ("--since 2-Mar-2026 --until 2026-03-03", ["flour alone", "alias"]),
    ],
)
def test_the_list_is_narrowed(cli, files, flags, expected):
    found = cli("decide", "list", *flags.split(), format="json", **files).json
    assert [each["note"] for each in found["decisions"]] == expected


def test_a_standing_condition_narrows_nothing_and_a_slip_is_named(cli, files, monkeypatch):
    assert "Did you mean en:onion" in cli("decide", "list", "--ingredient", "onnion", **files).err
    for flags in ("--until 03/04/2026", "--since 2026-03-05 --until 2026-03-01", "--condition glutn", "--product tea"):
        assert cli("decide", "list", *flags.split(), **files).code == 2
    monkeypatch.setenv("WORKBENCH_CONDITION", "gluten")
    assert len(cli("decide", "list", format="json", **files).json["decisions"]) == len(DECISIONS)
    assert [each.note for each in workbench.decisions(until=date(2026, 3, 1), **files)] == ["flour"]
    without_catalog = files | {"catalog": None, "scans": None}
    assert [each.note for each in workbench.decisions(product="1001", **without_catalog)] == ["answer"]
