"""The two promises: a released program keeps working, and what a release stored opens whole."""

import csv
import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal
from psycopg import RawCursor

import workbench
from tests import servers
from tests.release import record, surface
from tests.worlds import ROOT, TINY, load, product
from workbench import settings

FIRST, SECOND, THIRD = (ROOT / "data/fixtures/released" / commit for commit in ("8e58fb9", "48118ed", "9824c01"))
SURFACES = {folder: json.loads((folder / "surface.json").read_text()) for folder in (FIRST, SECOND, THIRD)}
BAKERY = {name: ROOT / "data/fixtures/bakery" / file for name, file in surface.BAKERY_SOURCES.items()}
LABELLED = BAKERY | {"catalog": BAKERY["catalog"].with_name("labelled.jsonl")}
LABELLED["rules"] = [BAKERY["rules"], BAKERY["rules"].with_name("list.csv")]
# These differ from run to run, or may be improved. Their types are still held.
LOOSE = {"id", "at", "batch", "undoes", "confidence", "reason", "warnings", "notes", "note", "finding", "detail"}
LOOSE |= {"suggestions", "suspect", "rules", "given"}
# These lists may gain items, so each item is found by this key, or by itself.
GROWING = {"checks": "name", "files": None}
# What has changed on purpose: the changelog's upgrade step, and where that shows in a release's record.
UPGRADED = {
    "A gain is now an answer.": r"/(completes|loses|advances|gained|reasons):",
    "Give the suspects verdicts": r"(flour|flavouring).*/(eases|eased_products|excepted):|list.*/excepted:",
    "Take a new snapshot": r"^/product 1001 .*/fingerprint: '43ed5f80",
    "The plan has new defaults.": r"families'?(:|$)",
    "Say so when a verdict": r"^(Decision.give_verdict|decide verdict) (--)?(scope|source|reason|portion)$",
    # The demo is made up, and its advice is no promise.
    "The tags that count are now those that the label prints.": r"\(measure\(\)\)",
}
POSITIONAL = ("POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL")

each_release = pytest.mark.parametrize("stored", SURFACES, ids=lambda folder: folder.name)
each_world = pytest.mark.parametrize(
    ("stored", "world"),
    [(FIRST, "tiny"), (SECOND, "tiny"), (SECOND, "bakery"), (THIRD, "labelled")],
    ids=lambda each: Path(each).name,
)


def broken(was, now, where="", loose=False):
    """Where today's data lacks something that the release gave. It may have more keys."""
    faults = []
    if isinstance(was, dict) and isinstance(now, dict):
        for key, value in was.items():
            if key in now:
                pair = by_key(key, value), by_key(key, now[key])
                faults += broken(*pair, f"{where}/{key}", loose or key in LOOSE)
            else:
                faults.append(f"{where}/{key} is gone")
    elif isinstance(was, list) and isinstance(now, list) and (loose or len(was) == len(now)):
        for pair in zip(was, now, strict=False):
            faults += broken(*pair, where, loose)
    elif was != now and not (loose and type(was) is type(now)):
        faults.append(f"{where}: {was!r} became {now!r}")
    return faults


def unexplained(faults):
    return [fault for fault in faults if not any(re.search(where, fault) for where in UPGRADED.values())]


@pytest.fixture
def earlier_defaults(monkeypatch):
    """As the changelog says to get the earlier figures."""
    monkeypatch.setenv("WORKBENCH_AVOID_SETTLES", "false")
    monkeypatch.setenv("WORKBENCH_READ_WORDS", "false")


def test_each_change_on_purpose_has_its_upgrade_step():
    changelog = (ROOT / "CHANGELOG.md").read_text()
    assert [step for step in UPGRADED if f"**{step}" not in changelog] == []


def by_key(name, value):
    if name not in GROWING:
        return value
    if GROWING[name] is None:
        return dict.fromkeys(value)
    return {item[GROWING[name]]: item for item in value}


def test_the_comparison_sees_a_break():
    was = {"a": [{"b": 1}], "reason": "x"}
    assert broken(was, {"a": [{"b": 1, "c": 2}], "reason": "y"}) == []
    for now in ({"a": [{"b": 2}], "reason": "x"}, {"a": [], "reason": "x"}, {"a": [{"b": 1}]}, was | {"reason": 1}):
        assert broken(was, now)


def test_the_comparison_lets_checks_be_added_but_not_lost():
    first, second = {"name": "a", "result": "pass"}, {"name": "b", "result": "warn"}
    assert broken({"checks": [second]}, {"checks": [first, second]}) == []
    assert broken({"checks": [first, second]}, {"checks": [second]})


