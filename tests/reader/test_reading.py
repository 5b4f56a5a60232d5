"""What is read from a label's text. A declared name is marked with !, and a trace with ?."""

from dataclasses import replace

import polars as pl
import pytest

from tests.answers import pantry
from workbench.language import everyday, phrasebook
from workbench.reader.bulk.texts import BulkReader
from workbench.reader.stretches import Role, Standing

SIGNS = {Standing.INGREDIENT: "", Standing.DECLARED: "!", Standing.TRACE: "?"}
CASES = {
    "the longest name wins": {
        "Coconut milk, cream of tartar, cocoa butter": "coconut-milk cocoa-butter",
        "BUCKWHEAT flour; farine de blé noir": "buckwheat flour buckwheat",
        "coconut milk powder, almond milk, butter beans": "coconut-milk tree-nut",
        "Gluten-free oats, oats": "gluten-free-oats oat",
        "rice & milk, sucre - lait": "rice milk sugar milk",
        "cocoa, butter": "butter",
    },
    "forms and compounds": {
        "FARINE DE _BLE_, crèmes, cre\u0300me, &quot;milk&quot;": "wheat-flour cream cream milk",
        "Weizenvollkornschrot, Magermilchpulver": "wheat milk",
        "Buchweizenschrot, Milchsäure": "buckwheat",
        "tarwebloem, vetemjöl, wholewheat": "wheat wheat wheat",
        "mąka pszenna, mleka": "wheat milk",
        "farine de froment, lait3%, crème²": "flour wheat milk cream",
        "goat, laitue, buttercup, price": "",
    },
    "a word of another language": {
        "Sugar. Keep at room temperature.": "sugar",
        "suiker, room": "sugar cream",
        "Sugar. Not for babies": "sugar",
        "Sugar, melk": "sugar milk",
    },
    "declared": {
        "Butter (milk), salt": "butter !milk salt",
        "Butter (cream, salt)": "butter cream salt",
        "Rice. Contains: milk, wheat. Salt": "rice !milk !wheat salt",
        "flavour (contains milk and wheat), salt": "!milk !wheat salt",
        "Allergens: milk": "!milk",
        "Rice, contains 2% or less of: wheat, salt": "rice wheat salt",
        "Contient du lait. Enthält Weizen. Bevat melk. Innehåller vete": "!milk !wheat !milk !wheat",
        "Contiene leche. Contém trigo. Zawiera mleko": "!milk !wheat !milk",
    },
    "traces": {
        "Rice. May contain wheat, milk and oats. Salt": "rice ?wheat ?milk ?oat salt",
        "Rice may contain wheat": "rice ?wheat",
        "Made on a line that also handles wheat": "?wheat",
        "Nuts. May contain nuts": "nut ?nut",
        "May contain\nmilk\r\n\r\nWheat flour": "?milk wheat-flour",
        "Contains traces of milk": "?milk",
        "May contain traces of the following: milk": "?milk",
        "May contain oats (gluten), milk": "?oat ?gluten ?milk",
        "chocolate (sugar, may contain milk), wheat flour": "sugar ?milk wheat-flour",
        "May contain oats, contains milk": "?oat !milk",
        "May contain oats Ingredients: wheat": "?oat wheat",
        "May contain one or more of the following: wheat, rice": "wheat rice",
        "Traces éventuelles de lait, blé": "?milk ?wheat",
        "Kann Milch, Weizen und Reis enthalten": "?milk ?wheat ?rice",
        "Kan melk, tarwe bevatten": "?milk ?wheat",
        "Puede contener leche. Può contenere latte. Pode conter trigo": "?milk ?milk ?wheat",
        "Może zawierać pszenicę. Kan innehålla spår av mjölk": "?wheat ?milk",
    },
    "denials": {
        "Gluten free. No milk. Without wheat flour. Without milk or oats": "",
        "Wheat and gluten free": "",
        "milk and sugar free chocolate": "milk",
        "non fat milk, no salt butter": "milk butter",
        "Not gluten-free": "gluten",
        "Free from wheat, milk and oats. Salt": "salt",
        "Contains no milk, wheat or oats": "",
        "Contains no milk, made with rice, wheat": "rice wheat",
        "Rice, free from gluten, milk": "rice milk",
        "sans farine de blé, sans sucre, lait": "milk",
        "glutenfrei, ohne Milch, sin trigo, senza glutine, zonder melk, bezglutenowy, utan vete": "",
        "Açúcar. NÃO CONTÉM GLÚTEN": "sugar",
        "açúcar no leite": "sugar milk",
    },
    "line breaks and bullets": {
        "sugar\nrice\nmilk\nsalt": "sugar rice milk salt",
        "coconut\r\nmilk": "milk",
        "sugar ● coconut ● milk ▪ cocoa ▪ butter · coconut * milk": "sugar milk butter milk",
        "- coconut\n- milk": "milk",
        "sugar, coconut<br>milk": "sugar coconut-milk",
        "sugar, coconut\nmilk, salt": "sugar coconut-milk salt",
        "SUGAR, COCOA\nBUTTER, SALT": "sugar cocoa-butter salt",
        "sugar, coconut\nMilk, salt": "sugar milk salt",
        "coconut\tmilk": "milk",
    },
    "broken and glued words": {
        "Wei- zenmehl, Wei-\nzen, Mil-ch, Vollkornwei- zenschrot": "wheat flour wheat milk wheat",
        "Wei\u00adzen, mi\u200blk, bu\u2060tter, \ufeffcream": "wheat milk butter cream",
        "Kakao_butter_, Buch-\nweizen, <b>Weizen</b>mehl": "buckwheat wheat flour",
        "lechedesnatada, harinadetrigo, sugarmilk, cocoabutter": "milk wheat sugar milk cocoa-butter",
        "crÃ¨me, blÃ©, mjÃ¶lk": "cream wheat milk",
        "ｍｉｌｋ, ﬂour": "milk flour",
        "m\u0456lk, \u0441ream": "milk cream",
        "Weizen- und Reismehl": "wheat rice flour",
    },
    "inflections and everyday names": {
        "Zucker, Sahne, Rahm, Molkenpulver": "sugar cream cream milk",
        "Cukier, glutenu, pszenicę, mlekiem, masła": "gluten wheat milk butter",
        "suiker, yoghurt, kaas, tarwezetmeel": "sugar milk milk wheat",
        "Zucker, Erdnüsse, Kokosnüsse, Muskatnuss, Nüssen": "sugar nut",
        "oat milk powder, poudre de lait de coco": "oat coconut-milk",
        "Buchweizenmehl, Kokosmilchpulver": "buckwheat flour",
        "vegan yogurt cultures, vegan butter": "",
    },
    "where wording ends": {
        "Free from gluten\nMilk, sugar": "milk sugar",
        "Free from gluten; milk, sugar": "milk sugar",
        "Free from gluten: milk, sugar": "milk sugar",
        "Free from: gluten, milk. Sugar": "sugar",
        "Free from gluten, milk, sugar (12%), salt": "milk sugar salt",
        "May contain nuts\nWheat flour, sugar": "?nut wheat-flour sugar",
        "May contain nuts • wheat flour • sugar": "?nut wheat-flour sugar",
        "May contain nuts,\nMilk and\nWheat": "?nut ?milk ?wheat",
        "May contain:\nMilk\nNuts\nWheat flour, sugar": "?milk ?nut wheat-flour sugar",
        "Kann Milch enthalten, Weizen, Zucker": "?milk wheat sugar",
        "Kann enthalten: Milch, Weizen": "?milk ?wheat",
        "Kann u.a. Milch bzw. Weizen enthalten": "?milk ?wheat",
        "May contain cereals, e.g. wheat": "?wheat",
        "Kan innehålla spår av bl.a. mjölk": "?milk",
    },
    "claims that are disowned": {
        "We cannot guarantee that this product is gluten free": "?gluten",
        "We can't guarantee it is free from nuts, milk": "?nut ?milk",
        "Not guaranteed nut, gluten free. Milk free": "?nut ?gluten",
        "Nous ne pouvons pas garantir que ce produit est sans gluten": "?gluten",
        "Wir können nicht garantieren, dass es glutenfrei ist": "?gluten",
        "Not suitable for people with a milk allergy": "?milk",
        "Not suitable for a gluten-free diet": "?gluten",
        "It isn't milk free. No longer gluten free. 99% wheat free": "milk gluten wheat",
        "Fast glutenfrei. Presque sans lait. 100% wheat free": "gluten milk",
        "Not suitable for coeliacs": "?gluten",
    },
    "advice": {
        "For allergens, including cereals containing gluten, see ingredients in bold": "",
        "Contains allergens, including cereals containing gluten": "!gluten",
        "Suitable for people intolerant to gluten. Suitable for a milk allergy": "",
        "Suitable for vegetarians wheat flour, sugar": "wheat-flour sugar",
        "Sugar. Serve with milk, cream or butter. Salt": "sugar salt",
        "Suiker. Lekker met warme melk": "sugar",
        "Rice served with cream": "rice cream",
        "Rice, serve with milk, wheat flour": "rice wheat-flour",
    },
}


