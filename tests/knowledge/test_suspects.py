from dataclasses import replace

import pytest

import workbench
from tests.worlds import World, bakery, write
from workbench import Decision
from workbench.knowledge import taxonomy_files
from workbench.knowledge.mentions import Mentions
from workbench.knowledge.rules import Rule
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Split
from workbench.knowledge.verdicts import RuleBook


def suspects(names, avoid):
    taxonomy = {f"en:{key}": {"name": {"en": key.replace("-", " ")} | own} for key, own in names.items()}
    files = World([], taxonomy=taxonomy, rules=[("c", f"en:{key}", "avoid", "family") for key in avoid]).files()
    found = workbench.verdicts(**files).suspects
    return {key[3:]: reason for key, reason in found.select("ingredient", "reason").iter_rows()}


def test_a_name_in_any_language_makes_a_suspect_and_says_why():
    names = {
        "rye": {"de": "Roggen", "fi": "ruis", "ja": "ライ麦"},
        "oat": {},
        "wheat": {"de": "Weizen", "fr": "blé"},
        "rye-flour": {},
        "pumpernickel": {"de": "Roggenschwarzbrot"},
        "crispbread": {"fi": "ruisnäkkileipä"},
        "black-bread": {"ja": "ライ麦パン"},
        "semolina": {"fr": "semoule de blés durs"},
        "wheatgerm": {},
        "oatmeal": {},
        "wholewheat": {},
        "gluten-free-wheat-starch": {},
    }
    found = suspects(names, ["rye", "wheat", "oat"])
    assert set(found) == set(names) - {"rye", "wheat", "oat"}
    assert found["crispbread"] == 'its name "ruisnäkkileipä" mentions rye ("ruis"), which is avoid'
    assert found["pumpernickel"] == '"pumpernickel" can mean rye, which is avoid'


def test_the_reason_is_the_one_that_a_curator_can_see():
    names = {"barley": {"sv": "korn"}, "rye": {}, "flour": {"sv": "mjöl"}, "whole-rye-flour": {"sv": "kornmjöl"}}
    assert suspects(names, ["barley"])["whole-rye-flour"].startswith('"kornmjöl" can mean barley')
    assert suspects(names, ["barley", "rye"])["whole-rye-flour"] == '"whole rye flour" mentions rye, which is avoid'


def test_a_denial_and_a_name_that_only_holds_the_letters_make_none():
    names = {
        "gluten": {"de": "Gluten", "fr": "gluten", "fi": "gluteeni", "pl": "gluten"},
        "wheat": {"de": "Weizen", "fr": "blé"},
        "milk": {"fr": "lait"},
        "nut": {"de": "Nuss"},
        "gluten-free-oats": {"de": "glutenfreier Hafer", "fr": "avoine sans gluten", "fi": "gluteeniton kaura"},
        "special-flour": {"pl": "mąka bezglutenowa", "fr": "farine sans blé ni lait"},
        "buckwheat": {"de": "Buchweizen", "fr": "blé noir"},
        "buckwheat-flour": {"de": "Buchweizenmehl", "fr": "farine de blé noir"},
        "lettuce": {"fr": "laitue"},
        "nutmeg": {"de": "Muskatnuss"},
        "maple": {"fr": "érable"},
        "saithe": {"sv": "gråsej"},
        "lemongrass": {"sv": "citron gräs"},
    }
    assert suspects(names, ["gluten", "wheat", "milk", "nut", "saithe"]) == {}


@pytest.mark.parametrize(
    ("word", "is_suspect"),
    [
        ("de:roggenschrot", True),
        ("de:vollkornroggenschrot", True),
        ("en:farine-de-ble", True),
        ("it:sciroppo-d-orzo", True),
        ("en:may-contain-wheat", True),
        ("de:buchweizenstärke", False),
        ("fr:flocons-de-ble-noir", False),
        ("en:wheat-free-mix", False),
        ("en:see-pack", False),
    ],
)
def test_ignoring_a_word_eases_only_if_it_is_a_suspect(word, is_suspect):
    assert bool(workbench.preview(bakery().measure(), Decision.ignore(word)).eases) is is_suspect


