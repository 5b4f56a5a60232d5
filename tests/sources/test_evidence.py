"""What a catalog knows of a label beside its tags: the printed list, allergens, traces, claims and categories."""

import csv
import json

import polars as pl
import pytest
import xlsxwriter

import workbench
from tests.worlds import TINY, load, write
from workbench import WorkbenchError
from workbench.settings import resolve
from workbench.sources import connect, replay
from workbench.sources.catalog import EVIDENCE
from workbench.sources.queries import Queries, Scope

OATS = ["en:oat", "en:cereal", "en:pure-oat"]
ROWS = [
    {
        "barcode": "1001",
        "ingredients_tags": OATS,
        "ingredients_original_tags": ["en:pure-oat", "en:oat", "en:pure-oat"],
        "allergens_tags": ["en:soybeans", "de:Hühner Eiweiss"],
        "traces_tags": ["en:nuts", "en:gluten"],
        "labels_tags": ["en:no-gluten"],
        "categories_tags": ["en:cereals"],
    },
    {"barcode": "1002", "ingredients_tags": OATS, "ingredients_original_tags": ["en:pure-oat"], "traces_tags": []},
    {"barcode": "1003", "ingredients_tags": OATS, "allergens_tags": ["en:milk"]},
    {"barcode": "1004", "ingredients_tags": OATS, "status": "withheld", "allergens_tags": ["en:eggs"]},
]
COLUMNS = ["barcode", "ingredients_tags", "status", *EVIDENCE]
EXPECTED = [(row["barcode"], *(row.get(name) or None for name in EVIDENCE)) for row in ROWS]


def joined(value):
    return ",".join(value) if isinstance(value, list) else value


def saved(form, renamed, request):
    header = [renamed.get(name, name) for name in COLUMNS]
    cells = [[joined(row.get(name)) for name in COLUMNS] for row in ROWS]
    objects = [{renamed.get(name, name): value for name, value in row.items()} for row in ROWS]
    match form:
        case "jsonl":
            return write("c.jsonl", "\n".join(map(json.dumps, objects)))
        case "api":
            return write("c.json", json.dumps({"products": objects}, indent=1))
        case "csv" | "tsv":
            with write("c.csv", "").open("w", newline="", encoding="utf-8") as file:
                csv.writer(file, delimiter={"csv": ",", "tsv": "\t"}[form]).writerows([header, *cells])
            return "c.csv"
        case "xlsx":
            with xlsxwriter.Workbook("c.xlsx") as book:
                sheet = book.add_worksheet()
                for number, row in enumerate([header, *cells]):
                    sheet.write_row(number, 0, row)
            return "c.xlsx"
        case "parquet":
            pl.DataFrame(objects).write_parquet("c.parquet")
            return "c.parquet"
        case "parquet of text":
            pl.DataFrame(cells, header, orient="row").write_parquet("c.parquet")
            return "c.parquet"
    url = load(request.getfixturevalue("postgres"), [])
    database = request.getfixturevalue("database")
    types = [f"{name} text" if name in ("barcode", "status") else f"{name} text[]" for name in header]
    database.execute(f"drop table catalog.products; create table catalog.products ({', '.join(types)})")
    with database.cursor().copy("copy catalog.products from stdin") as copy:
        for row in reversed(ROWS):
            copy.write_row([row.get(name) for name in COLUMNS])
    return url


def asked(question, **settings):
    catalog = connect.catalog(resolve(**settings))
    with catalog.transaction() as view:
        return question(Queries(view, Scope()))


def evidence(**settings):
    labels = asked(lambda queries: queries.labels([row["barcode"] for row in ROWS]), **settings)
    return labels.select("barcode", *EVIDENCE.values()).sort("barcode").rows()


@pytest.mark.parametrize("form", ["jsonl", "api", "csv", "tsv", "xlsx", "parquet", "parquet of text", "postgres"])
@pytest.mark.parametrize("renamed", [{}, {"allergens_tags": "allergens"}, {"traces_tags": "may_contain"}])
def test_every_form_gives_the_evidence_and_a_snapshot_keeps_it(form, renamed, request):
    settings = {"catalog": saved(form, renamed, request)}
    if "traces_tags" in renamed:
        settings["columns"] = renamed
    assert evidence(**settings) == EXPECTED
    assert evidence(**settings) == EXPECTED, "from the cache"
    assert evidence(catalog=workbench.snapshot("kept.parquet", **settings)) == EXPECTED


def test_the_parsed_allergens_are_preferred_to_the_typed_ones():
    rows = [
        {"code": "1001", "ingredients_tags": ["en:a"], "allergens": "Lait", "allergens_tags": ["en:milk", "en:eggs"]},
        {"code": "1002", "ingredients_tags": ["en:a"], "allergens": "en:milk", "old": {"allergens_tags": []}},
    ]
    found = evidence(catalog=write("c.jsonl", "\n".join(map(json.dumps, rows))))
    assert [allergens for _, _, allergens, *_ in found] == [["en:milk", "en:eggs"], ["en:milk"]]


def test_a_catalog_tells_which_evidence_it_has():
    line = json.dumps({"code": "1001", "ingredients_tags": ["en:a"], "traces_tags": []})
    for path, expected in ((TINY["catalog"], set()), (write("c.jsonl", line), {"traces_tags"})):
        catalog = connect.catalog(resolve(catalog=path))
        with catalog.transaction():
            assert EVIDENCE.keys() & catalog.columns() == expected


def test_evidence_that_is_no_list_is_refused_by_its_column():
    line = json.dumps({"code": "1001", "ingredients_tags": ["en:a"], "traces_tags": {"milk": True}})
    with pytest.raises(WorkbenchError, match=r"line 1: in traces_tags, .* is not a list"):
        evidence(catalog=write("c.jsonl", line))


@pytest.mark.parametrize("form", ["jsonl", "parquet", "postgres"])
def test_the_served_labels_come_in_batches_and_in_order(form, request, monkeypatch):
    monkeypatch.setattr(replay, "_BATCH", 2)
    monkeypatch.setattr("workbench.sources.postgres._FIRST_BATCH", 2)
    catalog = saved(form, {}, request)
    batches = asked(lambda queries: list(queries.served_labels()), catalog=catalog)
    assert [batch["barcode"].to_list() for batch in batches] == [["1001", "1002"], ["1003"]]
    one_by_one = asked(lambda queries: queries.labels(["1001", "1002", "1003"]), catalog=catalog)
    assert pl.concat(batches).equals(one_by_one.sort("barcode"))


@pytest.mark.parametrize("form", ["jsonl", "parquet", "postgres"])
def test_the_printed_list_counts(form, request):
    taxonomy = {"en:cereal": {}, "en:oat": {"parents": ["en:cereal"]}, "en:pure-oat": {"parents": ["en:oat"]}}
    files = {"catalog": saved(form, {}, request), "taxonomy": write("taxonomy.json", json.dumps(taxonomy))}
    files["scans"] = write("scans.csv", "month,barcode,count\n2026-09,1001,1\n2026-09,1002,2\n")
    # A file's second answer comes from the cache.
    for _ in range(2):
        measurement = workbench.measure(**files)
        totals = measurement.queue("all").select("tag", "products", "live")
        assert totals.rows() == [("en:pure-oat", 3, 3), ("en:oat", 1, 1)]
    assert workbench.explain(measurement, "en:oat").products["barcode"].to_list() == ["1001"]
