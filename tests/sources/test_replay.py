import gzip
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pytest
import xlsxwriter
from polars.testing import assert_frame_equal

import workbench
from tests.worlds import THIS, TINY, World, product, write
from workbench import WorkbenchError, notices
from workbench.files import blocks, tables
from workbench.sources import cache, catalog, catalog_files, parquet, plain_rows, preparing

TEXTS = [
    "Tea",
    "",
    " padded ",
    "a &amp; b",
    "Fruit&notenmix",
    '"quoted"',
    '"open',
    'in "the" middle',
    "a\\tb",
    "[x]",
    "é",
]
TAGS = [
    "en:a,en:b",
    "en:a",
    "",
    "en:a, en:b",
    "en:a;en:b",
    "{en:a,NULL}",
    "{en:a,en:b}",
    "null",
    "en:a,,en:a",
    "en:l'eau",
    "{}",
    "{en:a",
    "{{en:a}}",
    "en:a,",
    "en:a,None",
    "en:nonesuch,'en:b'",
    '{"en:a,b",en:c}',
    "fr:Farine de blé,en:a",
    "fr:Farine de blé en:a",
    "fr:Sel ,en:a",
    "fr:Sel\xa0,\x1fen:a",
    "{ fr:Sel fin }",
    "fr:Sel, ,en:a",
]


def outcome(path, read):
    products = catalog_files.ProductFile(path, "utf-8", catalog_files.layout({}))
    with notices.collected() as warnings:
        try:
            rows = pl.concat(list(read(products)))
        except WorkbenchError as error:
            return str(error)
    rows.write_parquet("kept.parquet")
    rows = pl.DataFrame(duckdb.sql(f"select {catalog.select_list(products.column_sql())} from 'kept.parquet'"))
    filled = pl.col(pl.List(pl.String)).fill_null([])
    return rows.with_columns(filled).rows(), sorted(warnings)


def rarely(dice, usual, odd):
    return dice.choice(odd) if dice.random() < 0.1 else usual


def delimited(dice, separator):
    def cell(value):
        bare = separator == "\t" or not set(value) & set(f'{separator}"')
        return value if bare and dice.random() < 0.9 else '"' + value.replace('"', '""') + '"'

    lines = ["A title", separator.join(["other", "code", "product_name", "ingredients_tags", "unique_scans_n"])]
    for number in range(60):
        barcode = rarely(dice, str(1000 + number), ["", "'0012", " 77 ", "abc", "1001.0"])
        row = [
            "x",
            barcode,
            dice.choice(TEXTS),
            rarely(dice, TAGS[0], TAGS),
            rarely(dice, "5", ["", "12.0", "NaN", "1 234"]),
        ]
        inner = separator.join(["x", "9999", "inner", "en:inner", "1"])
        odd = [
            "",
            lines[1],
            f"x{separator}1",
            separator.join("abcdefg"),
            f'x{separator}5{separator}"two\n{inner}\nlines"{separator}{separator}',
        ]
        lines.append(rarely(dice, separator.join(map(cell, row)), odd))
    return dice.choice(["\n", "\r\n"]).join(lines)


def json_lines(dice):
    # One such line leaves its whole block to the careful reader, so only some files have them.
    has_odd_keys = dice.random() < 0.3
    lines = []
    for number in range(60):
        row = {
            rarely(dice, "code", ["barcode"]): rarely(dice, str(1000 + number), [None, 1234, 12.0, "", " 5 "]),
            "ingredients_tags": rarely(
                dice, ["en:a", "en:é,b"], [None, [], [None, ""], "en:a,en:b", ['en:"q"', 'a","b'], ["a\\b"]]
            ),
            "unique_scans_n": rarely(dice, 3, [None, "4", 5.0, ""]),
            "product_name": rarely(dice, dice.choice(TEXTS), [7, True, [{"lang": "main", "text": "Main"}], "\ud800"]),
            "nutriments": {"status": "nested", "list": [[1]]},
        }
        row |= rarely(dice, {}, [{"status": "withheld"}, {"barcode": None}, {"Countries Tags": ["en:x"]}])
        row |= rarely(dice, {}, [{"allergens": "en:milk"}, {"allergens": "", "allergens_tags": []}, {"brands": None}])
        if has_odd_keys:
            row = rarely(dice, row, [row | {"Status": "withheld"}, {"product": row}])
        lines.append(rarely(dice, json.dumps(row, ensure_ascii=dice.random() < 0.5), [""]))
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", ["\t", ",", ";", "json"])
def test_reading_in_bulk_gives_what_reading_line_by_line_gives(seed, kind, monkeypatch):
    dice = random.Random(seed)
    monkeypatch.setattr(blocks, "SIZE", dice.choice([300, 900, 10**6]))
    content = json_lines(dice) if kind == "json" else delimited(dice, kind)
    path = write(
        "catalog.jsonl" if kind == "json" else "catalog.csv",
        content.encode(errors="replace").replace(b"Tea", b"Te\xff", seed % 3 == 0),
    )
    expected = outcome(path, catalog_files.ProductFile.batches)
    assert outcome(path, catalog_files.ProductFile.bulk_batches) == expected