@pytest.mark.parametrize(
    ("word", "is_suspect"),
    [
        ("pl:polewa-mleczna", True),
        ("pl:z-polewy-mlecznej", True),
        ("pl:z-mlekiem", True),
        ("pl:krem-maślany", True),
        ("fr:base-beurrée", True),
        ("sv:mjölkig-massa", True),
        ("sv:smörsås", True),
        ("fr:laitue-croquante", False),
        ("sv:mjölkfri-massa", False),
        ("pl:bez-mlecznej-polewy", False),
        ("pl:maślaki-krojone", False),
    ],
)
def test_a_word_made_from_a_name_mentions_it(word, is_suspect):
    names = {
        "milk": {"pl": "mleko", "fr": "lait", "sv": "mjölk"},
        "butter": {"pl": "masło", "fr": "beurre", "sv": "smör"},
        "milk chocolate": {"pl": "czekolada mleczna"},
        "lettuce heart": {"fr": "cœur de laitue"},
        "dried mushroom": {"pl": "maślaki suszone"},
        "sauce": {"sv": "sås"},
    }
    taxonomy = {f"en:{key.replace(' ', '-')}": {"name": {"en": key} | own} for key, own in names.items()}
    rules = [("c", key, "avoid", "family") for key in ("en:milk", "en:butter")]
    measurement = replace(bakery(), taxonomy=taxonomy, rules=rules).measure()
    assert bool(workbench.preview(measurement, Decision.ignore(word)).eases) is is_suspect


def test_a_verdict_of_its_own_ends_the_suspicion_and_a_new_avoid_starts_one():
    measurement = bakery().measure()
    assert workbench.verdicts(measurement).suspects["ingredient"].to_list() == [
        "en:barley-malt-flavouring",
        "en:rye-flour",
    ]
    for decision in (
        Decision.give_verdict("en:rye-flour", "ok", "gluten"),
        Decision.add("en:triticale", "en:wheat"),
        Decision.add("en:triticale-flakes", "en:flour"),
    ):
        measurement = measurement.decide(decision)
    assert workbench.verdicts(measurement).suspects["ingredient"].to_list() == [
        "en:barley-malt-flavouring",
        "en:triticale-flakes",
    ]


def test_an_alias_never_moves_a_rule_and_can_bring_one_to_life():
    taxonomy = {"en:wheat": {"synonyms": {"en": ["wheat", "plain flour"]}}, "en:oat": {}, "en:rice": {}}
    rules = [
        ("c", name, verdict, "family")
        for name, verdict in [("en:wheat", "ok"), ("plain flour", "avoid"), ("oryza", "limit")]
    ]
    files = World([], taxonomy=taxonomy, rules=rules).files()
    workbench.decide(Decision.alias("en:plain-flour", "en:oat"), **files)
    workbench.decide(Decision.alias("en:oryza", "en:rice"), **files)
    workbench.export("out", **files)
    exported = {name: [files[name], "out"] for name in ("taxonomy", "rules")} | {"decisions": write("none.jsonl", "")}
    for sources in (files, exported):
        found = workbench.verdicts(**sources).verdicts
        assert found.select("ingredient", "verdict").rows() == [("en:rice", "limit"), ("en:wheat", "avoid")]


def test_rules_as_people_type_them_are_placed_if_certain_and_listed_if_not():
    names = [
        "apricot",
        "cherry",
        "tomato",
        "bay-leaf",
        "cereals",
        "mango",
        "dried-mango",
        "courgette",
        "leek",
        "pea",
        "pear",
        "e421",
    ]
    taxonomy = {f"en:{name}": {"name": {"en": name.replace("-", " ")}} for name in names}
    taxonomy["en:pea"]["name"]["fr"] = "pois cassé"
    certain = ["Apricots", "CHERRIES", "Tomatoes", "Bay leaves", "Cereal", "fr:Pois cassés", "Pears", "E 421"]
    typed = [
        ("Leek (green part)", "ok"),
        ('"Mango, dried"', "avoid"),
        ("Courgette / zucchini", "limit"),
        ("Apricat", "ok"),
    ]
    rules = [("c", name, verdict, "self") for name, verdict in [*((name, "avoid") for name in certain), *typed]]
    files = World([], taxonomy=taxonomy, rules=rules).files()
    placed = ["apricot", "bay-leaf", "cereals", "cherry", "e421", "pea", "pear", "tomato"]
    assert workbench.verdicts(**files).verdicts["ingredient"].to_list() == [f"en:{name}" for name in placed]
    left = workbench.lint(**files)["detail"].to_list()
    nearest = [each.split("Nearest: ")[1].split(".")[0].split(";")[0] for each in left]
    assert nearest == ["en:dried-mango", "en:courgette", "en:leek", "en:apricot"]
    assert "workbench decide alias en:mango-dried en:dried-mango" in left[0]
    workbench.decide(Decision.alias("en:mango-dried", "en:dried-mango"), **files)
    assert workbench.lint(**files).height == 3


def entries(text):
    """A line an entry: its id and ancestors with `<` between them, then `language=name` after each comma."""
    taxonomy = {}
    for line in text.strip().splitlines():
        lineage, *names = line.strip().split(", ")
        keys = [f"en:{key}" for key in lineage.split(" < ")]
        for key, parent in zip(keys, [*keys[1:], None], strict=True):
            own = taxonomy.setdefault(key, {"name": {"en": key[3:].replace("-", " ")}})
            if parent:
                own["parents"] = [parent]
        for field, value in (name.split("=") for name in names):
            if field.endswith("allergens"):
                taxonomy[keys[0]][field] = {"en": value}
            else:
                taxonomy[keys[0]]["name"][field] = value
    return taxonomy