def said(text, knowledge):
    names = [name for name in knowledge.taxonomy.reader.read(text).names if name.standing in SIGNS]
    bulk = BulkReader(knowledge.taxonomy.reader)
    in_bulk = bulk.read(bulk.cut(pl.Series([text])).terms).names.filter(pl.col("ingredient") != "")
    plainly = knowledge.taxonomy.reader.read(text).names
    expected = {(key, name.standing) for name in plainly for key in name.ingredients}
    assert set(in_bulk.select("ingredient", "standing").rows()) == expected, text
    return " ".join(SIGNS[name.standing] + key.removeprefix("en:") for name in names for key in name.ingredients)


@pytest.mark.parametrize("kind", CASES)
def test_what_a_text_says(kind):
    knowledge = pantry.knowledge()
    assert {text: said(text, knowledge) for text in CASES[kind]} == CASES[kind]


def test_each_word_has_a_role_and_its_place_in_the_printed_text():
    text = "_Wei\u00adzen_schrot 12% & crÃ¨me, blorp. Sans sucre. May contain milk"
    stretches = pantry.knowledge().taxonomy.reader.read(text).stretches
    assert [(text[each.start : each.end], each.role) for each in stretches if each.words != "schrot"] == [
        ("Wei\u00adzen", Role.NAME),
        ("12", Role.NUMBER),
        ("&", Role.FILLER),
        ("crÃ¨me", Role.NAME),
        ("blorp", Role.UNREAD),
        ("Sans", Role.DENIAL),
        ("sucre", Role.NAME),
        ("May contain", Role.WARNING),
        ("milk", Role.NAME),
    ]


