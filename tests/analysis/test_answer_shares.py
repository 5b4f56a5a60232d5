from tests.worlds import THIS, World, product
from workbench.analysis.answer_shares import answer_shares
from workbench.wording import shares


def shop(scans):
    taxonomy = {key: {} for key in ("en:salt", "en:wheat", "en:oat")}
    rules = [("gluten", f"en:{key}", verdict, "self") for key, verdict in (("salt", "ok"), ("wheat", "avoid"))]
    rules += [("gluten", "en:oat", "limit", "self"), ("milk", "en:oat", "ok", "self")]
    tags = [["en:salt"], ["en:oat"], ["en:wheat", "en:what"], ["en:what"]]
    return World([product(1001 + n, own, 10**n) for n, own in enumerate(tags)], scans, taxonomy, rules)


def test_every_lookup_has_one_answer_for_each_condition():
    measurement = shop([(THIS, 1001 + n, 2**n) for n in range(5)]).measure()
    found = answer_shares(measurement)
    assert found["gluten"].counts == {"ok": 1, "limit": 2, "avoid": 4, "unknown": 24}
    assert (found["gluten"].answered, found["milk"].answered, found["milk"].share("ok")) == (7, 2, 2 / 31)
    assert list(answer_shares(measurement.for_condition("milk"))) == ["milk"]
    assert answer_shares(measurement.scored_for("new"))["new"].answered == 0


def test_without_lookups_the_seed_stands_in():
    found = answer_shares(shop([]).measure())["gluten"]
    assert (found.unit, list(found.counts.values())) == ("seed", [1, 10, 100, 1000])


def test_a_whole_percent_never_shows_some_as_none_or_most_as_all():
    shown = [shares.whole_percent(part, 1000) for part in (0, 1, 314, 999, 1000)]
    assert shown == ["0%", "under 1%", "31%", "over 99%", "100%"]