def files_of(text, avoid):
    return World([], taxonomy=entries(text), rules=[("c", name, "avoid", "family") for name in avoid]).files()


def reasons(files):
    found = workbench.verdicts(**files).suspects
    return {key[3:]: reason for key, reason in found.select("ingredient", "reason").iter_rows()}


FRUIT = """
    apple < pome < fruit, fr=pomme, de=Apfel, nl=appel, it=mela, es=manzana, pl=jabłko
    apple-puree < apple, fr=purée de pomme
    potato < tuber < vegetable, fr=pomme de terre, de=Kartoffel, nl=aardappel, it=patata, es=patata, pl=ziemniak
    potato-flour < flour, fr=farine de pomme de terre
    mashed-potato < potato, fr=purée de pomme de terre
    orange < citrus < fruit, fr=orange, de=Orange, nl=sinaasappel, it=arancia, es=naranja
    orange-peel, nl=sinaasappelschil
    cider < drink < alcohol, fr=cidre, de=Apfelmost, nl=cider, it=sidro, es=sidra, pl=cydr
    cider-vinegar, de=Apfelmostessig, fr=vinaigre de cidre
    plum < stone-fruit < fruit, fr=prune, de=Pflaume, it=susina, es=ciruela, nl=pruim
    greengage < stone-fruit, fr=reine-claude, de=Edelpflaume, it=claudia, es=claudia, nl=reine claude
"""


def test_a_namesake_of_another_family_is_no_suspect_nor_what_is_made_of_it():
    assert set(reasons(files_of(FRUIT, ["apple", "plum"]))) == {"cider", "cider-vinegar", "greengage"}


def test_a_word_does_not_mention_the_false_friend_in_a_longer_name():
    taxonomy = taxonomy_files.load([files_of(FRUIT, [])["taxonomy"]])
    mentions = Mentions(taxonomy)
    assert set(mentions.of("fr:galette-de-pomme-de-terre", taxonomy)) == {"en:potato"}
    assert set(mentions.of("fr:galette-pomme-et-pomme-de-terre", taxonomy)) == {"en:apple", "en:potato"}


def test_where_the_taxonomy_cannot_tell_the_doubt_stays_with_the_entry_that_has_the_name():
    text = "apple, fr=pomme\n tomato, fr=pomme d'amour\n rice, fr=riz"
    assert set(reasons(files_of(text, ["apple"]))) == {"tomato"}


def test_a_namesake_of_an_allergen_stays_a_suspect():
    text = """
        butter < dairy, fr=beurre, de=Butter, it=burro, es=mantequilla, nl=boter, allergens=en:milk
        ghee < animal-fat < fat, fr=beurre clarifié, de=Ghee, it=ghee, es=ghee, nl=ghee
        ghee-powder, fr=beurre clarifié en poudre, de=Gheepulver
    """
    assert set(reasons(files_of(text, ["butter"]))) == {"ghee", "ghee-powder"}


def test_a_word_with_another_sense_and_chance_letters_make_no_suspect():
    text = """
        wheat < cereal, it=grano, fr=blé, allergens=en:gluten
        barley < cereal, sv=korn, fr=orge
        corn < cereal, sv=majs
        whey, de=Schotte, fr=lactosérum
        milk, pl=mleko, fr=lait
        whole, sv=full
        long-rice, it=riso a grani lunghi, fr=riz long
        peppercorn, it=grani di pepe, fr=poivre entier
        scottish-salmon, de=schottischer Lachs, fr=saumon d'Écosse
        whole-corn-flour, sv=fullkornsmajsmjöl, fr=farine de maïs complète
        milk-protein < milk, pl=białka mleka
        mozzarella, pl=ser z mleka bawolego, fr=mozzarella
        bulgur, it=grano spezzato, fr=boulgour
    """
    assert set(reasons(files_of(text, ["wheat", "barley", "whey", "milk"]))) == {"mozzarella", "bulgur"}


def test_a_whole_word_stands_though_a_longer_name_masks_a_part_of_it():
    text = "nut\n cocoa, es=coco\n coconut\n coconut-oil\n virgin-coconut-oil"
    assert "virgin-coconut-oil" in reasons(files_of(text, ["coconut"]))


