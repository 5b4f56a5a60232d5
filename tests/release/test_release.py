"""The two promises: a released program keeps working, and what a release stored opens whole."""

import dataclasses
import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

import workbench
from tests import servers
from tests.release import record, surface
from tests.worlds import ROOT, TINY, write
from workbench import settings

STORED = ROOT / "data/fixtures/released/8e58fb9"
RELEASED = json.loads((STORED / "surface.json").read_text())
# These differ from run to run, or may be improved. Their types are still held.
LOOSE = {"id", "at", "confidence", "reason", "warnings", "notes", "note", "finding", "detail", "suggestions"}
POSITIONAL = ("POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL")


def broken(was, now, where="", loose=False):
    """Where today's data lacks something that the release gave. It may have more keys."""
    if isinstance(was, dict) and isinstance(now, dict):
        return [
            fault
            for key, value in was.items()
            for fault in (
                broken(value, now[key], f"{where}/{key}", loose or key in LOOSE) if key in now else [f"{where}/{key}"]
            )
        ]
    if isinstance(was, list) and isinstance(now, list) and (loose or len(was) == len(now)):
        return [fault for pair in zip(was, now, strict=False) for fault in broken(*pair, where, loose)]
    return [] if was == now or (loose and type(was) is type(now)) else [f"{where}: {was!r} became {now!r}"]


def test_the_comparison_sees_a_break():
    was = {"a": [{"b": 1}], "reason": "x"}
    assert broken(was, {"a": [{"b": 1, "c": 2}], "reason": "y"}) == []
    for now in ({"a": [{"b": 2}], "reason": "x"}, {"a": [], "reason": "x"}, {"a": [{"b": 1}]}, was | {"reason": 1}):
        assert broken(was, now)


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_a_released_name_takes_its_released_arguments(name):
    was, now = RELEASED["signatures"][name] or [], surface.signatures()[name] or []
    positional = [each for each in was if each[1] in POSITIONAL]
    assert now[: len(positional)] == positional
    assert [each for each in was if each not in now] == []
    assert [each for each in now if each not in was and each[2] is None and not each[1].startswith("VAR")] == []


def test_the_released_constant_and_errors():
    assert workbench.LIVE_SCAN_WEIGHT == 100
    assert {workbench.WorkbenchError, ValueError} <= set(workbench.UsageError.__mro__)


def test_released_commands_take_their_released_flags():
    now = surface.commands()
    assert broken(RELEASED["commands"], now) == []
    for command, flags in RELEASED["commands"].items():
        assert [flag for flag, (_, required) in now[command].items() if required and flag not in flags] == []


def test_released_commands_print_what_they_printed(cli):
    record.lay_out_sources()
    write("workbench.toml", record.NAMING_THE_SOURCES + 'curator = "example"\n')
    assert broken(RELEASED["printed"], surface.printed(lambda *words: cli(*words).json, servers.free_port())) == []


def test_released_results_have_their_released_members():
    record.lay_out_sources()
    assert broken(RELEASED["results"], surface.results()) == []


def test_the_notebooks_take_their_released_parameters():
    assert broken(RELEASED["notebooks"], surface.notebook_parameters(ROOT / "notebooks")) == []


def test_a_released_log_opens_whole_and_takes_more():
    shutil.copy(STORED / "decisions.jsonl", ".")
    standing = json.loads(json.dumps([dataclasses.asdict(each) for each in workbench.decisions(**TINY)]))
    assert [{key: now[key] for key in was} for was, now in zip(RELEASED["decisions"], standing, strict=True)] == (
        RELEASED["decisions"]
    )
    measurement = workbench.measure(**TINY)
    assert (measurement.warnings, measurement.queue("unscored")["tag"].to_list()) == ((), ["en:sugar"])
    assert measurement.decide(workbench.Decision.give_verdict("en:sugar", "ok", "coeliac")).queue("unscored").is_empty()
    assert Path("decisions.jsonl").read_bytes().startswith((STORED / "decisions.jsonl").read_bytes())


def test_a_released_export_loads_on_top_of_the_originals():
    on_top = {name: [TINY[name], STORED / "export"] for name in ("taxonomy", "rules")}
    exported, logged = (
        workbench.measure(**TINY | on_top),
        workbench.measure(**TINY, decisions=STORED / "decisions.jsonl"),
    )
    assert [each for each in exported.warnings if "ancestors" not in each] == []
    assert workbench.coverage_by_condition(exported) == workbench.coverage_by_condition(logged)
    assert exported.queue("unnamed").is_empty()
    for tag in ("en:aquafaba", "en:butter", "en:sugr"):
        assert_frame_equal(workbench.explain(exported, tag).relatives, workbench.explain(logged, tag).relatives)


def test_an_export_of_the_released_log_has_the_released_bytes():
    workbench.export("out", **TINY, decisions=STORED / "decisions.jsonl")
    for name in ("taxonomy.json", "rules.csv"):
        assert Path("out", name).read_bytes() == (STORED / "export" / name).read_bytes()


@pytest.mark.parametrize("country", [None, "en:france"])
def test_a_released_snapshot_replays_as_its_catalog(country):
    original = workbench.measure(**TINY, country=country)
    replayed = workbench.measure(**TINY | {"catalog": STORED / "snapshot.parquet"}, country=country)
    for queue in ("all", "products"):
        assert_frame_equal(replayed.queue(queue), original.queue(queue))
    assert_frame_equal(*(workbench.explain(each, "en:oat").products for each in (replayed, original)))


def test_a_released_settings_file_opens_whole(cli, monkeypatch):
    record.lay_out_sources()
    given = tomllib.loads(Path(shutil.copy(STORED / "workbench.toml", ".")).read_text())
    assert len(given) == len(RELEASED["commands"]["lint"])
    from_file = settings.resolve()
    assert {key: json.loads(json.dumps(getattr(from_file, key), default=dict)) for key in given} == given
    assert cli("rank").json["queues"]["unnamed"][0]["score"] == 10 + 35 * 12.5
    Path("workbench.toml").unlink()
    for key, value in given.items():
        spelled = "barcode=barcode" if key == "columns" else value[0] if isinstance(value, list) else str(value)
        monkeypatch.setenv(f"WORKBENCH_{key.upper()}", spelled)
    assert settings.resolve() == from_file


@pytest.mark.parametrize(
    ("name", "expected"), [("queues", "3,010"), ("weight", "301 to beat"), ("plan", "Of 51"), ("desk", "widget-view")]
)
def test_a_notebook_that_lab_copied_still_runs(name, expected):
    parameters = [word for key, value in (TINY | {"LIVE_SCAN_WEIGHT": 10}).items() for word in ("-p", key, str(value))]
    notebook = STORED / f"notebooks/{name}.ipynb"
    subprocess.run([sys.executable, "-m", "papermill", notebook, "out.ipynb", *parameters], check=True)
    assert expected in Path("out.ipynb").read_text()