@each_release
def test_released_names_take_their_released_arguments(stored):
    signatures = surface.signatures()
    for name, parameters in SURFACES[stored]["signatures"].items():
        was, now = parameters or [], signatures[name] or []
        positional = [each for each in was if each[1] in POSITIONAL]
        assert now[: len(positional)] == positional, name
        assert [each[:2] for each in was if each[:2] not in [kept[:2] for kept in now]] == [], name
        assert unexplained(f"{name} {each[0]}" for each in was if each not in now) == []
        added = [each for each in now if each not in was]
        assert [each for each, kind, default in added if default is None and not kind.startswith("VAR")] == [], name


def test_the_released_constant_and_errors():
    assert workbench.LIVE_SCAN_WEIGHT == 100
    assert {workbench.WorkbenchError, ValueError} <= set(workbench.UsageError.__mro__)


@each_release
def test_released_commands_take_their_released_flags(stored):
    commands = surface.commands()
    for command, flags in SURFACES[stored]["commands"].items():
        for flag, (shape, _) in flags.items():
            # A flag may come to be repeatable.
            if commands[command][flag][0] not in (shape, shape.replace("many=False", "many=True")):
                assert unexplained([f"{command} {flag}"]) == []
        required = {flag for flag, (_, needed) in commands[command].items() if needed}
        assert required <= {flag for flag, (_, needed) in flags.items() if needed}, command


@each_world
def test_released_commands_print_what_they_printed(cli, earlier_defaults, stored, world):
    record.lay_out(world)
    record.name_in_settings(world)
    was = SURFACES[stored][surface.PREFIXES[world] + "printed"]
    now = surface.printed(was, lambda *words: cli(*words).json, servers.free_port())
    assert unexplained(broken(was, now)) == []


@each_world
def test_released_results_have_their_released_members(earlier_defaults, stored, world):
    record.lay_out(world)
    was = SURFACES[stored][surface.PREFIXES[world] + "results"]
    calls = {call: surface.CALLS[world][call] for call in was}
    assert unexplained(broken(was, surface.results(calls, record.WORLDS[world]))) == []


@each_release
def test_the_notebooks_take_their_released_parameters(stored):
    assert unexplained(broken(SURFACES[stored]["notebooks"], surface.notebook_parameters(ROOT / "notebooks"))) == []


def assert_same_decisions(was, decisions, but=()):
    for released, now in zip(was, record.listed(decisions), strict=True):
        kept = released.keys() - set(but)
        assert {key: now[key] for key in kept} == {key: released[key] for key in kept}


def answers(**settings):
    return {each.barcode: dict(each.answers) for each in workbench.product(record.BARCODES, **settings)}


def test_a_log_of_format_1_opens_whole_and_takes_more():
    shutil.copy(FIRST / "decisions.jsonl", ".")
    assert_same_decisions(SURFACES[FIRST]["decisions"], workbench.decisions(**TINY))
    measurement = workbench.measure(**TINY)
    assert (measurement.warnings, measurement.queue("unscored")["tag"].to_list()) == ((), ["en:sugar"])
    assert measurement.decide(workbench.Decision.give_verdict("en:sugar", "ok", "coeliac")).queue("unscored").is_empty()
    assert Path("decisions.jsonl").read_bytes().startswith((FIRST / "decisions.jsonl").read_bytes())


def test_a_released_export_loads_on_top_of_the_originals():
    on_top = {name: [TINY[name], FIRST / "export"] for name in ("taxonomy", "rules")}
    exported, logged = (
        workbench.measure(**TINY | on_top),
        workbench.measure(**TINY, decisions=FIRST / "decisions.jsonl"),
    )
    assert [each for each in exported.warnings if "ancestors" not in each] == []
    assert workbench.coverage_by_condition(exported) == workbench.coverage_by_condition(logged)
    assert exported.queue("unnamed").is_empty()
    for tag in ("en:aquafaba", "en:butter", "en:sugr"):
        assert_frame_equal(workbench.explain(exported, tag).relatives, workbench.explain(logged, tag).relatives)


def test_an_export_of_the_released_log_has_the_released_bytes():
    workbench.export("out", **TINY, decisions=FIRST / "decisions.jsonl")
    for name in ("taxonomy.json", "rules.csv"):
        assert Path("out", name).read_bytes() == (FIRST / "export" / name).read_bytes()


def test_a_log_of_format_2_opens_whole_and_takes_more():
    shutil.copy(SECOND / "decisions.jsonl", ".")
    was = SURFACES[SECOND]["decisions"]
    assert {each["status"] for each in was} == {"standing", "superseded", "proposed", "undone", "rejected"}
    assert_same_decisions(was, workbench.decisions(ended=True, **BAKERY))
    assert answers(**BAKERY) == SURFACES[SECOND]["answers"]

    [waiting] = [each["id"] for each in was if each["status"] == "proposed" and each["ingredient"] == "en:rye"]
    workbench.approve(waiting, curator="dietitian", **BAKERY)
    assert workbench.verdicts(**BAKERY).verdicts.filter(ingredient="en:rye")["verdict"].to_list() == ["ok"]
    stored, now = (SECOND / "decisions.jsonl").read_bytes(), Path("decisions.jsonl").read_bytes()
    assert now.startswith(stored)
    assert json.loads(now.removeprefix(stored))["format"] == 4


