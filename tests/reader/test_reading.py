"""What is read from a label's text. A declared name is marked with !, and a trace with ?."""

import pytest

from tests.answers import pantry
from workbench.language import everyday, phrasebook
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
}


def said(text, knowledge):
    names = [name for name in knowledge.taxonomy.reader.read(text).names if name.standing in SIGNS]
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
