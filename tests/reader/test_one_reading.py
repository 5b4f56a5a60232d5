"""Words that stop an `ok` in a label's text also stop it as an allergen tag, and make a suspect as a tag."""

import random

import pytest

from tests.answers import pantry
from workbench.answers.answer import Method, answer_for
from workbench.answers.label import Label
from workbench.knowledge.caution import CAUTIOUS, Answer
from workbench.language import everyday, phrasebook
from workbench.language.tags import tag_form

CONDITIONS = ("coeliac", "lactose", "fodmap")
OTHER_WORDS = [
    "and",
    "with",
    "sans",
    "free",
    "not",
    "may",
    "contain",
    "traces",
    "de",
    "frei",
    "pulver",
    "powder",
    "organic",
    "blorp",
    "12",
    "ohne",
    "no",
]


def phrases(seed, count):
    """Without punctuation, which a tag's form has lost. A word may be glued to the next."""
    dice = random.Random(seed)
    in_taxonomy = [name for entry in pantry.TAXONOMY.values() for name in entry["name"].values()]
    ours = [name for language in everyday.LANGUAGES for own in everyday.names(language).values() for name in own]
    for _ in range(count):
        words = [dice.choice(dice.choice([in_taxonomy, ours, OTHER_WORDS])) for _ in range(dice.randint(1, 4))]
        text = "".join(word + dice.choice("     s") for word in words).strip()
        yield text, tag_form(dice.choice([*phrasebook.LANGUAGES, "fi"]), text)


@pytest.mark.parametrize("seed", range(4))
def test_the_text_the_allergens_and_the_suspects_agree(seed):
    knowledge = pantry.knowledge()

    def judged(condition, **evidence):
        return answer_for(Label("1001", ("en:rice",), **evidence), condition, knowledge, Method())

    stopped = 0
    for text, tag in phrases(seed, 400):
        for condition in CONDITIONS:
            in_text = judged(condition, text=text)
            if in_text.avoided_traces or any(doubt.ingredient for doubt in in_text.doubts):
                stopped += 1
                assert judged(condition, allergens=(tag,)).answer != Answer.OK, (text, tag, condition)
                is_cautious = knowledge.verdicts(tag).get(condition) in CAUTIOUS
                assert is_cautious or knowledge.tag_suspicion(tag, condition), (text, tag, condition)
    assert stopped > 100
