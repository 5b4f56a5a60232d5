"""What is read from a label's text. A declared name is marked with !, and a trace with ?."""

from dataclasses import replace

import polars as pl
import pytest

from tests.answers import pantry
from workbench.answers.evidence import evidence_under
from workbench.answers.phrases import Role

SIGNS = {Role.INGREDIENT: "", Role.DECLARED: "!", Role.TRACE: "?"}
CASES = {
    "the longest name wins": {
        "Coconut milk, cream of tartar, cocoa butter": "coconut-milk cocoa-butter",
        "BUCKWHEAT flour; farine de blé noir": "buckwheat flour buckwheat",
        "coconut milk powder, almond milk, butter beans": "",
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
        "Nuts. May contain nuts": "nut ?nut ?tree-nut",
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


def read(text, knowledge):
    evidence = evidence_under(knowledge)
    said = [(each.ingredient, each.role) for each in evidence.in_text(text)]
    terms, _ = evidence.phrases.split(pl.Series([text]))
    in_bulk = evidence.phrases.said(terms)[0].filter(pl.col("role") != Role.ABSENT.value)
    assert set(in_bulk.select("ingredient", "role").rows()) == set(said)
    return " ".join(SIGNS[role] + ingredient.removeprefix("en:") for ingredient, role in said)


@pytest.mark.parametrize("kind", CASES)
def test_what_a_text_says(kind):
    knowledge = pantry.knowledge()
    assert {text: read(text, knowledge) for text in CASES[kind]} == CASES[kind]


def test_wording_hides_nothing_in_an_endless_phrase():
    assert read("may contain " + "x " * 600 + "no milk", pantry.knowledge()) == "milk"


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
    assert read(text, replace(knowledge, taxonomy=replace(knowledge.taxonomy, decided=decided))) == expected
