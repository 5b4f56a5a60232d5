import contextlib
import json

import pytest
from hypothesis import given, settings, strategies as st

import workbench
from tests.worlds import TINY, taxonomy_of, write
from workbench.knowledge import rules, taxonomy_files
from workbench.knowledge.rules import Rule
from workbench.knowledge.taxonomy import Entry
from workbench.knowledge.treatments import BROUGHT
from workbench.knowledge.verdicts import RuleBook
from workbench.language.tags import tag_form

SOURCE = """\
synonyms:en: fiber, fibre
stopwords:fr: de, la

en: Alcohol, spirits
# A comment does not end an entry.
fr: alcool
vegan:en: yes

< fr: Alcool
en: butane-1,3-diol, salt\\, fine
xx: E1502

en: red a

en: red

fr: pâté de campagne, pâté

de: Möhre
fr: pâte

fr: pâte à tarte

< en: nowhere
< en: from the other file
en: orphan

< en: egg
en: hen

< en: hen
en: egg
"""


@pytest.mark.parametrize(
    ("language", "name", "tag"),
    [
        ("fr", " Œufs d'élevage, 2.5% ", "fr:oeufs-d-elevage-2-5"),
        ("de", "Mo\u0308hre", "de:möhre"),
        ("sk", "Čaj_zelený", "sk:čaj-zeleny"),
        ("hi", "चीनी", "hi:चीनी"),
    ],
)
def test_tag_form(language, name, tag):
    assert tag_form(language, name) == tag


def test_the_source_form_loads_and_reports_with_file_and_line():
    write("source/a.txt", SOURCE)
    write("source/b.txt", "en: other, from the other file\n")
    taxonomy = taxonomy_files.load(["source"])
    assert taxonomy.entries["en:butane-1-3-diol"].names["en"] == ("butane-1,3-diol", "salt, fine")
    assert taxonomy.ancestors("en:butane-1-3-diol") == {"en:alcohol"}
    assert taxonomy.ancestors("en:orphan") == {"en:other"}
    assert len(taxonomy.entries) == 11 + len(BROUGHT)
    named = {"en:red-a": "en:red-a", "en:red": "en:red", "de:möhre": "de:möhre", "it:e1502": "en:butane-1-3-diol"}
    for tag, ingredient in (named | dict.fromkeys(["fr:pate", "de:mohre", "e1502", "en:fibre", "de:alcool"])).items():
        assert taxonomy.identify(tag) == ingredient
    problems = dict(workbench.lint(taxonomy="source").select("kind", "where").rows())
    assert problems.pop("cycle") in ("source/a.txt, line 28", "source/a.txt, line 31")
    assert problems == {"unknown parent": "source/a.txt, line 24", "name collision": "source/a.txt, line 20"}


def test_an_additive_s_part_gets_the_id_that_catalogs_store():
    write("a.txt", "en: E322(i), Lecithin\n\n< en: E322i\n< en: E322(i)\nen: soya lecithin\n\nen: iron(ii) oxide\n")
    taxonomy = taxonomy_files.load(["a.txt"])
    assert list(taxonomy.entries) == ["en:e322i", "en:soya-lecithin", "en:iron-ii-oxide", *BROUGHT]
    assert taxonomy.identify("en:e322-i") == "en:e322i"
    assert taxonomy.entries["en:soya-lecithin"].parents == ("en:e322i",)
    assert taxonomy.problems == ()


PIECES = [
    "en:",
    "fr: ",
    "xx:",
    "< ",
    "<en:",
    "a",
    "b",
    "é",
    ",",
    "\\,",
    "1",
    "#",
    "\n",
    "\n\n",
    "synonyms:",
    ":",
    "\0",
    "\r",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=50).map("".join))
def test_any_source_text_loads_soundly_or_is_refused(text):
    with contextlib.suppress(workbench.WorkbenchError):
        taxonomy = taxonomy_files.load([write("fuzz.txt", text)])
        for key, entry in taxonomy.entries.items():
            assert key not in taxonomy.ancestors(key)
            assert set(entry.parents) <= taxonomy.entries.keys()


def test_json_files_add_up_and_may_lack_names():
    first = write("a.json", json.dumps({"en:a": {"name": None}, "fr:b": {"name": {"fr": "bé", "en": None}}}))
    second = write("b.json", json.dumps({"fr:b": {"parents": ["en:a"], "synonyms": {"en": ["bee"]}}}))
    taxonomy = taxonomy_files.load([first, second])
    assert (taxonomy.identify("en:bee"), taxonomy.ancestors("fr:b"), taxonomy.label("en:a")) == ("fr:b", {"en:a"}, "a")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[]", "not a JSON object"),
        ('{"count": 3}', "not an entry"),
        ('{"en:a": {"parents": [1]}}', "not an entry"),
        ('{\n"en:a": ', "line 2"),
        (json.dumps({f"en:{n}": {"parents": [f"en:{n + 1}"]} for n in range(150)}), "nesting"),
    ],
    ids=range(5),
)
def test_a_bad_taxonomy_is_refused(content, message):
    with pytest.raises(workbench.WorkbenchError, match=message):
        taxonomy_files.load([write("bad.json", content)])


FAMILY = taxonomy_of(
    [Entry("top"), Entry("side"), Entry("mid", parents=("top",)), Entry("low", parents=("mid", "side"))]
)


@pytest.mark.parametrize(
    ("given_rules", "verdict"),
    [
        ([], None),
        ([("top", "limit")], "limit"),
        ([("top", "avoid", "self")], None),
        ([("top", "avoid"), ("mid", "ok")], "ok"),
        ([("top", "avoid"), ("mid", "ok", "self")], "avoid"),
        ([("mid", "ok"), ("side", "limit")], "limit"),
        ([("top", "avoid"), ("side", "ok")], "avoid"),
        ([("side", "avoid"), ("low", "ok", "self")], "ok"),
        ([("low", "ok"), ("low", "limit")], "limit"),
    ],
)
def test_inheritance(given_rules, verdict):
    book = RuleBook.of([Rule("c", *rule) for rule in given_rules], FAMILY)
    assert book.verdict("low", "c") == verdict
    assert book.scores("low", "c") == (verdict is not None)
    assert not book.scores("low", "other")


def test_typed_rules_find_their_ingredient_or_are_reported():
    path = write(
        "rules.csv", "Condition,Ingredient,Verdict,Scope\nCoeliac,Citric Acid,OK\ncoeliac,en:oatz,Limit,Self\n"
    )
    measurement = workbench.measure(**TINY | {"rules": path}, condition="COELIAC")
    assert "en:e330" not in measurement.queue("unscored")["tag"]
    assert "line 3: en:oatz is not in the taxonomy" in measurement.warnings[0]
    with pytest.raises(workbench.WorkbenchError, match=r"line 2.*ok, limit or avoid"):
        rules.load([write("bad.csv", "condition,ingredient,verdict\nc,en:oat,maybe\n")])
