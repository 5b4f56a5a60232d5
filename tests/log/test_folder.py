"""The log as a folder, with real git and its default merge driver."""

import gzip
import os
import stat
import subprocess
from pathlib import Path

import pytest

import workbench
from tests import servers
from tests.worlds import bakery, results, verdict_of, write
from workbench import Decision, months


def git(*words):
    command = [servers.find("git"), "-c", "user.name=c", "-c", "user.email=c@example.org", *words]
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout


@pytest.fixture
def files():
    found = {name: path for name, path in bakery().files().items() if name in ("taxonomy", "rules")}
    git("init", "-b", "trunk")
    git("add", ".")
    git("commit", "-m", "start")
    return found | {"decisions": "decisions/"}


def commit(files, key, value):
    workbench.decide(Decision.give_verdict(f"en:{key}", value, "gluten"), **files)
    git("add", "decisions")
    git("commit", "-m", key)
    return git("rev-parse", "HEAD").strip()


def said(files):
    return sorted((each.ingredient, each.verdict, each.status) for each in workbench.decisions(**files))


def test_two_branches_merge_and_a_disagreement_is_a_conflict(files):
    for branch, key, value in (("left", "buckwheat", "avoid"), ("right", "flour", "ok")):
        git("checkout", "-b", branch, "trunk")
        commit(files, key, value)
        commit(files, "rice-flour", value)
    git("merge", "left", "-m", "merge")
    assert [status for _, _, status in said(files)] == ["standing", "standing", "conflict", "conflict"]
    assert (verdict_of("en:rice-flour", files), git("status", "--short")) == ("avoid", "")
    assert all(name.endswith(".jsonl") for name in git("ls-files", "decisions").split())


def test_a_cherry_pick_and_a_revert_move_only_their_own_decisions(files):
    git("checkout", "-b", "work")
    wheat = commit(files, "wheat", "ok")
    rice = commit(files, "rice-flour", "avoid")
    git("revert", "--no-edit", wheat)
    assert said(files) == [("en:rice-flour", "avoid", "standing")]
    git("checkout", "trunk")
    git("cherry-pick", rice)
    assert (said(files), verdict_of("en:wheat", files)) == ([("en:rice-flour", "avoid", "standing")], "avoid")


def test_a_single_file_moves_into_the_folder_as_it_is(files):
    single = files | {"decisions": None}
    workbench.decide(Decision.give_verdict("en:rice-flour", "avoid", "gluten"), **single)
    Path("decisions").mkdir()
    moved = Path("decisions.jsonl").rename("decisions/decisions.jsonl")
    content = moved.read_bytes()
    workbench.decide(Decision.give_verdict("en:rice-flour", "limit", "gluten"), **files | {"decisions": "decisions"})
    assert [status for _, _, status in said(files)] == ["superseded", "standing"]
    assert moved.read_bytes() == content
    assert said(single) == said(files), "With no setting, the folder is found."


def test_a_running_measurement_follows_files_that_come_go_or_are_mended():
    files = bakery().files() | {"decisions": "decisions/"}
    measurement = workbench.measure(**files).decide(Decision.alias("en:mystery", "en:salt"))
    [first] = Path("decisions").rglob("*.jsonl")
    workbench.decide(Decision.ignore("de:roggenschrot"), **files)
    first.write_text(first.read_text().replace("en:salt", "en:rye"))
    measurement = measurement.refresh()
    assert (measurement.knowledge.verdicts("en:mystery"), measurement.queue("unnamed").height) == (
        {"gluten": "avoid"},
        0,
    )
    first.unlink()
    assert measurement.refresh().queue("unnamed")["tag"].to_list() == ["en:mystery"]
    write(first, '{"format": 2, "id": "a')
    assert results(files)["log"] == "fail"


def test_new_files_go_into_the_month_s_folder_and_tidied_ones_are_still_read(files):
    measurement = workbench.measure(**bakery().files() | files)
    for key in ("rice-flour", "buckwheat"):
        measurement = measurement.decide(Decision.give_verdict(f"en:{key}", "avoid", "gluten"))
    before = said(files)
    first, second = Path("decisions", months.current()).iterdir()
    Path("decisions/old/2026").mkdir(parents=True)
    Path("decisions/old/again").symlink_to("..")
    first.rename(Path("decisions/old/2026", first.name))
    Path("decisions/old/packed.jsonl.gz").write_bytes(gzip.compress(second.read_bytes()))
    second.unlink()
    assert (said(files), len(before)) == (before, 2)
    assert len(workbench.decisions(measurement.decide(Decision.ignore("en:mystery")))) == 3


def test_a_save_sees_a_colleague_s_save_and_a_file_that_git_brings(files):
    settings = bakery().files() | files
    measurement = workbench.measure(**settings).decide(Decision.ignore("en:one"))
    workbench.decide(Decision.ignore("en:two"), **settings)
    Path("decisions/2020-01").mkdir()
    workbench.decide(Decision.ignore("en:three"), **settings | {"decisions": "decisions/2020-01/pulled.jsonl"})
    assert len(workbench.decisions(measurement.decide(Decision.ignore("en:four")))) == 4


def test_two_logs_are_an_error_unless_one_is_named(files, cli):
    unnamed = files | {"decisions": None}
    workbench.decide(Decision.give_verdict("en:rice-flour", "avoid", "gluten"), **unnamed)
    workbench.decide(Decision.give_verdict("en:buckwheat", "avoid", "gluten"), **files)
    refused, named = cli("verdicts", **unnamed), cli("verdicts", **files)
    assert (refused.code, named.code) == (1, 0)
    assert "two decision logs" in refused.err
    assert "two decision logs" in named.err


@pytest.mark.parametrize(
    ("log", "team_folder", "expected"),
    [
        ("team/decisions/", 0o2770, 0o660),
        ("team/decisions.jsonl", 0o775, 0o664),
        ("team/decisions.jsonl", 0o1777, 0o644),
        ("team/decisions/", 0o700, 0o600),
    ],
)
def test_a_new_file_is_as_readable_as_its_folder_whatever_the_umask(files, log, team_folder, expected):
    Path("team").mkdir()
    Path("team").chmod(team_folder)
    usual = os.umask(0o077)
    try:
        workbench.decide(Decision.ignore("en:mystery"), **files | {"decisions": log})
    finally:
        os.umask(usual)
    [saved] = Path("team").rglob("*.jsonl")
    assert stat.S_IMODE(saved.stat().st_mode) == expected
    folders = [path for path in Path("team").rglob("*") if path.is_dir()]
    assert all(path.stat().st_mode & 0o777 == team_folder & 0o777 for path in folders)


def test_a_file_that_is_written_again_keeps_its_readers(files):
    workbench.sheet(None, "suspects.csv", queue="suspects", **files).chmod(0o664)
    usual = os.umask(0o077)
    try:
        path = workbench.sheet(None, "suspects.csv", queue="suspects", **files)
    finally:
        os.umask(usual)
    assert stat.S_IMODE(path.stat().st_mode) == 0o664
