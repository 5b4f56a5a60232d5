import csv
import gzip
import io
import json
import re
from datetime import date
from pathlib import Path

import duckdb
import polars as pl
import pytest
import xlsxwriter
from polars.testing import assert_frame_equal

import workbench
from tests.worlds import ROOT, TINY, load, messy, tiny_products, write
from workbench import WorkbenchError, limits, notices
from workbench.files import cells, json_values


def results(**changed):
    measurement = workbench.measure(**TINY | changed)
    return [measurement.queue(name).rows() for name in ("all", "unnamed", "unscored", "products")]


def rows_of(name):
    return list(csv.reader(TINY[name].read_text().splitlines()))


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def workbook(rows):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "mmm-yy"}) as book:
        book.add_worksheet("Read me").write(0, 0, "Notes")
        sheet = book.add_worksheet()
        for place, row in enumerate([["A title"], [], *rows]):
            sheet.write_row(place, 1, row)
    return content.getvalue()


SAVED = {
    "semicolons.csv": lambda rows: delimited(rows, delimiter=";"),
    "tabs.txt": lambda rows: delimited(rows, delimiter="\t", quoting=csv.QUOTE_ALL),
    "windows.CSV": lambda rows: "\ufeff" + delimited(rows, lineterminator="\r\n"),
    "mac.csv": lambda rows: delimited(rows, lineterminator="\r"),
    "header.csv": lambda rows: delimited([[f" {name.upper().replace('_', ' ')} " for name in rows[0]], *rows[1:]]),
    "spaces.csv": lambda rows: delimited([[f" {cell} " for cell in row] for row in rows]),
    "title.csv": lambda rows: (
        'sep=,\nExport, "September\n\n' + delimited([rows[0], [], *rows[1:], [""] * len(rows[0])])
    ),
    "reversed.csv": lambda rows: delimited([[*reversed(row), ""] for row in rows]),
    "joined.csv": lambda rows: delimited([*rows[:2], rows[0], *rows[2:]]),
    "a [folder]/packed.csv.gz": lambda rows: gzip.compress(delimited(rows).encode()),
    "book.xlsx": workbook,
}


@pytest.mark.parametrize("table", ["catalog", "scans", "rules"])
@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it_gives_the_clean_result(table, name):
    assert results(**{table: write(name, SAVED[name](rows_of(table)))}) == results()


def off_rows():
    return [
        {"code" if key == "barcode" else key: value for key, value in row.items() if value} for row in tiny_products()
    ]


JSON_FORMS = {
    "dump.jsonl": lambda rows: "\ufeff" + "\r\n\r\n".join(map(json.dumps, rows)),
    "array.json": lambda rows: json.dumps(rows, indent=2),
    "search.json": lambda rows: json.dumps({"count": 6, "products": rows}),
    "replies.ndjson": lambda rows: "\n".join(
        json.dumps({"code": row.pop("code"), "status": 1, "product": row}) for row in rows
    ),
    "types.jsonl": lambda rows: "\n".join(
        json.dumps(row | {"unique_scans_n": f"{row.get('unique_scans_n', 0)}.0"}) for row in rows
    ),
    "dump.jsonl.gz": lambda rows: gzip.compress("\n".join(map(json.dumps, rows)).encode()),
}


@pytest.mark.parametrize("name", JSON_FORMS)
def test_json_forms_stream_to_the_same_result(name, monkeypatch):
    monkeypatch.setattr(json_values, "_CHUNK", 7)
    assert results(catalog=write(name, JSON_FORMS[name](off_rows()))) == results()


