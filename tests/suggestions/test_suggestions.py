from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given, settings, strategies as st

from tests.worlds import taxonomy_of
from workbench.knowledge.taxonomy import Entry, Taxonomy
from workbench.suggestions import Suggester, spelling_variants
from workbench.suggestions.variants import candidates


def entry(key: str, *parents: str, **names: str) -> Entry:
    names = {"en": key.replace("-", " "), **names}
    return Entry(
        f"en:{key}",
        {language: tuple(text.split(", ")) for language, text in names.items()},
        tuple(f"en:{parent}" for parent in parents),
    )


TAXONOMY = taxonomy_of(
    [
        entry("flour", it="farina", de="Mehl"),
        entry("wheat", it="frumento", de="Weizen"),
        entry("rice", it="riso", de="Reis"),
        entry("wheat-flour", "flour", it="farina di frumento", fr="farine de blé"),
        entry("rice-flour", "flour"),
        entry("salt", fr="sel", de="Salz", es="sal", it="sale", nl="zout"),
        entry("sugar", fr="sucre", de="Zucker"),
        entry("tomato"),
        entry("pear"),
        entry("nut", en="nut, nuts"),
        entry("mustard"),
        entry("gluten"),
        entry("bread"),
        entry("lactose"),
        entry("lactose-free-milk"),
        entry("salted-butter"),
        entry("sodium-nitrate"),
        entry("vitamin-b12"),
        entry("grape", fr="raisin"),
        entry("raisin"),
        entry("pepper", fr="poivre"),
        entry("bell-pepper", fr="poivrer"),
        entry("berries"),
        *(entry(name, "berries") for name in ("goji-berry", "acai-berry", "aronia-berry")),
        entry("e120"),
        entry("e150"),
        entry("e150d", "e150"),
        entry("e322"),
        entry("e322i", "e322"),
        entry("e330", en="E330, citric acid"),
        entry("e450-iii", en="E450(iii)"),
    ]
)
SUGGESTER = Suggester(TAXONOMY)


@pytest.mark.parametrize(
    ("tag", "key", "action", "reason"),
    [
        ("fr:sel", "en:salt", "alias", "Already a name"),
        ("en:wheat-flor", "en:wheat-flour", "alias", 'One letter from "wheat flour"'),
        ("en:tomatoes", "en:tomato", "alias", 'The plural of "tomato"'),
        ("en:wheatflour", "en:wheat-flour", "alias", "The same letters"),
        ("en:edible-wheat-flour", "en:wheat-flour", "add", '"wheat flour" with the qualifier "edible"'),
        ("en:sucre", "en:sugar", "alias", "another language"),
        ("it:farina-di-riso", "en:rice-flour", "alias", '"farina di riso" reads as "rice flour"'),
        ("de:reismehl", "en:rice-flour", "alias", 'reads as "rice flour"'),
        ("de:ahornzucker", "en:sugar", "add", '"Zucker" with the qualifier "ahorn"'),
        ("en:maqui-berry", "en:berries", "add", ""),
        ("en:e322-i", "en:e322i", "alias", "E322i"),
        ("en:e322-ii", "en:e322", "add", "E322ii is a form of E322"),
        ("fr:e450iii", "en:e450-iii", "alias", "E450iii"),
        ("ins 330", "en:e330", "alias", "E330"),
        ("fr:e-330", "en:e330", "alias", "E330"),
        ("colour e150d", "en:e150d", "alias", "E150d"),
        ("en:colour-150d", "en:e150d", "alias", "E150d"),
        ("en:citric-acid-120", "en:e330", "add", "qualifier"),
        ("en:gluten-free-bread", "en:bread", "add", 'rules out "gluten"'),
    ],
)
def test_first_suggestion(tag: str, key: str, action: str, reason: str) -> None:
    first = SUGGESTER.suggest(tag)[0]
    assert (first.id, first.action) == (key, action)
    assert reason in first.reason


@pytest.mark.parametrize(
    ("tag", "key"),
    [
        ("en:lactase", "en:lactose"),
        ("en:e124", "en:e120"),
        ("en:vitamin-b6", "en:vitamin-b12"),
        ("en:sodium-nitrite", "en:sodium-nitrate"),
        ("en:unsalted-butter", "en:salted-butter"),
        ("en:pea", "en:pear"),
        ("en:malt", "en:salt"),
        ("en:custard", "en:mustard"),
        ("en:gluten-free-bread", "en:gluten"),
        ("fr:beurre-sans-sel", "en:salt"),
        ("en:lactose-milk", "en:lactose-free-milk"),
    ],
)
def test_a_lookalike_is_doubted_and_never_a_synonym(tag: str, key: str) -> None:
    found = next(each for each in SUGGESTER.suggest(tag, limit=50) if each.id == key)
    assert found.action == "add"
    assert found.confidence <= 0.4
    assert ", but " in found.reason


@pytest.mark.parametrize(
    "tag",
    [
        "contains 2% or less of",
        "fr:sans-sel",
        "fr:sans-e120",
        "en:contains-2-and-less-of-the-following",
        "en:may-contain-traces-of",
        "en:may-contain-traces-of-nuts",
        "en:in-varying-proportions",
        "en:store-in-a-cool-dry-place",
        "en:gluten-free",
        "fr:a-conserver-au-frais",
        "fr:peut-contenir-des-traces-de",
        "fr:15-a-20-mg",
        "de:kühl-und-trocken-lagern",
        "de:kann-spuren-von-nüssen-enthalten",
        "es:puede-contener-trazas-de",
        "it:in-proporzione-variabile",
        "nl:koel-en-droog-bewaren",
    ],
)
def test_label_wording_is_no_ingredient(tag: str) -> None:
    first = next(each for each in SUGGESTER.suggest(tag) if not each.traces)
    assert (first.id, first.action) == (None, "ignore")