@pytest.mark.parametrize(
    "key",
    ["Unique_scans_n", "unique_scans_N", " unique_scans_n", "unique_scans_n ", "unique scans-n", "unique  scans_n"],
)
def test_a_key_that_is_written_another_way_is_read(key):
    rows = [{"code": "1000", "ingredients_tags": ["en:a"], name: 3} for name in ("unique_scans_n", key)]
    rows[1]["code"] = "1001"
    measurement = workbench.measure(catalog=write("c.jsonl", "\n".join(map(json.dumps, rows))))
    assert measurement.queue("all")["seed"].to_list() == [6]


@pytest.mark.parametrize("empty", [[], None])
def test_a_list_that_is_empty_on_every_line_is_still_a_column(empty):
    line = json.dumps({"code": "1000", "ingredients_tags": empty, "countries_tags": empty})
    assert workbench.measure(catalog=write("c.jsonl", line), country="en:france").queue("all").is_empty()


def test_ordinary_rows_are_all_read_in_bulk():
    layout = catalog_files.layout({})
    line = json.dumps({"code": "1234", "ingredients_tags": ["en:a"], "unique_scans_n": 3, "product_name": "Thé"}) + "\n"
    for spelled in (line, line.replace("unique_scans_n", "Unique scans-n").replace("code", "\\u0063ode")):
        read = plain_rows.of_json(next(blocks.read(write("c.jsonl", spelled * 5))), layout)
        assert read.select("barcode", "unique_scans_n").rows() == [("1234", 3)] * 5
    for separator, tags in (("\t", "en:a,fr:Sel de Guérande"), (",", '"en:a,en:b"')):
        path = write("c.csv", f"code{separator}ingredients_tags\n" + f"1234{separator}{tags}\n" * 5)
        assert plain_rows.of_table(next(blocks.read(path)), tables.read(path, "utf-8", layout)).height == 5


@pytest.mark.parametrize(
    ("written", "shown"), [("Fruit&notenmix", None), ("R&amp;D &#233; &nothing;", "R&D é &nothing;")]
)
def test_only_whole_entities_are_unescaped(written, shown):
    measurement = World([product(1000, ["en:a"], product_name=written)]).measure()
    assert workbench.explain(measurement, "en:a").products["product_name"].to_list() == [shown or written]


def kept():
    return [path for path in Path(os.environ["XDG_CACHE_HOME"]).rglob("*") if path.is_file()]


def ranking(**settings):
    measurement = workbench.measure(**TINY | settings)
    return measurement.queue("all").rows(), measurement.warnings


@pytest.mark.parametrize("drop_implied", [False, True])
def test_a_second_command_reads_no_row_again_and_gives_the_same_warnings(monkeypatch, drop_implied):
    catalog = write("products.csv", TINY["catalog"].read_text() + "96385074,en:oat\n,en:salt\n")
    scopes = [{"catalog": catalog, "drop_implied": drop_implied, "country": each} for each in (None, "en:france")]
    expected = [ranking(**each, cache=False) for each in scopes]
    assert (kept(), [ranking(**each) for each in scopes]) == ([], expected)
    monkeypatch.delattr(preparing.Preparer, "prepare")
    assert [ranking(**each) for each in scopes] == expected


def test_the_cache_is_the_same_whatever_was_looked_up(monkeypatch, tmp_path):
    contents = []
    for count in (7, 987654):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / str(count)))
        ranking(scans=write("scans.csv", f"month,barcode,count\n{THIS},{96385074 + count % 2},{count}\n"))
        tables = [path for path in sorted(kept()) if path.suffix == ".rows"]
        contents.append(
            (
                [path.read_bytes() for path in sorted(kept()) if path not in tables],
                [sorted(pl.read_ipc(path.read_bytes()[4:]).rows()) for path in tables],
            )
        )
    assert contents[0] == contents[1]