@pytest.mark.parametrize(
    ("entry", "mentioned"),
    [("en:wheat-flour", ["en:wheat", "en:flour"]), ("en:cocoa-butter", []), ("en:buckwheat", ["en:buckwheat"])],
)
def test_a_name_read_without_its_entry_shows_what_it_mentions(entry, mentioned):
    reading = pantry.knowledge().taxonomy.reader.read_tag(entry, without=entry)
    assert [key for name in reading.names for key in name.ingredients] == mentioned


@pytest.mark.parametrize("language", phrasebook.LANGUAGES)
def test_every_language_names_the_fourteen_allergens(language):
    keys = "gluten crustacean egg fish peanut soya milk nut celery mustard sesame sulfite lupin-bean mollusc"
    assert all(everyday.names(language)[key] for key in keys.split())


def test_wording_hides_nothing_in_an_endless_phrase():
    assert said("may contain " + "x " * 1500 + "no milk", pantry.knowledge()) == "milk"


@pytest.mark.parametrize(
    ("decided", "text", "expected"),
    [
        ({"en:atta": "en:wheat-flour"}, "Rice, atta", "rice wheat-flour"),
        ({"en:tiger-milk": "en:rice"}, "Tiger milk, milk", "rice milk"),
        ({"en:oat-milk": "en:gluten-free-oats"}, "Oat milk", "gluten-free-oats"),
        ({"en:flour": "en:wheat-flour"}, "Flour", "wheat-flour"),
        ({"en:cream": None}, "Cream, milk", "milk"),
        ({"en:may-contain-milk": None, "en:some-milk": None}, "Some milk. May contain milk", "milk ?milk"),
        ({"en:milk": ""}, "Milk", "milk"),
    ],
)
def test_curators_names_count_but_an_ignored_or_disputed_word_hides_nothing(decided, text, expected):
    knowledge = pantry.knowledge()
    assert said(text, replace(knowledge, taxonomy=replace(knowledge.taxonomy, decided=decided))) == expected
