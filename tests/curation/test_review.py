import json
import subprocess
from pathlib import Path

import pytest

import workbench
from tests import servers
from tests.worlds import bakery, write
from workbench import Decision, WorkbenchError

LOG = Path("decisions.jsonl")
TEAM = {"reviewers": ["first", "second"]}


def verdict(key, value, **more):
    return Decision.give_verdict(f"en:{key}", value, "gluten", **more)


@pytest.fixture
def files():
    return bakery().files()


def of(key, files, **more):
    found = workbench.verdicts(**files | more).verdicts.filter(ingredient=f"en:{key}")["verdict"]
    return found[0] if len(found) else None


def statuses(files, **more):
    return [each.status for each in workbench.decisions(ended=True, **files | more)]


def old_line(key, value, at, name="old"):
    fields = {
        "action": "verdict",
        "ingredient": f"en:{key}",
        "condition": "gluten",
        "verdict": value,
        "scope": "family",
    }
    return json.dumps({"format": 1, "id": name, "at": at, "curator": "c"} | fields) + "\n"


def test_an_easing_waits_for_another_reviewer_even_where_the_setting_is_missing(files, cli):
    team = files | {"reviewer": TEAM["reviewers"], "format": "json", "condition": "gluten"}
    assert cli("decide", "verdict", "en:rice-flour", "ok", curator="first", **team).json["status"] == "applied"
    made = cli("decide", "verdict", "en:onion", "ok", curator="first", **team).json
    key = made["decision"]["id"]
    assert (made["status"], [each["subject"] for each in made["eases"]]) == ("proposed", ["en:onion"])
    assert (of("onion", files), statuses(files)) == ("limit", ["standing", "proposed"])

    cli("decide", "verdict", "en:flavouring", "ok", curator="first", review="all", **team)
    waiting = workbench.measure(shelf=True, **files)
    assert "en:flavouring" in waiting.queue("unscored").filter("proposed")["tag"]
    assert not any("flavouring" in tag for tag in workbench.plan(waiting, 9).steps["tag"])
    for who, why in (("First", "own proposal"), ("third", "not a reviewer")):
        for action in ("approve", "reject"):
            refused = cli("decide", action, key, curator=who, **team)
            assert (refused.code, why in refused.err) == (1, True)
    approved = cli("decide", "approve", key, curator="second", **files, format="json").json
    assert (approved["eases"][0]["lookups"], of("onion", files)) == (64, "ok")
    assert "No proposal" in cli("decide", "reject", key, curator="second", **team).err


def test_review_of_all_spares_only_deferrals_and_a_rejection_ends_a_proposal(files):
    team = files | TEAM | {"review": "all", "curator": "first"}
    assert workbench.decide(Decision.defer("en:mystery", "2999-01-01"), **team).status == "standing"
    made = workbench.decide(verdict("rye-flour", "avoid"), **team)
    assert [each.status for each in workbench.reject(made.id, **team | {"curator": "second"})] == ["rejected"]
    assert (len(workbench.decisions(**files)), of("rye-flour", files)) == (1, None)
    workbench.decide(verdict("rye-flour", "limit"), **team)
    assert workbench.undo(**team).status == "undone"


def test_an_undo_that_eases_waits_too(files):
    team = files | TEAM | {"curator": "first"}
    workbench.decide(verdict("rye-flour", "avoid"), **team)
    assert workbench.undo(**team).status == "standing"
    with pytest.raises(WorkbenchError, match="already waits"):
        workbench.undo(**team)
    proposal = workbench.decisions(**files)[-1]
    assert (proposal.action, proposal.status, of("rye-flour", files)) == ("undo", "proposed", "avoid")
    workbench.approve(proposal.id, **team | {"curator": "second"})
    assert (of("rye-flour", files), statuses(files)) == (None, ["undone"])


def test_a_proposal_that_has_been_overtaken_cannot_be_approved(files):
    proposal = workbench.decide(verdict("onion", "ok"), curator="first", **files | TEAM)
    workbench.decide(verdict("onion", "avoid"), curator="second", **files | TEAM)
    with pytest.raises(WorkbenchError, match="no longer fits"):
        workbench.approve(proposal.id, curator="second", **files | TEAM)
    assert of("onion", files) == "avoid"


