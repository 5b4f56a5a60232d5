"""Words made of known words."""

import csv
import json
import random
from pathlib import Path

import polars as pl
import pytest

import workbench
from tests.knowledge.test_suspects import entries
from tests.worlds import LAST, THIS, World, product, write
from workbench import Decision, UsageError
from workbench.answers.bulk.tags import named
from workbench.knowledge import state, taxonomy, taxonomy_cache
from workbench.knowledge.bulk import read_words
from workbench.knowledge.treatments import BROUGHT
from workbench.language import everyday, phrasebook
from workbench.language.tags import plain, tag_form
from workbench.reader.known_words.word_reading import Obstacle
from workbench.settings import resolve

LARDER = entries("""
    peanut, fr=cacahuète, de=Erdnuss, es=cacahuete, it=arachide, nl=pinda, pt=amendoim, pl=orzech ziemny, sv=jordnöt
    onion, fr=oignon, de=Zwiebel, es=cebolla, it=cipolla, nl=ui, pt=cebola, pl=cebula, sv=lök
    salt, fr=sel, de=Salz
    sugar, fr=sucre
    tomato, fr=tomate
    apple, fr=pomme, de=Apfel
    juice, fr=jus
    oil, fr=huile
    milk, fr=lait
    cow-s-milk < milk
    pasteurised
    butter, fr=beurre
    cashew, fr=cajou
    wheat, fr=blé
    sauce, fr=sauce
    fish-sauce < sauce
    soya, fr=soja
    fruit
    mango < fruit
    dried-mango < mango
    pear < fruit
    emulsifier
    flour
    sulfates
    e471
""")
OK = ["peanut", "onion", "salt", "sugar", "tomato", "apple", "sauce", "fruit", "soya"]
RULES = [("c", "en:wheat", "avoid", "family"), *(("c", f"en:{key}", "ok", "family") for key in OK)]
TREATED = ("c", "xx:treatment", "ok", "family")


def shop(*labels, rules=(TREATED,)):
    products = [product(1001 + place, tags.split(), 10**place) for place, tags in enumerate(labels)]
    scans = [(month, 1001 + place, 1) for place in range(len(labels)) for month in (LAST, THIS)]
    return World(products, scans, LARDER, [*RULES, *rules])


def answers(world, **more):
    found = workbench.product([each["barcode"] for each in world.products], **world.files() | more)
    return [each.answers["c"] for each in found]


def rows(measurement, queue):
    return dict(measurement.queue(queue).select("tag", "seed").rows())


@pytest.fixture(scope="module")
def larder(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("larder") / "taxonomy.json", json.dumps(LARDER))
    return state.load(resolve(taxonomy=path)).taxonomy


@pytest.mark.parametrize(
    ("tag", "parts"),
    [
        ("en:milled-roasted-peanuts", "en:peanut xx:roasted"),
        ("en:pasteurised-cow-s-milk", "en:cow-s-milk xx:pasteurised"),
        ("en:organic-italian-tomatoes", "en:tomato"),
        ("en:red-onions", "en:onion"),
        ("en:salt-and-wheat", "en:salt en:wheat"),
        ("en:contains-less-than-2-of-salt", "en:salt"),
        ("en:250-g-apple-juice-concentrate", "en:apple xx:juice xx:concentrated"),
        ("en:organic-oil", "en:oil"),
        ("en:salt-and-oil", "en:salt en:oil"),
        ("en:emulsifier-e471", "en:emulsifier en:e471"),
        ("en:dried-organic-mango", "en:mango en:dried-mango xx:dried"),
        ("en:finely-chopped", ""),
        ("en:added-to-preserve-freshness", ""),
        ("fr:jus-concentre-de-pommes-bio", "en:apple xx:juice xx:concentrated"),
        ("fr:sel-et-sucre", "en:salt en:sugar"),
        ("en:oignons-deshydrates", "en:onion xx:dried"),
        ("de:zwiebelpulver", "en:onion xx:powder"),
        ("de:geröstete-zwiebel-gehackt", "en:onion xx:roasted"),
        ("es:cebolla-deshidratada", "en:onion xx:dried"),
        ("it:cipolla-in-polvere", "en:onion xx:powder"),
        ("nl:gedroogde-ui", "en:onion xx:dried"),
        ("pt:cebola-desidratada", "en:onion xx:dried"),
        ("pl:cebula-suszona", "en:onion xx:dried"),
        ("sv:torkad-lök", "en:onion xx:dried"),
    ],
)
def test_a_tag_of_known_words_counts_as_its_ingredients_and_treatments(larder, tag, parts):
    assert (larder.is_unnamed(tag), larder.ingredients_of(tag)) == (False, tuple(parts.split()))