def test_a_change_that_keeps_size_and_time_is_seen():
    catalog = write("products.csv", TINY["catalog"].read_text())
    before, status = ranking(catalog=catalog), catalog.stat()
    with catalog.open("r+") as file:
        file.write(TINY["catalog"].read_text().replace("en:sugr", "en:suga"))
    os.utime(catalog, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert ranking(catalog=catalog) == ranking(catalog=catalog, cache=False) != before


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old[:-9] + bytes([old[-9] ^ 1]) + old[-8:], None])
def test_a_damaged_cache_is_rebuilt(damage):
    expected = ranking()
    for place in range(len(kept())):
        path = sorted(kept())[place]
        path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
        assert ranking() == expected


def test_the_cache_is_bounded_and_a_measurement_outlives_its_entry(monkeypatch):
    first = workbench.measure(**TINY)
    monkeypatch.setattr(cache, "LIMIT", limit := sum(path.stat().st_size for path in kept()) * 5 // 2)
    for number in range(4):
        ranking(catalog=write(f"{number}.csv", TINY["catalog"].read_text()))
    assert limit / 2 < sum(path.stat().st_size for path in kept()) <= limit
    assert_frame_equal(first.refresh().queue("all"), first.queue("all"))


def test_a_cache_that_cannot_be_written_is_done_without(monkeypatch):
    expected = ranking()
    monkeypatch.setenv("XDG_CACHE_HOME", str(write("file", "")))
    assert ranking() == expected


@pytest.mark.parametrize("packed", [False, True])
def test_a_full_temporary_disk_is_not_blamed_on_the_file(packed):
    catalog = (
        write("c.parquet.gz", gzip.compress(workbench.snapshot("c.parquet", **TINY).read_bytes()))
        if packed
        else TINY["catalog"]
    )
    program = (
        "import resource as r, sys, workbench.cli as c; r.setrlimit(r.RLIMIT_FSIZE, (500, 500)); c.main(sys.argv[1:])"
    )
    done = subprocess.run(
        [sys.executable, "-B", "-c", program, "rank", "--catalog", catalog], capture_output=True, text=True
    )
    assert (done.returncode, "Cannot write temporary files" in done.stderr) == (1, True), done.stderr


def test_a_batch_is_bounded_by_its_bytes():
    rows = (("1", ["x" * 100_000]) for _ in range(400))
    assert max(each.height for each in parquet.batched(rows, {"a": pl.String, "b": pl.List(pl.String)})) < 200


@pytest.mark.parametrize(
    ("cells", "why"),
    [
        ({"XFD1048576": "stray"}, "column XFD and row 1,048,576"),
        ({"A2": "12345678901234567", "A3": 98765432109876543, "B3": "en:a"}, "line 3: the barcode .* lost its digits"),
    ],
)
def test_a_workbook_that_would_mislead_is_refused(cells, why):
    with xlsxwriter.Workbook("book.xlsx") as book:
        sheet = book.add_worksheet()
        for place, value in ({"A1": "barcode", "B1": "ingredients_tags"} | cells).items():
            sheet.write(place, value)
    with pytest.raises(WorkbenchError, match=why):
        workbench.measure(catalog="book.xlsx")


def test_a_tangled_taxonomy_ranks_and_is_refused_only_for_dropping_implied_tags():
    dice = random.Random(0)
    taxonomy = {
        f"en:l{level}-{place}": {
            "parents": [f"en:l{level - 1}-{up}" for up in dice.sample(range(100), 10 if level else 0)]
        }
        for level in range(90)
        for place in range(100)
    }
    world = World([product(1000, ["en:l89-1", "en:x"])], taxonomy=taxonomy, rules=[("c", "en:l0-1", "avoid", "family")])
    assert world.measure().queue("unscored").is_empty()
    with pytest.raises(WorkbenchError, match="ancestors between them"):
        world.measure(drop_implied=True)


def test_any_terminal_shows_any_text_and_is_steered_by_none():
    catalog = write("c.csv", "barcode,ingredients_tags\n1000,zh:盐\n\x1b[2Jx,en:a\n\x1b[2Jx,en:a\n")
    command = [sys.executable, "-m", "workbench", "rank", "--catalog", catalog]
    for more in ([], ["\x1b[2J"], ["--rules", "\x1b[2J"]):
        done = subprocess.run([*command, *more], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
        assert (b"Traceback" in done.stderr, b"\x1b" in done.stderr, b"[2J" in done.stderr) == (False, False, True)
        assert more or rb"zh:\u76d0" in done.stdout
