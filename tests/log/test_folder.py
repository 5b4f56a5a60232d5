"""The log as a folder, with real git and its default merge driver."""

import subprocess
from pathlib import Path

import pytest

import workbench
from tests import servers
from tests.worlds import bakery, results, verdict_of, write
from workbench import Decision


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


def test_a_single_file_moves_into_the_folder_as_it_is(files, cli):
    single = files | {"decisions": None}
    workbench.decide(Decision.give_verdict("en:rice-flour", "avoid", "gluten"), **single)
    Path("decisions").mkdir()
    moved = Path("decisions.jsonl").rename("decisions/decisions.jsonl")
    content = moved.read_bytes()
    workbench.decide(Decision.give_verdict("en:rice-flour", "limit", "gluten"), **files | {"decisions": "decisions"})
    assert [status for _, _, status in said(files)] == ["superseded", "standing"]
    assert moved.read_bytes() == content
    assert "If the log has moved" in cli("verdicts", **single).err


def test_a_running_measurement_follows_files_that_come_go_or_are_mended():
    files = bakery().files() | {"decisions": "decisions/"}
    measurement = workbench.measure(**files).decide(Decision.alias("en:mystery", "en:salt"))
    [first] = Path("decisions").glob("*.jsonl")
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
