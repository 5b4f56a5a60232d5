"""Verdicts that depend on a product's claims and categories, in the rule book and through the log."""

import random
from itertools import combinations

import pytest

import workbench
from tests.answers import pantry
from tests.worlds import write
from workbench import Decision, UsageError, WorkbenchError
from workbench.knowledge import easing, state
from workbench.knowledge.caution import VERDICTS
from workbench.knowledge.when import when_tag
from workbench.log import loading
from workbench.settings import resolve

FREE, CHEESES, RAW = WHENS = ["en:no-lactose", "en:cheeses", "en:raw"]
EVERY_SET_OF_TAGS = [tags for size in range(4) for tags in combinations(WHENS, size)]
DAIRY = ["en:dairy", "en:milk", "en:milk-powder", "en:butter", "en:cream", "en:milk-flavouring", "en:wheat"]


def files(*rules, plain=pantry.RULES):
    """Each further rule is an ingredient, a verdict, a scope and a `when`, for lactose."""
    lines = [",".join(rule) for rule in (*plain, *(("lactose", *rule) for rule in rules))]
    table = write("own-rules.csv", "\n".join(["condition,ingredient,verdict,scope,when", *lines]))
    return {"taxonomy": pantry.world().files()["taxonomy"], "rules": table}


def known(*rules, **more):
    return state.load(resolve(**files(*rules, **more)))


def lactose(knowledge, *tags):
    return {key: knowledge.on(tags).rule_book.verdict(key, "lactose") for key in pantry.TAXONOMY}


def some_rules(dice, count, whens=WHENS):
    scopes = ["family", "family", "self"]
    return [(dice.choice(DAIRY), dice.choice(VERDICTS), dice.choice(scopes), dice.choice(whens)) for _ in range(count)]


def test_it_replaces_the_plain_verdict_only_on_products_with_the_tag():
    knowledge = known(("en:milk", "ok", "family", FREE))
    assert lactose(knowledge) == lactose(knowledge, "en:organic") == lactose(known())
    assert lactose(knowledge, "en:organic", FREE) == lactose(known()) | {"en:milk": "ok", "en:milk-powder": "ok"}
    assert lactose(knowledge, "en:lactose-free") == lactose(knowledge, FREE), "the claim's older spelling"


def test_a_member_with_a_rule_of_its_own_keeps_it():
    knowledge = known(("en:dairy", "ok", "family", FREE), ("en:cream", "limit", "self", ""))
    assert [lactose(knowledge, FREE)[key] for key in ("en:dairy", "en:milk", "en:cream")] == ["ok", "ok", "limit"]


def test_where_several_fit_the_most_cautious_wins():
    knowledge = known(
        ("en:milk", "ok", "family", FREE), ("en:milk", "limit", "self", CHEESES), ("en:dairy", "avoid", "family", RAW)
    )
    assert lactose(knowledge, FREE, CHEESES)["en:milk"] == "limit"
    assert lactose(knowledge, FREE, CHEESES)["en:milk-powder"] is None, "it is a suspect while milk is limit"
    assert lactose(knowledge, FREE, RAW)["en:milk"] == "avoid"


@pytest.mark.parametrize("seed", range(12))
def test_one_tag_gives_what_its_rules_would_give_as_plain_ones(seed):
    """Family rules only, since a `self` rule leaves the members with the plain rule on that same ingredient."""
    dice = random.Random(seed)
    own = [(key, dice.choice(VERDICTS), "family") for key in dice.sample(DAIRY, 3)]
    knowledge = known(*((*rule, FREE) for rule in own), *some_rules(dice, 3, [RAW]))
    if seed % 2:
        lactose(knowledge)  # The book for the tag then starts from what the plain one has worked out.
    replaced = {("lactose", key) for key, *_ in own}
    kept = [rule for rule in pantry.RULES if rule[:2] not in replaced]
    assert lactose(knowledge, FREE) == lactose(known(*own, plain=kept))
    for tags in EVERY_SET_OF_TAGS:
        book = knowledge.on(tags).rule_book
        assert all(book.ruling(key, "lactose") == book.verdicts(key).get("lactose") for key in pantry.TAXONOMY)


