"""Label text, allergen tags and suspects are filters over one reader, so they cannot disagree on a word."""

import random

import pytest

from tests.answers import pantry
from tests.worlds import World, product
from workbench import product as look_up
from workbench.knowledge import state
from workbench.language import everyday, phrasebook
from workbench.language.tags import tag_form
from workbench.settings import resolve

AROUND = ["", "", "poudre de", "dried", "mystery", "Bio", "extract", "12", "sugar and", "may contain", "contains"]


def phrases(chance):
    """Names of the taxonomy and everyday ones, in any language and with other words around them."""
    names = [name for entry in pantry.TAXONOMY.values() for name in entry["name"].items()]
    common = [
        (language, name)
        for language in phrasebook.LANGUAGES
        for own in everyday.names(language).values()
        for name in own[:3]
    ]
    for _ in range(40):
        language, name = chance.choice(chance.choice([names, common]))
        words = [chance.choice(AROUND), name + chance.choice(["", "", "s", "pulver"]), chance.choice(AROUND[:8])]
        yield chance.choice([language, language, "en", "fr"]), " ".join(filter(None, words))


@pytest.mark.parametrize("seed", range(5))
def test_words_that_stop_an_ok_in_the_text_stop_it_as_an_allergen_and_make_a_suspect(seed):
    tried = list(phrases(random.Random(seed)))
    products = []
    for number, (language, words) in enumerate(tried):
        # Enough of the text is known that only a name can stop the ok.
        text = f"Rice, salt, sugar, rice flour, cocoa butter, {words}."
        products.append(product(10_000 + number, ["en:rice"], ingredients_text=text))
        products.append(product(20_000 + number, ["en:rice"], allergens_tags=[tag_form(language, words)]))
    files = World(products, [], pantry.TAXONOMY, pantry.RULES).files()
    knowledge = state.load(resolve(**files))
    found = look_up([each["barcode"] for each in products], **files)

    stopped = 0
    for (language, words), in_text, as_allergen in zip(tried, found[::2], found[1::2], strict=True):
        tag = tag_form(language, words)
        for condition, answer in in_text.answers.items():
            if answer == "ok" or any(doubt.kind == "unread" for doubt in in_text.doubts):
                continue
            stopped += 1
            assert as_allergen.answers[condition] != "ok", (tag, condition)
            is_named = knowledge.taxonomy.identify(tag) is not None
            verdict = knowledge.verdicts(tag).get(condition)
            cautious_parts = knowledge.cautious(knowledge.taxonomy.ingredients_of(tag), condition)
            is_cautious = verdict in ("limit", "avoid") or cautious_parts or (is_named and verdict is None)
            assert is_cautious or knowledge.tag_suspicion(tag, condition), (tag, condition)
    assert stopped > 10
