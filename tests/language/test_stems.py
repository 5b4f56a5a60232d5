import pytest

from workbench.language.stems import is_plural, stem


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("en", "cherry cherries"),
        ("en", "tomato tomatoes"),
        ("fr", "poireau poireaux"),
        ("de", "erbse erbsen"),
        ("it", "mela mele"),
        ("pl", "mleko mleka mlekiem"),
    ],
)
def test_the_forms_of_a_word_have_one_stem(language, forms):
    assert len({stem(form, language) for form in forms.split()}) == 1
    assert len({stem(form) for form in forms.split()}) == 1


@pytest.mark.parametrize(
    ("language", "one", "other"), [("it", "mele", "mel"), ("sv", "fruktos", "frukt"), ("fr", "moulu", "moule")]
)
def test_a_word_loses_only_its_own_language_s_endings(language, one, other):
    assert stem(one, language) != stem(other, language)


def test_plurals():
    assert is_plural("berries", "berry") and is_plural("chou", "choux")
    assert not is_plural("pea", "pear") and not is_plural("salt", "salt")
