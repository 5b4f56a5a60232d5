"""A product has one label, one answer and one fingerprint, whichever form the catalog has."""

import csv
import hashlib
import json
import random
import sys

import psycopg
import pytest

import workbench
from tests.answers import pantry
from tests.sources.catalog_forms import every_form, load
from tests.worlds import write
from workbench import WorkbenchError
from workbench.answers.label import fingerprints_of
from workbench.answers.reading import label_of
from workbench.export import fingerprint_sql
from workbench.files import cells
from workbench.settings import resolve
from workbench.sources import connect, postgres_columns, prose
from workbench.sources.queries import Queries, Scope

TEXTS = [
    *(None, None, "", " \u00a0", "Rice, salt", " Rice,\r\nsalt\r", "Riz, bl&eacute;\u202f", "Riz, bl&amp;eacute;"),
    *('"Rice" &quot;salt&quot; &#233; R&D', "Rice\\salt\t\\n\f", "Rice. May contain milk", "Wheat, salt", "[Rice]"),
]
TAGS = ["en:rice", "en:salt", "en:milk", 'fr:d\'été, "bio"', "de:a\\b", "fr:=&gt", "en:a\r\nb", " en:x ", "NULL", ""]


def awkward(seed, count=60):
    dice = random.Random(seed)

    def some(tags):
        return dice.choice([None, [], [None], dice.choices(tags, k=1), dice.choices(tags, k=3)])

    return [
        {
            "barcode": str(1000 + number),
            "ingredients_tags": dice.choice([["en:rice", "en:salt"], some(TAGS)]),
            "product_name": dice.choice(TEXTS),
            "ingredients_original_tags": some(TAGS[:2]),
            "allergens_tags": some(TAGS),
            "allergens": dice.choice([None, "", "en:milk", "Lait, en:wheat"]),
            "traces_tags": some(TAGS),
            "traces": dice.choice([None, None, "en:wheat,en:milk"]),
            "labels_tags": some(TAGS),
            "categories_tags": some(TAGS),
            "ingredients_text_fr": dice.choice(TEXTS),
            "ingredients_text": dice.choice([None, *TEXTS]),
            "ingredients_text_de": dice.choice(TEXTS),
        }
        for number in range(count)
    ]


def served(**settings):
    with connect.catalog(resolve(**settings)).transaction() as view:
        [rows] = Queries(view, Scope()).served_labels()
    return rows.sort("barcode")


def labels(**settings):
    return [label_of(row) for row in served(**settings).iter_rows(named=True)]


def in_sql(database, table="catalog.products", categories=(), **renamed):
    database.execute(fingerprint_sql.definitions(renamed, categories))
    query = f"select label_fingerprint(to_jsonb(product)) from {table} as product order by barcode"
    return [fingerprint for (fingerprint,) in database.execute(query)]


@pytest.mark.parametrize("seed", range(2))
def test_every_form_gives_the_same_answers_and_fingerprints(seed, postgres, database, tmp_path):
    products, files, expected = awkward(seed), pantry.world().files(), None
    for form, settings in every_form(products, postgres, tmp_path):
        rows = served(**settings)
        fingerprints = [label_of(row).fingerprint for row in rows.iter_rows(named=True)]
        answers = [each.answers for each in workbench.product(rows["barcode"].to_list(), **files | settings)]
        found = (rows.select("product_name", "ingredients_text").rows(), fingerprints, answers)
        expected = expected or found
        assert found == expected, form
        assert fingerprints_of(rows).to_list() == fingerprints, form
        if settings["catalog"] == postgres:
            table = settings.get("table", "catalog.products")
            assert in_sql(database, table) == fingerprints, form
            assert fingerprints != in_sql(database, table, TAGS[:4]) == fingerprints_of(rows, TAGS[:4]).to_list(), form
    assert len({own["coeliac"] for own in answers}) > 2


def test_no_form_passes_over_evidence(postgres, tmp_path):
    cases = [
        ({}, "ok"),
        ({"allergens_tags": [], "allergens": "en:wheat"}, "avoid"),
        ({"allergens": "Wheat"}, "avoid"),
        ({"traces": "en:milk, en:wheat"}, "limit"),
        ({"ingredients_text_de": "Rice, wheat"}, "unknown"),
        ({"ingredients_text_de": "Rice. May contain milk", "ingredients_text_uk": "Wheat, rice"}, "unknown"),
        ({"ingredients_text": "Rice, wh&#101;at"}, "unknown"),
        ({"ingredients_text": "Rice, wh&amp;#101;at"}, "unknown"),
    ]
    products = [
        {"barcode": str(1001 + number), "ingredients_tags": ["en:rice"]} | evidence
        for number, (evidence, _) in enumerate(cases)
    ]
    files = pantry.world().files()
    for form, settings in every_form(products, postgres, tmp_path):
        found = workbench.product([each["barcode"] for each in products], **files | settings)
        assert [each.answers["coeliac"] for each in found] == [answer for _, answer in cases], form