@pytest.mark.parametrize("order", [("left", "right"), ("right", "left")])
def test_a_plain_git_merge_gives_a_conflict_in_which_caution_holds(files, order, cli):
    def git(*words):
        command = [servers.find("git"), "-c", "user.name=c", "-c", "user.email=c@example.org", *words]
        return subprocess.run(command, capture_output=True, check=words[0] != "merge")

    workbench.decide(Decision.ignore("en:see-pack"), **files)
    for words in (["init", "-b", "trunk"], ["add", "decisions.jsonl"], ["commit", "-m", "start"]):
        git(*words)
    for branch, value, meaning in (("left", "avoid", "en:rye"), ("right", "ok", "en:salt")):
        git("checkout", "-b", branch, "trunk")
        workbench.decide(verdict("rice-flour", value), **files)
        workbench.decide(Decision.alias("en:mystery", meaning), **files)
        workbench.decide(verdict("buckwheat", "ok"), **files)
        git("commit", "-am", branch)
    git("checkout", order[0])
    git("merge", order[1])
    assert "<<<<<<<" in LOG.read_text()
    assert (of("rice-flour", files), of("buckwheat", files)) == ("avoid", "ok")
    assert "en:mystery" in workbench.measure(**files).queue("unnamed")["tag"]
    assert sorted(statuses(files)) == ["conflict"] * 4 + ["standing"] * 3
    assert [each.name for each in workbench.check(**files) if each.result == "fail"] == ["conflicts"]
    assert "en:rice-flour" in cli("export", "--full", out="out", **files).err
    assert not Path("out").exists()

    assert workbench.preview(workbench.measure(**files), verdict("rice-flour", "ok")).eases[0].before == "avoid"
    workbench.decide(verdict("rice-flour", "ok"), **files)
    workbench.decide(Decision.ignore("en:mystery"), **files)
    assert (of("rice-flour", files), "conflict" in statuses(files)) == ("ok", False)


def test_a_line_dated_in_the_future_is_replaced_by_one_made_in_sight_of_it(files):
    LOG.write_text(
        old_line("rice-flour", "ok", "2999-01-01T00:00:00Z")
        + old_line("rice-flour", "limit", "2020-01-01T00:00:00Z", "older")
    )
    assert of("rice-flour", files) == "ok"
    assert workbench.decide(verdict("rice-flour", "avoid"), **files).at < "2999"
    assert (of("rice-flour", files), statuses(files)) == ("avoid", ["superseded", "superseded", "standing"])
    workbench.undo(**files)
    assert of("rice-flour", files) == "ok"


def test_a_rule_that_has_grown_more_cautious_beats_an_old_ok(files):
    workbench.decide(verdict("rice-flour", "ok"), **files)
    workbench.decide(verdict("wheat", "limit"), **files)
    write(
        files["rules"],
        files["rules"].read_text() + "gluten,en:rice-flour,avoid,family\ngluten,en:buckwheat,avoid,self\n",
    )
    assert (of("rice-flour", files), of("wheat", files), statuses(files)) == (
        "avoid",
        "limit",
        ["conflict", "standing"],
    )
    workbench.decide(verdict("rice-flour", "ok"), **files)
    with LOG.open("a") as log:
        log.write(old_line("buckwheat", "ok", "2020-01-01T00:00:00Z"))
    assert (of("rice-flour", files), of("buckwheat", files)) == ("ok", "ok")
    [warned] = (each for each in workbench.check(**files) if each.name == "old verdicts")
    assert (warned.result, "en:buckwheat is avoid" in warned.detail) == ("warn", True)


def test_members_that_are_left_out_keep_what_they_had(files, cli):
    workbench.decide(verdict("flour", "limit"), **files)
    workbench.decide(verdict("flour", "ok", excepted=["en:rye-flour"]), **files)
    names = ("flour", "rice-flour", "rye-flour", "dark-flour", "wheat-flour")
    assert [of(name, files) for name in names] == ["ok", "ok", "limit", "limit", "avoid"]
    made = cli(
        "decide", "verdict", "en:flavouring", "ok", "--except-suspects", condition="gluten", format="json", **files
    )
    assert (made.json["eases"], of("flavouring", files), of("barley-malt-flavouring", files)) == ([], "ok", None)
    assert "safer" not in made.err
    with pytest.raises(WorkbenchError, match="not under"):
        workbench.decide(verdict("flour", "ok", excepted=["en:salt"]), **files)


def test_a_suspect_word_cannot_come_to_be_ok_in_two_quiet_steps(files):
    measurement = workbench.measure(**files, read_labels=False).decide(
        Decision.alias("de:roggenschrot", "en:rice-flour")
    )
    found = workbench.preview(measurement, verdict("rice-flour", "ok"))
    assert [(each.subject, each.after, each.lookups) for each in found.eases] == [("de:roggenschrot", "ok", 256)]
    assert found.eased_products == (workbench.EasedProduct("1008", "gluten", "unknown", "ok", 256),)


def test_starting_a_condition_says_so_and_names_the_nearest(files, cli):
    done = cli("decide", "verdict", "en:salt", "ok", "--new-condition", condition="glutn", **files)
    assert (done.code, "new condition, glutn. The nearest that exist: gluten" in done.err) == (0, True)
    assert "new condition" not in cli("decide", "verdict", "en:onion", "ok", condition="glutn", **files).err