def test_the_taxonomy_s_allergens_make_suspects():
    text = """
        gluten
        crouton, likely_allergens=en:gluten
        garlic-crouton < crouton
        gluten-free-crouton < crouton
        soya
        tofu, allergens=en:soybeans
        dairy, allergens=en:milk
        milk < dairy
        butter < dairy
        cheese < dairy
        salt
    """
    files = files_of(text, ["gluten", "soya", "milk"])
    workbench.decide(Decision.give_verdict("en:cheese", "ok", "c"), **files)
    assert reasons(files) == {
        "crouton": "the taxonomy gives it the likely allergen gluten, which is avoid",
        "garlic-crouton": "the taxonomy gives its family, crouton, the likely allergen gluten, which is avoid",
        "tofu": "the taxonomy gives it the allergen soya, which is avoid",
        "dairy": "the taxonomy gives it the allergen milk, which is avoid",
        "butter": "the taxonomy gives its family, dairy, the allergen milk, which is avoid",
    }


@pytest.mark.parametrize(
    ("typed", "tag"),
    [("smoked fish", "en:smoked-fish"), ('"Fish, smoked"', "en:fish-smoked"), ("Smoked fishes", "en:smoked-fishes")],
)
def test_a_rule_that_a_decision_has_placed_makes_suspects(typed, tag):
    text = "smoked-rainbow-trout < trout < fish\n smoked-trout-pate\n raw-trout < trout\n smoked-salt < salt"
    files = files_of(text, [typed])
    assert reasons(files) == {}
    workbench.decide(Decision.add(tag, "en:fish"), **files)
    assert set(reasons(files)) == {"smoked-rainbow-trout", "smoked-trout-pate"}


@pytest.mark.parametrize(
    ("tag", "split", "is_suspect"),
    [
        ("en:salt-and-wheat", Split(("en:salt", "en:wheat")), False),
        ("en:salt-rice-and-wheat", Split(("en:salt", "en:rice")), True),
        ("en:salt-and-wheat-fibre", Split(("en:salt", "en:wheat-fibre")), True),
        ("en:salt-and-wheat-grass", Split(("en:salt", "en:wheat-grass")), False),
        ("en:may-contain-wheat", Split(("en:wheat",), traces=True), False),
        ("en:may-contain-wheat", Split(("en:rice",), traces=True), True),
        ("en:may-contain-wheat-and-rye", Split(("en:wheat",), traces=True), True),
    ],
)
def test_a_split_word_is_a_suspect_for_what_none_of_its_parts_accounts_for(tag, split, is_suspect):
    files = files_of("salt\n rice\n wheat\n rye\n wheat-fibre\n wheat-grass", [])
    base = taxonomy_files.load([files["taxonomy"]])
    taxonomy = replace(base, splits={tag: split}, extends=base)
    rules = [Rule("c", "en:wheat", "avoid"), Rule("c", "en:rye", "avoid"), Rule("c", "en:wheat-grass", "ok")]
    knowledge = Knowledge(taxonomy, RuleBook.of(rules, taxonomy), Mentions(base))
    assert bool(knowledge.tag_suspicion(tag, "c")) is is_suspect


def test_a_word_for_the_form_of_a_thing_makes_no_suspect():
    text = """
        cream, fr=crème, de=Sahne, it=panna, allergens=en:milk
        sesame, fr=sésame
        mushroom, fr=champignon
        tahini < sesame, fr=crème de sésame, de=Tahin, it=tahina
        mushroom-soup < soup, fr=crème de champignons, de=Pilzsuppe, it=zuppa di funghi
        creamed-mushroom < mushroom, fr=champignons à la crème
    """
    assert set(reasons(files_of(text, ["cream"]))) == {"mushroom-soup", "creamed-mushroom"}


def test_our_everyday_names_say_what_a_taxonomy_leaves_out():
    text = "wheat\n milk\n almond\n semolina\n buttermilk\n marzipan-bar\n rice-semolina\n almond-milk"
    assert reasons(files_of(text, ["wheat", "milk"])) == {
        "semolina": "semolina usually is or comes from wheat, which is avoid",
        "buttermilk": "buttermilk usually is or comes from milk, which is avoid",
    }
    assert set(reasons(files_of(text, ["almond"]))) == {"marzipan-bar", "almond-milk"}


def test_letters_that_are_there_by_chance_make_no_suspect():
    text = """
        cabbage, de=Kohl, fr=chou, nl=kool
        mango, de=Mango
        wheat, fr=blé dur
        acid, de=Säure
        carbonic-acid, de=Kohlensäure, fr=acide carbonique
        rapeseed, nl=koolzaad, fr=colza
        chard, de=Mangold, fr=blette
        sustainable-farming, fr=agriculture durable
    """
    assert reasons(files_of(text, ["cabbage", "mango", "wheat"])) == {}


def test_a_decided_name_counts_only_where_it_is_decided():
    base = taxonomy_files.load([files_of("wheat\n polbo-rings", [])["taxonomy"]])
    decided = replace(base, decided={"en:polbo": "en:wheat"}, extends=base)
    mentions = Mentions(base)
    assert [list(mentions.of("en:polbo-rings", each)) for each in (base, decided, base)] == [[], ["en:wheat"], []]