def test_a_log_folder_of_format_3_opens_whole_and_takes_more():
    """Its decisions on products hold only if the fingerprints that it stored still match their labels."""
    shutil.copytree(THIRD / "decisions", "decisions")
    files = LABELLED | {"decisions": "decisions/"}
    was = SURFACES[THIRD]["decisions"]
    assert {each["action"] for each in was} >= {"split", "traces", "aside", "product", "answer"}
    assert_same_decisions(was, workbench.decisions(ended=True, **files))
    assert answers(**files) == SURFACES[THIRD]["answers"]

    [waiting] = [each["id"] for each in was if each["status"] == "proposed"]
    workbench.approve(waiting, curator="dietitian", **files)
    assert answers(**files)["1007"]["lactose"] == "ok"
    for path in (THIRD / "decisions").iterdir():
        assert Path("decisions", path.name).read_bytes() == path.read_bytes()


def test_a_released_snapshot_with_labels_gives_the_released_answers():
    files = LABELLED | {"catalog": THIRD / "snapshot.parquet", "decisions": THIRD / "decisions"}
    assert answers(**files) == SURFACES[THIRD]["answers"]


def test_an_export_of_format_2_gives_the_verdicts_of_its_log():
    on_top = {"taxonomy": [LABELLED["taxonomy"], THIRD / "export/taxonomy.json"]}
    on_top["rules"] = [*LABELLED["rules"], THIRD / "export/rules.csv"]
    exported = workbench.verdicts(**LABELLED | on_top).verdicts
    logged = workbench.verdicts(**LABELLED, decisions=THIRD / "decisions").verdicts
    told = ["ingredient", "condition", "verdict", "reason", "portion"]
    assert_frame_equal(exported.select(told), logged.select(told))
    assert exported.filter(ingredient="en:onion", condition="gluten")["portion"].to_list() == ["one slice"]


@pytest.mark.parametrize("exported_by", ["the release", "today's code"])
def test_the_released_lookup_gives_the_released_answers(postgres, database, exported_by):
    rows = [json.loads(line) for line in LABELLED["catalog"].read_text().splitlines()]
    database.execute("drop schema if exists catalog cascade; drop table if exists answers, reasons")
    database.execute(
        """create schema catalog;
        create table catalog.products (
            barcode text primary key, ingredients_tags text[], unique_scans_n int, status text, ingredients_text text,
            ingredients_original_tags text[], allergens_tags text[], traces_tags text[], labels_tags text[]
        )"""
    )
    database.execute(
        "insert into catalog.products select * from json_populate_recordset(null::catalog.products, %s)",
        [json.dumps([row | {"barcode": row["code"]} for row in rows])],
    )
    shutil.copytree(THIRD / "export", "exported")
    if exported_by == "today's code":
        workbench.export("exported", full=True, decisions=THIRD / "decisions", **LABELLED | {"catalog": postgres})
    servers.psql(postgres, (THIRD / "handover-1.sql").read_text())
    query = (THIRD / "handover-2.sql").read_text()
    for barcode, was in SURFACES[THIRD]["answers"].items():
        now = {name: RawCursor(database).execute(query, [barcode, name]).fetchone()[0] for name in was}
        if barcode in ("1004", "1005") and set(now.values()) == {"unknown"}:
            continue  # Their text is untidy, and the old function takes it for changed, as the changelog says.
        assert now == was, barcode
    database.execute("drop table answers, reasons; drop function label_fingerprint")


def test_a_released_conflict_is_still_one():
    files = BAKERY | {"decisions": SECOND / "conflict.jsonl"}
    assert [each.status for each in workbench.decisions(**files)] == ["conflict", "conflict"]
    assert workbench.verdicts(**files).verdicts.filter(ingredient="en:sugar")["verdict"].to_list() == ["avoid"]


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_released_sheet_applies_whole(name):
    applied = workbench.apply(SECOND / name, curator="example", **BAKERY)
    assert applied.saved == len(SURFACES[SECOND]["sheet"])
    assert_same_decisions(SURFACES[SECOND]["sheet"], applied.decisions, but=("id", "at", "batch"))


@pytest.mark.parametrize("name", ["gaps.csv", "doubts.xlsx", "rules.csv"])
def test_each_kind_of_released_sheet_applies_whole(name):
    applied = workbench.apply(THIRD / "sheets" / name, curator="example", **LABELLED)
    assert_same_decisions(SURFACES[THIRD]["sheets"][name], applied.decisions, but=("id", "at", "batch", "fingerprint"))