def list_cells(seed, count=300):
    dice = random.Random(seed)
    words = [*TAGS, "de:Hühner Eiweiss", "Lait", "en:a;b", "fr:a\xa0b", "en:[x]", "it:l'uovo", "en:\\x41", None]
    for _ in range(count):
        tags = dice.choices(words, k=dice.randrange(4))
        joined = dice.choice([",", ", ", " ; ", "|", " ", ",\xa0"]).join(filter(None, tags))
        numpy = f"[{' '.join(repr(tag) for tag in tags if tag)}]"
        spelt = dice.choice([joined, joined, json.dumps(tags), repr(tags), numpy, "[en:a, en:b ]", "NaN", "{a, b}"])
        yield dice.choice(["", " "]) + spelt + dice.choice(["", "\n"])


@pytest.mark.parametrize("seed", range(3))
def test_a_list_in_a_text_column_is_read_as_in_a_file(seed, database):
    query = f"select ({postgres_columns.tags_in_text('cell')}) from unnest($1::text[]) as cell"
    spelt = list(list_cells(seed))
    for cell, (tags,) in zip(spelt, psycopg.RawCursor(database).execute(query, [spelt]), strict=True):
        assert list(filter(None, tags or [])) == cells.tags(cell), cell


def test_a_table_of_text_ranks_as_its_csv_does(postgres):
    rows = [
        {"barcode": "1001", "ingredients_tags": "en:rice, en:salt", "countries_tags": "en:france,en:spain"},
        {"barcode": "1002", "ingredients_tags": "en:rice,en:rice", "countries_tags": "en:spain"},
        {"barcode": "1003", "ingredients_tags": "en:milk", "countries_tags": ""},
    ]
    load(postgres, rows, dict.fromkeys(rows[0], "text"))
    with write("c.csv", "").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    for catalog in (postgres, "c.csv"):
        queue = workbench.measure(catalog=catalog, country="en:spain").queue("all")
        assert queue.select("tag", "products").rows() == [("en:rice", 2), ("en:salt", 1)]


@pytest.mark.parametrize("broken", ['["en:milk", en:wheat]', '{"milk": true}'])
def test_a_broken_list_is_refused_and_shown(broken, postgres):
    row = {"barcode": "1001", "ingredients_tags": "en:rice", "traces_tags": broken}
    load(postgres, [row], dict.fromkeys(row, "text"))
    for catalog in (postgres, write("c.jsonl", json.dumps(row))):
        with pytest.raises(WorkbenchError, match="milk"):
            served(catalog=catalog)


def test_columns_with_other_names_give_the_same_fingerprint(postgres, database):
    row = {"barcode": "1001", "tags": "en:rice", "traces": "en:milk", "ingredients_text_fr": "Riz", "listed": "en:a"}
    renamed = {"ingredients_tags": "tags", "allergens_tags": "traces", "categories_tags": "listed"}
    load(postgres, [row], dict.fromkeys(row, "text"))
    for catalog in (postgres, write("c.jsonl", json.dumps(row))):
        [label] = labels(catalog=catalog, columns=renamed)
        assert (label.allergens, label.traces, label.text, label.categories) == (("en:milk",), (), "Riz", ("en:a",))
        assert [label.fingerprint] == in_sql(database, **renamed)


@pytest.mark.parametrize(
    "as_then_read",
    [" Bl&eacute;,\r\nsel ", " Blé,\r\nsel ", "Blé,\nsel"],
    ids=["PostgreSQL or Parquet", "JSONL", "CSV"],
)
def test_a_fingerprint_of_format_3_matches_until_the_label_changes(as_then_read):
    stored = hashlib.md5(f"en:wheat\x1fen:salt\x1e\x1een:gluten\x1e\x1e\x1e{as_then_read}".encode()).hexdigest()
    row = {
        "barcode": "1001",
        "ingredients_tags": ["en:wheat", "en:salt"],
        "allergens_tags": ["en:gluten"],
        "allergens": "Blé",
        "categories_tags": ["en:breads"],
        "ingredients_text": " Bl&eacute;,\r\nsel ",
        "ingredients_text_de": "Weizen, Salz",
    }
    changes = [{}, {"ingredients_text": "Bl&eacute;, lait"}, {"allergens_tags": ["en:milk"]}, {"traces": "en:nuts"}]
    rows = [row | change | {"barcode": str(1001 + number)} for number, change in enumerate(changes)]
    found = labels(catalog=write("c.jsonl", "\n".join(map(json.dumps, rows))))
    assert [label.matches(stored) for label in found] == [True, False, False, False]
    assert [label.matches_start(stored[:12]) for label in found] == [True, False, False, False]


def test_the_spaces_are_those_that_python_trims():
    assert set(prose.SPACES) == {letter for letter in map(chr, range(sys.maxunicode)) if letter.isspace()}