@pytest.mark.parametrize(
    "columns",
    [
        "* replace ([{lang: 'fr', text: 'Autre'}, {lang: 'main', text: product_name}] as product_name)",
        "* replace (array_to_string(ingredients_tags, ',') as ingredients_tags)",
        "* replace (unique_scans_n::double as unique_scans_n)",
        "* replace (' ' || barcode as barcode)",
    ],
)
def test_parquet_forms_give_the_same_result(columns):
    pl.DataFrame(tiny_products()).write_parquet("plain.parquet")
    duckdb.sql(f"select {columns} from 'plain.parquet'").write_parquet("other.parquet")
    content = Path("other.parquet").read_bytes()
    for path in (
        write("it's [1]/status=withheld/food.parquet", content),
        write("food.parquet.gz", gzip.compress(content)),
    ):
        assert results(catalog=path) == results()
        assert workbench.explain(workbench.measure(catalog=path), "en:sugr").products["product_name"].to_list() == [
            "Crackers"
        ]


@pytest.mark.parametrize("options", ["", "(format csv)", "(format csv, header)"])
def test_a_psql_copy_gives_the_table_s_ranking(postgres, database, options):
    # The four columns that need no header have no printed list.
    load(postgres, [each | {"ingredients_original_tags": None} for each in messy(1).products])
    with database.cursor().copy(
        f"copy catalog.products (barcode, ingredients_tags, unique_scans_n, status) to stdout {options}"
    ) as copy:
        path = write("copy.txt", b"".join(copy))
    assert results(catalog=path) == results(catalog=postgres)


@pytest.mark.parametrize("seed", range(3))
def test_a_snapshot_replays_to_identical_results(postgres, seed):
    world = messy(seed)
    options = {"country": "en:france", "drop_implied": True}
    for catalog in (load(postgres, world.products), world.files()["catalog"]):
        path = workbench.snapshot("copy.parquet", catalog=catalog, scans=world.files()["scans"])
        assert not {"live", "count"} & set(pl.read_parquet_schema(path))
        for queue in ("all", "unscored", "products"):
            assert_frame_equal(
                world.measure(catalog=path, **options).queue(queue),
                world.measure(catalog=catalog, **options).queue(queue),
            )


def test_a_failed_snapshot_leaves_the_old_one(tmp_path):
    old = workbench.snapshot("copy.parquet", **TINY).read_bytes()
    with pytest.raises(WorkbenchError, match="line 2"):
        workbench.snapshot(
            "copy.parquet", catalog=write("bad.jsonl", '{"code": "1234", "ingredients_tags": []}\n{"code')
        )
    assert Path("copy.parquet").read_bytes() == old
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.jsonl", "copy.parquet"]


def export(*rows):
    """Open Food Facts' wide, tab-separated export, with no quoting."""
    table = [("code", "product_name", "ingredients_tags"), *rows]
    return write("export.csv", "".join("\t".join([*row, *(f"x{n}" for n in range(20))]) + "\n" for row in table))


def test_a_misshapen_export_row_is_skipped_and_located():
    measurement = workbench.measure(
        catalog=export(("1111", "A", "en:a"), ("2222", "B", "en:shifted", "en:b"), ("3333", "en:c"))
    )
    assert measurement.queue("all")["tag"].to_list() == ["en:a"]
    assert "line 3" in measurement.warnings[0] and "line 4" in measurement.warnings[1]


def test_bare_quotes_and_quoted_cells_in_an_export():
    rows = [
        ("1111", '"Best', "en:a"),
        ("2222", '12"', "en:b"),
        ("3333", '"Two\nlines\t""x"""', "en:c"),
        ("4444", '"A" &quot;B&quot;', "en:d"),
    ]
    measurement = workbench.measure(catalog=export(*rows))
    assert (measurement.queue("all")["tag"].to_list(), measurement.warnings) == (["en:a", "en:b", "en:c", "en:d"], ())
    assert workbench.explain(measurement, "en:d").products["product_name"][0] == '"A" "B"'