@pytest.mark.parametrize(
    "tag",
    [
        "contains 2% or less of salt",
        "en:may-contain-2-or-less-of-salt",
        "en:salt-may-contain-traces-of-nuts",
        "en:salt-store-in-a-cool-dry-place",
        "en:keep-refrigerated-salt",
        "fr:sel-en-proportion-variable",
        "de:enthält-weniger-als-2-salz",
        "es:contiene-sal",
        "it:meno-del-2-di-sale",
        "nl:bevat-zout",
    ],
)
def test_an_ingredient_inside_label_wording_comes_first(tag: str) -> None:
    assert SUGGESTER.suggest(tag)[0].id == "en:salt"


@pytest.mark.parametrize("tag", ["en:contains-2-or-less-of-katsuobushi", "en:katsuobushi-keep-refrigerated"])
def test_an_unknown_ingredient_inside_label_wording_is_not_ignored(tag: str) -> None:
    assert all(each.action != "ignore" for each in SUGGESTER.suggest(tag))


def test_decisions_come_first_and_teach() -> None:
    suggester = Suggester(replace(TAXONOMY, decided={"en:halite-rock": "en:salt", "en:pear": None}))
    assert suggester.suggest("en:halite-rock")[0].confidence == 1
    assert suggester.suggest("en:halite-rocks")[0].id == "en:salt"
    assert suggester.suggest("en:pear")[0].action == "ignore"


SUGGESTERS = [
    SUGGESTER,
    Suggester(Taxonomy()),
    Suggester(taxonomy_of([Entry("en:salt")])),
    Suggester(taxonomy_of([Entry(""), Entry("盐", {"zh": ("盐", "!")})])),
]
ODD_TAGS = ["", ":", "en:", "-", "\n", "\ud800", "小麦粉", "ar:ملح", "x" * 10_000, "en:" + "salt-" * 80, "1-" * 5_000]
PIECES = ["salt", "flour", "e", "120", "free", "sans", "contains", "of", "may-contain", "store-in", "reismehl", "and"]
TAGS = st.one_of(
    st.text(max_size=30),
    st.sampled_from(sorted(TAXONOMY.names)),
    st.builds(
        lambda prefix, pieces: prefix + "-".join(pieces),
        st.sampled_from(["", "en:", "de:", "xx:"]),
        st.lists(st.sampled_from(PIECES), max_size=6),
    ),
)


def check_contract(tag: str, limit: int) -> None:
    for suggester in SUGGESTERS:
        found = suggester.suggest(tag, limit)
        confidences = [each.confidence for each in found]
        assert found == suggester.suggest(tag, limit)
        assert len({each.id for each in found}) == len(found) <= limit
        assert confidences == sorted(confidences, reverse=True)
        for each in found:
            assert 0 <= each.confidence <= 1
            assert (each.id is None) == (each.action == "ignore")
            assert 0 < len(each.reason) < 300
    if limit and (key := TAXONOMY.identify(tag)):
        assert SUGGESTER.suggest(tag, limit)[0].id == key
    assert tag not in spelling_variants(tag, [tag, *ODD_TAGS], TAXONOMY)


@pytest.mark.parametrize("tag", ODD_TAGS, ids=range(len(ODD_TAGS)))
def test_odd_tags(tag: str) -> None:
    check_contract(tag, 5)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(TAGS, st.integers(0, 8))
def test_any_tag(tag: str, limit: int) -> None:
    check_contract(tag, limit)


def test_an_id_is_a_name_when_there_is_no_other() -> None:
    assert SUGGESTERS[2].suggest("en:sallt")[0].id == "en:salt"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("en:maltodextrin", "en:maltodextrine"),
        ("en:soya-lecithin", "en:soya-lecihtin"),
        ("en:pretzel", "en:pretzels"),
        ("en:cranberry", "en:cranberries"),
        ("en:flax-seed", "en:flaxseed"),
        ("de:crème-brûlée", "fr:creme-brulee"),
        ("en:quinoa", "fr:quinoa"),
    ],
)
def test_variants_are_grouped(one: str, other: str) -> None:
    assert spelling_variants(one, [one, other, "en:water"], TAXONOMY) == [other]
    assert spelling_variants(other, [one, other, "en:water"], TAXONOMY) == [one]
    assert candidates(one, pl.Series([one, other, "en:water"])) == [one, other]


@pytest.mark.parametrize(
    "pair",
    [
        "en:e124 en:e129",
        "en:vitamin-b6 en:vitamin-b1",
        "en:vitamin-d en:vitamin-k",
        "en:fat-2-5 en:fat-25",
        "en:salted-nuts en:unsalted-nuts",
        "en:maltose en:maltase",
        "en:sulphates en:sulphites",
        "en:chlorite en:chloride",
        "en:pea-juice en:pear-juice",
        "en:malt-extract en:salt-extract",
        "en:butter-mix en:batter-mix",
        "en:ethanol en:methanol",
        "en:typical-starch en:atypical-starch",
        "en:raisin-puree fr:raisin-puree",
        "fr:poivre-vert fr:poivrer-vert",
    ],
)
def test_different_words_are_not_grouped(pair: str) -> None:
    for tag in pair.split():
        assert spelling_variants(tag, pair.split(), TAXONOMY) == []


def test_variants_leave_out_named_tags_and_keep_to_the_limit() -> None:
    others = ["en:tomato", "fr:tomatoes", "de:tomatoes", "it:tomatoes"]
    assert spelling_variants("en:tomatoes", others, TAXONOMY, limit=2) == ["de:tomatoes", "fr:tomatoes"]