@pytest.mark.parametrize(
    ("obstacle", "tags"),
    [
        (Obstacle.TWO_NAMES, "en:apple-pear en:soya-sauce fr:sauce-de-soja fr:sel-sucre en:salt-oil en:oil-salt"),
        (
            Obstacle.DISH,
            "en:white-sauce en:french-sauce en:red-fruit en:soya-and-fish-sauce en:onion-blend en:contains-sulfates",
        ),
        (Obstacle.NUMBER, "en:471 en:salt-and-471 en:red-40 en:6"),
        (Obstacle.DENIAL, "en:wheat-free-sauce en:no-salt fr:tomate-sans-sel"),
        (
            Obstacle.UNREAD,
            "en:crispy-onions en:breaded-onion en:cashew-butter en:buttered en:custard en:milk-s de:röstzwiebel",
        ),
        (
            Obstacle.NO_FOOD,
            "en:powder en:white en:other-ingredients en:may-contain en:sifted-flour en:natural-a en:natural-an",
        ),
        (Obstacle.BREAKS_OFF, "fr:huile-de en:juice-from"),
        (Obstacle.MIXED, "en:salt-may-contain-wheat"),
        (Obstacle.LANGUAGE, "fi:dried-onion dried-onion en:"),
    ],
)
def test_where_the_whole_may_be_more_than_its_parts_it_stays_a_gap(larder, obstacle, tags):
    assert {tag: larder.reading_of(tag).obstacle for tag in tags.split()} == dict.fromkeys(tags.split(), obstacle)
    assert all(map(larder.is_unnamed, tags.split()))


def test_a_warning_is_read_as_traces():
    world = shop(
        "en:salt en:may-contain-traces-of-wheat-and-milk", "en:salt en:may-contain-soya", "en:may-contain-soya"
    )
    assert answers(world) == ["limit", "ok", "unknown"]


def test_filler_and_treatments_alone_earn_no_ok():
    world = shop("en:finely-chopped", "en:dried", "en:salt en:dried en:finely-chopped")
    assert answers(world) == ["unknown", "unknown", "ok"]
    assert workbench.coverage(world.measure(condition="c")).answers == {"ok": 2, "limit": 0, "avoid": 0, "unknown": 4}


def test_a_treatment_needs_a_verdict_and_waits_in_unscored_with_the_word_s_demand():
    world = shop("en:dried-onions", "en:smoked-dried-salt", "en:heirloom-tomato", rules=())
    measurement = world.measure(condition="c")
    assert rows(measurement, "unnamed") == {"en:heirloom-tomato": 100}
    assert rows(measurement, "unscored") == {"xx:dried": 11, "xx:smoked": 10}
    assert workbench.preview(measurement, Decision.give_verdict("xx:treatment", "ok", "c")).completes == 4
    measurement.decide(Decision.give_verdict("xx:treatment", "ok", "c"))
    measurement.decide(Decision.give_verdict("xx:smoked", "avoid", "c"))
    assert answers(world) == ["ok", "avoid", "unknown"]


def test_a_cautious_treatment_makes_a_suspect_of_an_entry_that_has_it():
    files = shop(rules=[("c", "xx:dried", "limit", "family")]).files()
    assert workbench.verdicts(**files).suspects["ingredient"].to_list() == ["en:dried-mango"]


def test_it_can_be_turned_off(cli):
    world = shop("en:dried-onions")
    found = cli("rank", "--no-read-words", format="json", **world.files()).json["queues"]["unnamed"]
    assert ([row["tag"] for row in found], answers(world, read_words=False)) == (["en:dried-onions"], ["unknown"])


def test_a_decision_comes_first_and_losing_an_avoid_by_one_is_an_easing():
    world = shop("en:roasted-wheat", "en:dried-onions")
    measurement = world.measure()
    eases = workbench.preview(measurement, Decision.alias("en:roasted-wheat", "en:salt")).eases
    assert [(each.subject, each.before, each.after) for each in eases] == [("en:roasted-wheat", "avoid", "ok")]
    measurement.decide(Decision.split("en:dried-onions", "en:onion", "en:wheat"))
    assert answers(world) == ["avoid", "avoid"]