@pytest.mark.parametrize(("stored", "sources"), [(SECOND, BAKERY), (THIRD, LABELLED)], ids=["format 1", "format 2"])
def test_a_released_history_keeps_its_periods(stored, sources):
    was = json.loads(Path(shutil.copy(stored / "history.json", ".")).read_text())["periods"]
    workbench.report(workbench.measure(shelf=True, month="2026-10", **sources), history="history.json")
    *kept, added = json.loads(Path("history.json").read_text())["periods"]
    assert (broken(was, kept), len(was), added["period"]) == ([], 2, "2026-10")


def test_the_decisions_of_a_released_full_export_load_on_top_of_the_originals():
    on_top = {"taxonomy": [BAKERY["taxonomy"], SECOND / "export/taxonomy.json"]}
    on_top["rules"] = [BAKERY["rules"], SECOND / "export/rules.csv"]
    assert answers(**BAKERY | on_top) == SURFACES[SECOND]["answers"]


@pytest.mark.parametrize("exported_by", ["the release", "today's code"])
def test_the_released_sql_gives_the_released_answers(postgres, database, exported_by):
    shutil.copytree(SECOND / "export", "exported")
    if exported_by == "today's code":
        workbench.export("exported", full=True, decisions=SECOND / "decisions.jsonl", **BAKERY)
    # Both have gained the treatments.
    was, now = (folder / "app" for folder in (SECOND / "export", Path("exported")))
    assert set((was / "verdicts.csv").read_text().splitlines()) <= set((now / "verdicts.csv").read_text().splitlines())
    entries = [json.loads((folder / "taxonomy.full.json").read_text()) for folder in (was, now)]
    assert entries[0].items() <= entries[1].items()

    with BAKERY["catalog"].open() as file:
        rows = [
            product(row["barcode"], row["ingredients_tags"].split(","), status=row["status"])
            for row in csv.DictReader(file)
        ]
    load(postgres, rows)
    database.execute("drop table if exists verdicts")
    servers.psql(postgres, (SECOND / "handover-1.sql").read_text())
    query = (SECOND / "handover-2.sql").read_text()
    for barcode, was in SURFACES[SECOND]["answers"].items():
        now = {name: RawCursor(database).execute(query, [barcode, name]).fetchone()[0] for name in was}
        assert now == was, barcode


@pytest.mark.parametrize("stored", [FIRST, SECOND], ids=lambda folder: folder.name)
@pytest.mark.parametrize("country", [None, "en:france"])
def test_a_released_snapshot_replays_as_its_catalog(stored, country):
    original = workbench.measure(**TINY, country=country)
    replayed = workbench.measure(**TINY | {"catalog": stored / "snapshot.parquet"}, country=country)
    for queue in ("all", "products"):
        assert_frame_equal(replayed.queue(queue), original.queue(queue))
    assert_frame_equal(*(workbench.explain(each, "en:oat").products for each in (replayed, original)))


@each_release
def test_a_released_settings_file_opens_whole(cli, monkeypatch, stored):
    record.lay_out("tiny")
    given = tomllib.loads(Path(shutil.copy(stored / "workbench.toml", ".")).read_text())
    assert len(given) == len(SURFACES[stored]["commands"]["audit"])
    from_file = settings.resolve()
    assert {key: json.loads(json.dumps(getattr(from_file, key), default=dict)) for key in given} == given
    assert cli("rank").json["queues"]["unnamed"][0]["score"] == 10 + 35 * 12.5
    Path("workbench.toml").unlink()
    for key, value in given.items():
        spelled = "barcode=barcode" if key == "columns" else value[0] if isinstance(value, list) else str(value)
        monkeypatch.setenv(f"WORKBENCH_{key.upper()}", spelled)
    assert settings.resolve() == from_file


SHOWN = {
    "queues": "en:sugr",
    "weight": "301 to beat|>301<",
    "plan": "text/html",
    "desk": "widget-view",
    "review": "text/html",
    "answers": "text/html",
}


@pytest.mark.parametrize(
    "notebook",
    [path for folder in SURFACES for path in sorted(folder.glob("notebooks/*.ipynb"))],
    ids=lambda path: f"{path.parents[1].name}-{path.stem}",
)
def test_a_notebook_that_lab_copied_still_runs(notebook):
    parameters = [word for key, value in (TINY | {"LIVE_SCAN_WEIGHT": 10}).items() for word in ("-p", key, str(value))]
    subprocess.run([sys.executable, "-m", "papermill", notebook, "out.ipynb", *parameters], check=True)
    assert re.search(SHOWN[notebook.stem], Path("out.ipynb").read_text())
