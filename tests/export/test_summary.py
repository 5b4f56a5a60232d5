import re
from pathlib import Path

import workbench
from tests.answers import pantry
from tests.worlds import THIS, bakery, product, write
from workbench import Decision


def summary(full=True, **settings):
    workbench.export("out", full=full, **settings)
    return Path("out/summary.md").read_text()


def test_it_tells_who_decided_what_and_every_easing():
    files = bakery().files()
    workbench.decide(Decision.ignore("en:mystery"), curator="first", **files)
    earlier = write("earlier.jsonl", Path("decisions.jsonl").read_text())
    workbench.decide(Decision.give_verdict("en:onion", "ok", "gluten"), curator="second", **files)
    said = summary(before_decisions=earlier, **files)
    assert ("1 new decision, by second (1)" in said, "en:mystery" in said) == (True, False)
    assert "en:onion, for gluten: from limit to ok" in said


def test_demand_is_in_whole_percents_with_no_total_and_never_of_fewer_than_ten_products():
    products = [product(1001 + number, ["en:rice"]) for number in range(9)] + [product(2001, ["en:inulin"])]
    scans = [(THIS, each["barcode"], 1013) for each in products] + [(THIS, 9999, 3337)]
    files = pantry.world(products, scans).files()
    workbench.decide(Decision.give_verdict("en:inulin", "ok", "coeliac"), **files)
    demand = summary(**files).partition("## Demand answered")[2].partition("##")[0]
    assert "coeliac: before, too few products to give a share; now, 75% of lookups" in demand
    assert re.findall(r"\d+", demand) == ["75"]


def test_it_is_the_same_whatever_a_curator_is_looking_at():
    files = pantry.world([product(1001, ["en:wheat", "en:mystery"])], [(THIS, 1001, 5)]).files()
    workbench.decide(Decision.give_verdict("en:onion", "ok", "fodmap"), **files)
    assert summary(**files) == summary(condition="coeliac", avoid_settles=True, weight=1, curator="other", **files)


def test_it_lists_each_kind_of_decision_and_what_those_on_products_ease():
    files = pantry.world([product(1001, ["en:rice", "en:wheat"]), product(1002, ["en:mystery"])]).files()
    with files["rules"].open("a") as rules:
        rules.write("fodmap,pizza,avoid,family\nfodmap,lasagne,avoid,family\n")
    for decision in (
        Decision.split("en:salt-and-rice", "en:salt", "en:rice"),
        Decision.give_trace_verdict("ok", "fodmap"),
        Decision.correct_product("1001", remove=["en:wheat"]),
        Decision.give_answer("1002", "ok", "lactose", source="the <b>label</b>"),
        Decision.set_aside("pizza", "fodmap"),
    ):
        workbench.decide(decision, **files)
    expected = [
        "- en:salt-and-rice: split into en:salt and en:rice",
        "## Trace verdicts\n\n- traces: ok for fodmap",
        "## Corrected products\n\n- product 1001: does not contain en:wheat",
        "## Answers for one product\n\n- product 1002: ok for lactose",
        "source: the \\<b\\>label",
        "## Rules set aside",
        "lacks their ingredient\n\n- lasagne: avoid for fodmap\n",
        "Not in taxonomy.json or rules.csv: 4 decisions",
    ]
    assert [each for each in expected if each not in summary(full=False, **files)] == []
    expected += [
        "- traces, for fodmap: from limit to ok",
        "pizza, for fodmap: from avoid to set aside",
        "- product 1001, for coeliac: from avoid to ok",
        "- product 1002, for lactose: from unknown to ok",
    ]
    expected.remove("lacks their ingredient\n\n- lasagne: avoid for fodmap\n")
    expected.remove("Not in taxonomy.json or rules.csv: 4 decisions")
    workbench.decide(Decision.set_aside("lasagne", "fodmap"), **files)
    said = summary(**files)
    assert [each for each in expected if each not in said] == []
    assert "nothing is known of the decisions on 2 products" in summary(
        taxonomy=files["taxonomy"], rules=files["rules"]
    )


def test_a_name_that_accounts_for_an_allergen_is_not_called_harmless():
    products = [product(4471001, ["en:xyzzy"], allergens_tags=["en:milk"])]
    files = pantry.world(products, [(THIS, 4471001, 5)]).files()
    workbench.decide(Decision.alias("en:xyzzy", "en:butter"), **files)
    said = summary(**files)
    assert "for lactose: 1 looked-up product came to look safer" in said
    assert ("nothing looks safer" in said, "4471001" in said) == (False, False)