def test_a_bad_byte_matters_only_in_a_tag_or_a_rule():
    catalog, rules = TINY["catalog"].read_bytes(), TINY["rules"].read_bytes()
    assert (
        results(
            catalog=write("c.csv", catalog.replace(b"Crackers", b"Cr\xe8me")),
            rules=write("r.csv", rules.replace(b"illus", b"\xe9")),
        )
        == results()
    )
    assert (
        results(catalog=write("c.jsonl", JSON_FORMS["dump.jsonl"](off_rows()).encode().replace(b"Crackers", b"\xff")))
        == results()
    )
    for name, content in (
        ("catalog", catalog.replace(b"en:sugr", b"fr:p\xe2te")),
        ("rules", rules.replace(b"coeliac", b"c\x9cliaque")),
    ):
        with pytest.raises(WorkbenchError, match=r"line 2.*--encoding"):
            results(**{name: write("bad.csv", content)})
        assert results(encoding="cp1252", **{name: "bad.csv"})[1]


@pytest.mark.parametrize(
    ("name", "harmless", "harmful"),
    [
        ("t.txt", b"# \xe9\nen: salt\ndescription:fr: s\xe9l\n", b"en: salt\nfr: s\xe9l\n"),
        ("t.json", b'{"en:salt": {"description": {"fr": "\xe9"}}}', b'{"en:salt": {"name": {"fr": "s\xe9l"}}}'),
        ("t.json", b'{"en:salt": {"description": {"fr": "\\ud800"}}}', b'{"en:salt": {}, "fr:s\\ud800l": {}}'),
    ],
)
def test_a_bad_byte_in_a_taxonomy_matters_only_in_a_name(name, harmless, harmful):
    workbench.export("exported", full=True, taxonomy=write(name, harmless))
    assert "\ufffd" in json.loads(Path("exported/app/taxonomy.full.json").read_bytes())["en:salt"]["description"]["fr"]
    with pytest.raises(WorkbenchError, match="--encoding"):
        workbench.lint(taxonomy=write(name, harmful))


def test_a_bad_byte_in_a_sheet_or_a_log_matters_only_in_what_is_decided():
    settings = TINY | {"decisions": "log.jsonl"}
    with pytest.raises(WorkbenchError, match=r"(?i)line 2.*--encoding"):
        workbench.apply(write("s.csv", b"tag,action\nfr:p\xe2te,ignore\n"), **settings)
    workbench.apply(write("s.csv", b"tag,action,note\nfr:p\xe2te,,\nen:sugr,ignore,n\xe9e\n"), **settings)
    line = Path("log.jsonl").read_bytes().replace("\ufffd".encode(), b"\xe9")
    write("log.jsonl", line + line.replace(b"en:sugr", b"en:s\xfcgr").replace(b'"id": "', b'"id": "0'))
    with notices.collected() as warnings:
        assert [(each.tags, each.note) for each in workbench.decisions(**settings)] == [(("en:sugr",), "n\ufffde")]
    assert "line 2: torn or damaged" in warnings[0]


def test_bad_bytes_are_the_business_of_files_alone():
    handling = re.compile(r"surrogateescape|has_bad_byte|text\.(mended|opened|raw_)|errors=.(replace|ignore)")
    modules = [path for path in (ROOT / "workbench").rglob("*.py") if handling.search(path.read_text())]
    assert {path.parent.name for path in modules} == {"files"}


def test_utf_16_needs_its_flag():
    path = write("unicode.txt", TINY["catalog"].read_text().encode("utf-16"))
    with pytest.raises(WorkbenchError, match="--encoding"):
        workbench.measure(catalog=path)
    assert workbench.measure(catalog=path, encoding="utf-16").queue("all").height == 10


@pytest.mark.parametrize("name", ["dump.jsonl", "dump.parquet"])
def test_a_repeated_barcode_is_one_product_and_the_last_row_wins(name):
    frame = pl.DataFrame([tiny_products()[2] | {"ingredients_tags": ["en:old"]}, *tiny_products()])
    (frame.write_ndjson if name.endswith("jsonl") else frame.write_parquet)(name)
    assert results(catalog=name) == results()
    assert "last row wins" in workbench.measure(catalog=name).warnings[0]


