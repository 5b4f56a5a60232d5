import re

import pytest

from workbench.errors import WorkbenchError
from workbench.language import denials, phrasebook
from workbench.language.tags import plain


def test_each_language_has_a_file():
    assert {path.stem for path in phrasebook.FOLDER.iterdir()} == set(phrasebook.LANGUAGES)


@pytest.mark.parametrize("language", phrasebook.LANGUAGES)
def test_every_list_is_explained_in_the_english_file_and_every_phrase_is_well_formed(language):
    own = phrasebook.lists(language)
    assert own.keys() <= phrasebook.lists("en").keys()
    # That list alone is written as it is printed.
    for key, phrases in ((key, own[key]) for key in own.keys() - {"text.unbroken"}):
        assert not phrasebook.pattern(key, language=language).fullmatch(""), key
        for phrase in phrases:
            assert re.fullmatch(r"(?:[a-z0-9 ()\[\]|*#^$>/]|\.\.\d+ |\{\w+\.\w+\})+", phrase), phrase
            for named in re.findall(r"\{(.*?)\}", phrase):
                assert own.get(named), f"{phrase} needs the list {named}"


def test_a_misspelt_list_is_an_error_and_no_empty_list():
    with pytest.raises(WorkbenchError, match=r"denial\.befor"):
        phrasebook.pattern("denial.befor")


@pytest.mark.parametrize(
    ("key", "text", "found"),
    [
        ("traces.warnings", "Oats. May also contain nuts", "may also contain"),
        ("traces.warnings", "may one two three four contain", None),
        ("traces.warnings", "traces of nuts", "traces of"),
        ("traces.warnings", "Może zawierać mleko", "moze zawierac"),
        ("traces.warnings", "fabriqué dans un atelier", "fabrique dans un atelier"),
        ("label.frames", "less than 2.5% of salt", "less than 2 5 of"),
        ("label.frames", "sauce made from beans", None),
        ("denial.before", "zero lactose", "zero"),
        ("denial.before", "farina tipo zero", None),
        ("denial.before", "nougat", None),
    ],
)
def test_the_notation(key, text, found):
    match = phrasebook.pattern(key).search(plain(text))
    assert (match and match[0]) == found


@pytest.mark.parametrize(
    ("language", "text", "absent"),
    [
        ("en", "no added sugar or salt", ["sugar", "salt"]),
        ("en", "doesn't contain milk", ["milk"]),
        ("en", "milk free from lactose", ["lactose"]),
        ("en", "egg free range", []),
        ("en", "red no 40", []),
        ("en", "not certified gluten-free", []),
        ("fr", "ni lait ni œuf", ["lait", "oeuf"]),
        ("de", "glutenfreies Mehl", ["gluten"]),
        ("pl", "mąka bezglutenowa", ["glutenowa"]),
        ("sv", "gluten fri", ["gluten"]),
        ("it", "cipolla fritt", []),
        ("pt", "cozido no leite", []),
    ],
)
def test_what_a_text_denies(language, text, absent):
    text = plain(text)
    assert [text[start:end] for denial in denials.find(text, language) for start, end in denial.absent] == absent