@pytest.mark.parametrize("seed", range(25))
def test_whatever_falls_on_any_product_is_an_easing(seed):
    dice = random.Random(seed)
    rules = some_rules(dice, 6, [*WHENS, ""])
    one, other = known(*rules), known(*rules[1:])
    for before, after in ((one, other), (other, one)):
        fallen = {
            key
            for tags in EVERY_SET_OF_TAGS
            for key, was in lactose(before, *tags).items()
            if easing.falls(was, lactose(after, *tags)[key])
        }
        found = [each for each in easing.easings(before, after) if each.before]
        assert {each.subject for each in found if each.subject in pantry.TAXONOMY} == fallen


def test_a_rule_that_held_another_tag_s_ok_off_eases_by_going():
    lowering = ("en:milk", "ok", "self", FREE)
    [found] = easing.easings(known(lowering, ("en:milk", "avoid", "self", RAW)), known(lowering))
    assert (found.subject, found.before, found.after, found.when) == ("en:milk", "avoid", "ok", f"{RAW} and {FREE}")


@pytest.mark.parametrize("seed", range(10))
def test_an_export_gives_what_the_log_gives(seed):
    dice = random.Random(seed)
    settings = files(*some_rules(dice, 2)) | {"decisions": "log.jsonl"}
    followed = loading.load(resolve(**settings))
    for key, verdict, scope, when in some_rules(dice, 7, [*WHENS, ""]):
        below = {"en:dairy": ["en:milk", "en:cream"], "en:milk": ["en:milk-powder"]}.get(key, [])
        excepted = below[: dice.randrange(2)] if scope == "family" else []
        decision = Decision.give_verdict(key, verdict, "lactose", scope=scope, when=when, excepted=excepted)
        workbench.decide(decision, **settings)
        # This takes in only the new line, and keeps what has been worked out.
        followed = followed.caught_up()
        lactose(followed.knowledge), lactose(followed.knowledge, FREE)
    workbench.export("out", **settings)
    by_log = loading.load(resolve(**settings)).knowledge
    taxonomy = [settings["taxonomy"], "out/taxonomy.json"]
    by_files = state.load(resolve(taxonomy=taxonomy, rules=[settings["rules"], "out/rules.csv"]))
    for tags in EVERY_SET_OF_TAGS:
        assert lactose(by_files, *tags) == lactose(by_log, *tags) == lactose(followed.knowledge, *tags), tags


def test_a_plain_rule_that_has_grown_more_cautious_since_is_a_conflict():
    mild = files(("en:milk", "limit", "family", "")) | {"decisions": "log.jsonl"}
    workbench.decide(Decision.give_verdict("en:milk", "ok", "lactose", when=FREE), **mild)
    workbench.export("out", **mild)
    assert lactose(loading.load(resolve(**mild)).knowledge, FREE)["en:milk"] == "ok"
    strict = mild | files(("en:milk", "avoid", "family", ""))
    exported = {"taxonomy": strict["taxonomy"], "rules": [strict["rules"], "out/rules.csv"]}
    for settings in (strict, exported):
        assert lactose(loading.load(resolve(**settings)).knowledge, FREE)["en:milk"] == "avoid"
        [conflicts] = [each for each in workbench.check(**settings) if each.name == "conflicts"]
        assert (conflicts.result, FREE in conflicts.detail) == ("fail", True)


def test_when_is_one_tag_however_it_is_typed():
    assert when_tag(" EN:No Lactose ") == FREE
    for spelled in ("raw", "en:", "en:raw, en:cheeses", "en:raw en:cheeses"):
        with pytest.raises(UsageError, match="Expected one claim or category"):
            when_tag(spelled)
    with pytest.raises(WorkbenchError, match=r"rules.csv, line \d+: The when is 'if raw'"):
        known(("en:milk", "avoid", "family", "if raw"))