@pytest.mark.parametrize("table", ["catalog", "scans"])
@pytest.mark.parametrize("damaged", ["4.00638E+12", '"4,00638E+12"'])
def test_a_barcode_that_a_spreadsheet_damaged_is_refused(table, damaged):
    with pytest.raises(WorkbenchError, match=r"line \d: .*spreadsheet damaged"):
        results(**{table: write("damaged.csv", TINY[table].read_text().replace("4006381333931", damaged))})


@pytest.mark.parametrize("table", ["catalog", "scans"])
@pytest.mark.parametrize(
    "spelled",
    [
        "4,006,381,333,931",
        "4,006,381,333,931.00",
        "4.006.381.333.931,00",
        "4\u202f006\u202f381\u202f333\u202f931",
        "4’006’381’333’931",
        "40,06,38,13,33,931",
        "4 006381 333931",
        "4.006381333931E+12",
        "4-006381-33393-1",
    ],
)
def test_a_barcode_in_groups_keeps_its_lookups(table, spelled):
    content = TINY[table].read_text().replace("4006381333931", f'"{spelled}"')
    assert content != TINY[table].read_text()
    assert results(**{table: write("grouped.csv", content)}) == results()


@pytest.mark.parametrize(
    ("spelled", "meant"),
    [("12,000", "12000"), ("1200.000", "1200"), ("2026-08-01", "2026-08-01"), ("12.5", "12.5"), ('="007"', "007")],
)
def test_marks_in_a_barcode_are_read_only_one_way(spelled, meant):
    assert cells.barcode(spelled) == meant


@pytest.mark.parametrize("spelled", ["12,345,678,901,234,500", "12345678901234500.0", 1234567890123450.0, 1e22])
def test_a_number_of_over_fifteen_digits_is_no_barcode(spelled):
    with pytest.raises(cells.CellError, match="lost its digits"):
        cells.barcode(spelled)


@pytest.mark.parametrize("name", ["dump.jsonl", "dump.parquet"])
def test_a_catalog_s_barcodes_are_tidied_and_those_that_no_lookup_can_find_are_told(name):
    frame = pl.DataFrame({"code": ["4-006381-33393-1", "EAN 123"], "ingredients_tags": [["en:a"], ["en:b"]]})
    (frame.write_ndjson if name.endswith("jsonl") else frame.write_parquet)(name)
    measurement = workbench.measure(catalog=name, scans=TINY["scans"])
    assert [(tag, live > 0) for tag, live in measurement.queue("all")["tag", "live"].rows()] == [
        ("en:a", True),
        ("en:b", False),
    ]
    assert "1 barcode with more than digits, such as 'EAN 123'" in measurement.warnings[0]


def test_a_workbook_s_numbers_and_dates_are_read_unless_digits_are_gone():
    rows = [[date(2026, int(month[5:]), 1), int(barcode), int(count)] for month, barcode, count in rows_of("scans")[1:]]
    assert results(scans=write("s.xlsx", workbook([rows_of("scans")[0], *rows]))) == results()
    assert (
        results(scans=write("s.xlsx", workbook([rows_of("scans")[0], ["2026-09", "1234567890123456789", 1]])))[3][0][1]
        == "1234567890123456789"
    )
    with pytest.raises(WorkbenchError, match="spreadsheet damaged"):
        results(scans=write("s.xlsx", workbook([rows_of("scans")[0], ["2026-09", 1234567890123456789, 1]])))


@pytest.mark.parametrize(
    "spelled",
    [
        "2026-8",
        "2026/08",
        "08/2026",
        "202608",
        "Aug-26",
        "August 2026",
        "2026-08-01",
        "2026-08-01 00:00:00",
        "01/08/2026",
        "8/1/2026",
        "01.08.26",
        "1 Aug 2026",
        "46235",
    ],
)
def test_month_spellings(spelled):
    assert cells.month(spelled) == "2026-08"


@pytest.mark.parametrize("spelled", ["03/08/2026", "26-Aug", "2026-13", "Total", "", "2026"])
def test_an_unclear_month_is_refused(spelled):
    with pytest.raises(cells.CellError, match="YYYY-MM"):
        cells.month(spelled)