def test_no_reading_gets_round_a_warning_that_is_not_yet_placed():
    labels = "en:dried-pears", "en:organic-pear-dried", "en:sliced-pears"
    assert answers(shop(*labels, rules=[TREATED, ("c", '"Pear, dried"', "avoid", "family")])) == [
        "unknown",
        "unknown",
        "ok",
    ]


HEIRLOOMS = "en:heirloom-tomato", "en:dried-heirloom-apples", "en:heirloom-zorb", "fr:heirloom-pomme-zorb"


def test_an_unread_word_says_what_it_blocks(cli):
    files = shop(*HEIRLOOMS).files() | {"weight": "0"}
    found = cli("explain", "en:heirloom-tomato", format="json", **files).json
    assert found["reading"] == "Not read. We do not know “heirloom”."
    assert found["blockers"] == [{"word": "en:heirloom", "tags": 3, "score": 111, "only_tags": 2, "only_score": 11}]


def test_filler_frees_many_words_and_is_an_easing(cli):
    world = shop(*HEIRLOOMS)
    team = world.files() | {"reviewer": ["ana", "ben"], "format": "json"}
    made = cli("decide", "filler", "en:heirloom", curator="ana", **team).json
    assert (made["status"], [each["subject"] for each in made["eases"]]) == ("proposed", ["en:heirloom"])
    assert answers(world) == ["unknown"] * 4
    cli("decide", "approve", made["decision"]["id"], curator="ben", **team)
    assert answers(world) == ["ok", "ok", "unknown", "unknown"]
    assert len(rows(world.measure().undo(made["decision"]["id"]), "unnamed")) == 4


def test_an_ignored_word_is_no_filler_and_an_added_one_is_known():
    measurement = shop(*HEIRLOOMS, "en:flambeed-pear", "en:dried-zorb").measure()
    assert len(rows(measurement.decide(Decision.ignore("en:heirloom")), "unnamed")) == 6
    measurement = measurement.decide([Decision.add("en:flambeed", "xx:cooked"), Decision.add("en:zorb", "en:fruit")])
    assert set(rows(measurement, "unnamed")) == set(HEIRLOOMS)
    assert measurement.knowledge.taxonomy.ingredients_of("en:flambeed-pear") == ("en:pear", "en:flambeed")


def test_filler_needs_its_language():
    with pytest.raises(UsageError, match="prefix of its language"):
        workbench.decide(Decision.filler("heirloom"), **shop().files())


def test_a_sheet_shows_how_words_were_read_and_takes_filler():
    measurement = shop("en:dried-onions", *HEIRLOOMS).measure()

    def written(queue):
        lines = workbench.sheet(measurement, f"{queue}.csv", queue).read_text("utf-8-sig").splitlines(True)
        return {row["tag"]: row["reading"] for row in csv.DictReader(lines)}

    assert written("read") == {
        "en:dried-onions": "Read as “dried” (treatment) + “onions” (onion), so it counts as onion, dried."
    }
    assert "en:heirloom is in 3 unnamed words" in written("unnamed")["en:heirloom-tomato"]
    filled = (
        "tag,queue,action,target\nen:heirloom-tomato,unnamed,filler,Heirloom\nen:dried-onions,read,alias,en:onion\n"
    )
    saved = workbench.apply(write("filled.csv", filled), measurement).decisions
    assert [(each.action, each.tags) for each in saved] == [
        ("filler", ("en:heirloom",)),
        ("alias", ("en:dried-onions",)),
    ]


def test_the_exports_give_what_the_log_gives():
    world = shop("en:heirloom-tomato", "en:salt-and-wheat", "en:finely-chopped", "en:dried")
    files = world.files()
    workbench.decide(Decision.filler("en:heirloom"), **files)
    workbench.export("out", full=True, **files)
    in_app = {
        row["tag"]: row["verdict"] for row in csv.DictReader(Path("out/app/verdicts.csv").read_text().splitlines())
    }
    tags = [each["ingredients_tags"][0] for each in world.products]
    assert [in_app[tag] for tag in tags] == ["ok", "avoid", "ignored", "ignored"]
    loaded = {"taxonomy": [files["taxonomy"], "out/taxonomy.json"], "decisions": write("none.jsonl", "")}
    assert answers(world, **loaded) == answers(world) == ["ok", "avoid", "unknown", "unknown"]
    assert answers(world, taxonomy="out/app/taxonomy.full.json") == answers(world)


