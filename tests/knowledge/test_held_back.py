"""Suspects never inherit `ok`, whichever way the `ok` and the `avoid` come."""

import gc
import random

import pytest

import workbench
from tests.knowledge.test_suspects import entries
from tests.worlds import World, product, write
from workbench import Decision
from workbench.knowledge import easing, taxonomy_cache
from workbench.knowledge.grounds import Grounds
from workbench.log.ledger import Ledger

SALTS = entries("""
    garlic < bulb
    onion < bulb
    sea-salt < salt < seasoning
    garlic-salt < salt
    aioli-sprinkle < garlic-salt
    onion-salt < salt
    ramson-salt < salt
    pepper < seasoning
""")
SALT_OK = ("c", "en:salt", "ok", "family")
GARLIC_AVOID = ("c", "en:garlic", "avoid", "family")


def files(*rules):
    return World([product(1001, ["en:salt"])], taxonomy=SALTS, rules=list(rules)).files()


def ok(sources):
    found = workbench.verdicts(**sources).verdicts.filter(verdict="ok")
    return {key[3:] for key in found["ingredient"]}


def eases(decision, sources):
    """What saving it eases."""
    found = workbench.preview(workbench.measure(**sources), decision).eases
    workbench.decide(decision, **sources)
    return {each.subject for each in found}


def verdict(key, verdict, **more):
    return Decision.give_verdict(f"en:{key}", verdict, "c", **more)


PLAIN = {"salt", "sea-salt", "onion-salt", "ramson-salt"}


def test_a_rules_file_s_ok_reaches_neither_a_suspect_nor_its_kinds():
    assert ok(files(SALT_OK, GARLIC_AVOID)) == PLAIN


@pytest.mark.parametrize("order", [1, -1])
def test_nor_does_a_decision_s_whichever_comes_first(order):
    sources = files()
    for decision in [verdict("salt", "ok"), verdict("garlic", "limit")][::order]:
        assert not eases(decision, sources)
    assert ok(sources) == PLAIN


def test_a_verdict_of_its_own_frees_it_and_its_kinds_and_is_no_easing():
    sources = files(SALT_OK, GARLIC_AVOID)
    assert not eases(verdict("garlic-salt", "ok", scope="self"), sources)
    assert ok(sources) == PLAIN | {"garlic-salt", "aioli-sprinkle"}


def test_lifting_the_avoid_eases_the_suspect_too():
    assert eases(verdict("garlic", "ok"), files(SALT_OK, GARLIC_AVOID)) == {"en:garlic", "en:garlic-salt"}


def test_a_new_name_for_an_avoid_takes_the_ok_back():
    sources = files(SALT_OK, GARLIC_AVOID)
    workbench.decide(Decision.alias("en:ramson", "en:garlic"), **sources)
    assert ok(sources) == PLAIN - {"ramson-salt"}


def test_an_export_does_not_pass_a_family_s_ok_off_as_a_member_s_own():
    sources = files(("c", "en:pepper", "ok", "self"))
    workbench.decide(verdict("salt", "ok", excepted=["en:sea-salt"]), **sources)
    workbench.export("out", **sources)
    later = write("later.csv", "condition,ingredient,verdict\nc,en:garlic,avoid\n")
    loaded = {"taxonomy": sources["taxonomy"], "rules": ["out/rules.csv", later], "decisions": write("none.jsonl", "")}
    assert ok(loaded) == PLAIN - {"sea-salt"}


def test_a_later_command_does_not_read_the_names_again(monkeypatch):
    monkeypatch.setattr(taxonomy_cache, "_LEAST_BYTES", 1)
    sources = files(SALT_OK, GARLIC_AVOID)
    first = workbench.verdicts(**sources).suspects
    gc.collect()
    monkeypatch.setattr(Grounds, "_find", None)
    assert workbench.verdicts(**sources).suspects.equals(first)
    assert ok(sources) == PLAIN


def shop():
    tags = {"11111111": (5, "garlic-salt"), "22222222": (90, "onion-salt"), "33333333": (40, "aioli-sprinkle")}
    products = [product(barcode, [f"en:{tag}"], seed) for barcode, (seed, tag) in tags.items()]
    return World(products, taxonomy=SALTS, rules=[SALT_OK, ("c", "en:bulb", "avoid", "family")])


def test_they_wait_in_unscored_by_demand_with_their_reasons(cli):
    rows = cli("rank", format="json", **shop().files()).json["queues"]["unscored"]
    assert [(row["tag"], row["suspect"]) for row in rows] == [
        ("en:onion-salt", '"onion salt" mentions onion, which is avoid for c'),
        ("en:aioli-sprinkle", 'it is a kind of garlic salt, and "garlic salt" mentions garlic, which is avoid for c'),
        ("en:garlic-salt", '"garlic salt" mentions garlic, which is avoid for c'),
    ]


def test_check_tells_of_them_by_demand():
    found = next(each for each in workbench.check(**shop().files()) if each.name == "suspects")
    assert found.result == "warn"
    assert found.detail.index("en:onion-salt") < found.detail.index("en:garlic-salt")


@pytest.mark.parametrize("seed", range(15))
def test_what_is_kept_between_decisions_equals_a_fresh_ruling_and_every_change_is_seen(seed):
    chance = random.Random(seed)
    measurement = shop().measure()
    words = ["en:ramson", "en:aioli", "en:sea"]
    for step in range(12):
        before, keys = measurement.knowledge, sorted(measurement.knowledge.taxonomy.entries)
        was = {key: before.rule_book.verdict(key, "c") for key in keys}
        decision = chance.choice(
            [
                Decision.give_verdict(chance.choice(keys), chance.choice(["ok", "ok", "avoid"]), "c"),
                Decision.alias(chance.choice(words), chance.choice(keys)),
                Decision.add(f"en:{chance.choice(['garlic', 'ramson', 'pepper'])}-mix-{step}", chance.choice(keys)),
            ]
        )
        measurement = measurement.decide(decision)
        ledger, after = measurement.ledger, measurement.knowledge
        fresh = Ledger.replayed(ledger.files, ledger.store, ledger.history.records.values()).knowledge.rule_book
        for key in after.taxonomy.entries:
            assert after.rule_book.verdicts(key).get("c") == fresh.ruling(key, "c")
        changed = {key for key in keys if was[key] != after.rule_book.verdict(key, "c")}
        assert changed <= {each.subject for each in easing.changes(before, after)}