@pytest.mark.parametrize(
    "spelled",
    ["1,234", "1234.0", "1234,0", "1 234", "1\u202f234", "1'234", "1.234E+03", "1,234.00", "1.234,00", "１２３４"],
)
def test_number_spellings(spelled):
    assert cells.seed(spelled) == 1234


@pytest.mark.parametrize(
    "row", ["2026-09,1111,1.234", "2026-09;1111;1,000", "2026-09,1111,1,234", "2026-09,1111,n/a", '2026-09,"1111,5']
)
def test_an_unclear_count_is_refused_with_its_line(row):
    header = "month;barcode;count" if ";" in row else "month,barcode,count"
    with pytest.raises(WorkbenchError, match="line 2"):
        results(scans=write("scans.csv", f"{header}\n{row}\n"))


@pytest.mark.parametrize(
    "spelled",
    [
        "en:a, en:b",
        "en:a;en:b",
        "en:a | en:b",
        '{en:a,NULL,"en:b"}',
        '["en:a", null, "en:b"]',
        "['en:a', 'en:b']",
        "['en:a' 'en:b']",
        "[en:a, en:b]",
    ],
)
def test_list_spellings(spelled):
    assert cells.tags(spelled) == ["en:a", "en:b"]


def line(**values):
    return json.dumps({"code": "1111", "ingredients_tags": []} | values)


REFUSED = {
    "no-tags.csv": (lambda: "code\tingredients_text\n1111\tsalt\n", "no ingredients_tags column.*JSONL dump"),
    "no-tags.jsonl": (lambda: '{"code": "1111"}', "no ingredients_tags column.*Parquet export"),
    "empty.csv": (lambda: "", "is empty"),
    "twice.csv": (lambda: "code,ingredients_tags,code\n", "two columns"),
    "cut.json": (lambda: f"[{line()},", "ends inside"),
    "cut.jsonl.gz": (lambda: gzip.compress(line().encode())[:-9], "gzip"),
    "fake.parquet": (lambda: "text", "Cannot read"),
    "fake.xlsx": (lambda: "text", "not a readable workbook"),
    "seed.jsonl": (lambda: line(unique_scans_n=-4), "whole number"),
    "line.csv": (lambda: "code,ingredients_tags\n1," + "x" * limits.LINE_LENGTH, "line 2.*limit of 16,000,000"),
    "line.jsonl": (lambda: line(product_name="x" * limits.LINE_LENGTH), "line 1.*limit of 16,000,000"),
    "tags.jsonl": (lambda: line(ingredients_tags=["a"] * 5001), "limit of 5,000 tags"),
    "tag.jsonl": (lambda: line(ingredients_tags=["a" * 10_001]), "limit of 10,000 characters"),
    "deep.jsonl": (lambda: line()[:-1] + ', "x": ' + "[" * 101 + "]" * 101 + "}", "nesting"),
    "deeper.json": (lambda: "[" * 100_000, "nesting"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_catalog_that_cannot_be_read_is_refused_with_its_cause(name):
    content, message = REFUSED[name]
    with pytest.raises(WorkbenchError, match=message):
        workbench.measure(catalog=write(name, content()))


@pytest.mark.parametrize(
    ("tags", "message"), [(["a"] * 5001, "limit of 5,000 tags"), (["a" * 10_001], "limit of 10,000")]
)
def test_limits_hold_for_parquet_too(tags, message):
    pl.DataFrame({"code": ["1111"], "ingredients_tags": [tags]}).write_parquet("big.parquet")
    with pytest.raises(WorkbenchError, match=message):
        workbench.measure(catalog="big.parquet")


def test_a_newer_snapshot_is_refused():
    pl.DataFrame(tiny_products()).write_parquet("new.parquet", metadata={"workbench_snapshot": "2"})
    with pytest.raises(WorkbenchError, match="newer workbench"):
        workbench.measure(catalog="new.parquet")