WORDS = [
    *("dried", "Dried", "organic", "and", "of", "de", "et", "12", "471", "100g", "heirloom", "zorb", "zorbs", "soy"),
    *("may contain", "no", "jus", "séchées", "geröstete", "Zwiebelpulver", "Äpfel", "onions", "salt", "tomatoes"),
    *("oignon", "wheat", "lök", "torkad", "white", "sauce", "°", "日本", "to preserve freshness", "sulfite"),
]


def made_up_tags(chance, count):
    languages = ["en", "en", "fr", "de", "sv", "fi"]
    words = (" ".join(chance.choices(WORDS, k=chance.randint(1, 3))) for _ in range(count))
    return sorted({tag_form(chance.choice(languages), each) for each in words} | {"Dried onions", "en:Dried  onions"})


@pytest.mark.parametrize("seed", range(3))
def test_many_tags_at_once_are_read_as_each_is_alone_whatever_is_decided_or_cached(seed, monkeypatch):
    monkeypatch.setattr(taxonomy_cache, "_LEAST_BYTES", 1)
    monkeypatch.setattr(read_words, "_FEWEST_KEPT", 1)
    chance = random.Random(seed)
    world = shop(*(["en:salt"] * 2))
    world.products[0]["ingredients_tags"] = made_up_tags(chance, 600)
    files = world.files()
    measurement = workbench.measure(**files)
    decisions = [Decision.filler("en:heirloom"), Decision.add("en:zorb", "en:fruit"), Decision.ignore("en:onion")]
    decisions.append(Decision.alias("en:soy", "en:soya"))
    for decision in chance.sample(decisions, len(decisions)):
        measurement = measurement.decide(decision)
        known = measurement.knowledge.taxonomy
        one_by_one = {tag: split for tag in measurement.totals["tag"] if (split := known.split_of(tag))}
        assert len(one_by_one) > 20
        assert read_words.as_splits(measurement.totals) == one_by_one
        assert read_words.as_splits(workbench.measure(**files).totals) == one_by_one
        assert read_words.as_splits(workbench.measure(**files, cache=False).totals) == one_by_one


def test_a_second_ranking_reads_no_word_and_builds_no_index(monkeypatch):
    monkeypatch.setattr(taxonomy_cache, "_LEAST_BYTES", 1)
    monkeypatch.setattr(read_words, "_FEWEST_KEPT", 1)
    files = shop("en:dried-onions", "en:heirloom-tomato").files()
    first = workbench.measure(**files).queue("unnamed")
    monkeypatch.delattr(taxonomy, "NameIndex")
    assert workbench.measure(**files).queue("unnamed").equals(first)


def test_a_catalog_with_no_tag_to_read_is_named_all_the_same(larder):
    assert named(pl.DataFrame({"tag": ["en:salt"]}), larder)["ingredient"].to_list() == ["en:salt"]


@pytest.mark.parametrize("language", phrasebook.LANGUAGES)
def test_each_language_has_words_for_every_treatment(language):
    listed = {key.replace("treatments.", "xx:") for key in phrasebook.lists(language) if key.startswith("treatments.")}
    assert listed == BROUGHT.keys() - {each.parent for each in BROUGHT.values()}


def test_no_treatment_or_filler_is_an_allergen_s_name_in_any_of_our_languages():
    """A tag's prefix may be wrong, and such a word would then be read as nothing."""
    foods = {"gluten", "milk", "butter", "cream", "cheese", "whey", "egg", "soya", "peanut", "nut", "sesame", "celery"}
    foods |= {member for key in everyday.classes() for member in (key, *everyday.members(key))} | {"mustard"}
    names, ours = set(), set()
    for language in phrasebook.LANGUAGES:
        names |= {plain(name) for food in foods for name in everyday.names(language).get(food, ())}
        keys = [key for key in phrasebook.lists(language) if key.startswith(("treatments.", "filler."))]
        ours |= {words for key in keys for words in phrasebook.spelt_out(key, language)}
    assert names & ours == set()
