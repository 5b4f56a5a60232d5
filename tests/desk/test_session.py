import base64
import itertools
import json
from pathlib import Path

import pytest

import workbench
from tests.worlds import World, bakery, product, write
from workbench import Decision
from workbench.desk.lists import PAGE
from workbench.desk.requests import Dispatcher
from workbench.desk.session import Desk

KEYS = itertools.count()


class Tab:
    def __init__(self, dispatch, **view):
        self.dispatch, self.view = dispatch, view

    def __getattr__(self, request):
        def ask(**arguments):
            return self.dispatch({"key": next(KEYS), "request": request, "view": self.view, "arguments": arguments})

        return ask

    def tags(self, **view):
        self.view |= view
        return [row["tag"] for row in self.look()["rows"]]

    def do(self, confirm=False, **asked):
        shown = self.preview(asked=asked)
        return self.save(asked=asked, version=self.poll()["version"], confirmed=shown["mark"] if confirm else None)


def verdict(key, value, **more):
    return {
        "action": "verdict",
        "tags": [f"en:{key}"],
        "verdict": value,
        "condition": "gluten",
        "scope": "family",
    } | more


@pytest.fixture
def files():
    return bakery().files()


def desk_on(files, **settings):
    return Tab(Dispatcher(Desk(workbench.measure(shelf=True, **files | settings))))


@pytest.fixture
def tab(files):
    return desk_on(files)


def said(files):
    return [str(each) for each in workbench.decisions(**files)]


@pytest.mark.parametrize("search", ["", "flour"])
def test_pages_hold_each_row_once_with_its_true_rank(search):
    demo = workbench.measure(shelf=True)
    tab, rows = Tab(Dispatcher(Desk(demo)), weight=7.5, search=search), []
    for number in range(tab.look()["pages"]):
        tab.view["page"] = number
        rows += (page := [(each["rank"], each["tag"]) for each in tab.look()["rows"]])
        assert len(page) <= PAGE
    assert rows == [each for each in demo.queue("unnamed", 7.5, None).select("rank", "tag").rows() if search in each[1]]


def test_search_and_find_ignore_accents_and_case_and_know_what_was_just_decided():
    taxonomy = {"en:e330": {"name": {"en": "E330"}, "synonyms": {"en": ["citric acid"]}}, "de:käse": {}}
    tab = desk_on(World([product(1000, ["de:süßmolke", "fr:creme-fraiche", "en:Z"])], taxonomy=taxonomy).files())
    for search, tag in (
        ("SUSSMOLKE", "de:süßmolke"),
        ("süß", "de:süßmolke"),
        ("Fraîche crème", "fr:creme-fraiche"),
        ("en:z", "en:Z"),
    ):
        assert tab.tags(search=search) == [tag]
    tab.select(tag="fr:creme-fraiche")
    tab.do(action="add", tags=["fr:creme-fraiche"], id="de:käse")
    for text, key in (
        ("E330 (citric acid)", "en:e330"),
        ("EN:E330", "en:e330"),
        ("kase", "de:käse"),
        ("Crème", "fr:creme-fraiche"),
    ):
        assert tab.find(text=text)["found"][0]["id"] == key
    assert tab.select(tag="fr:creme-fraiche-epaisse")["suggestions"][0]["id"] == "fr:creme-fraiche"


@pytest.mark.parametrize("elsewhere", ["another tab", "the command line"])
def test_an_action_on_a_row_that_has_changed_is_refused_with_what_changed(tab, files, elsewhere):
    version = tab.select(tag="en:rice-flour")["version"]
    if elsewhere == "another tab":
        Tab(tab.dispatch, curator="other").do(**verdict("rice-flour", "avoid"))
    else:
        workbench.decide(Decision.give_verdict("en:rice-flour", "avoid", "gluten"), curator="other", **files)
    refused = tab.save(asked=verdict("rice-flour", "ok"), version=version)
    assert (refused["refused"], "other decided “en:rice-flour: avoid" in refused["error"]) == ("stale", True)
    inheriting = tab.save(asked={"action": "alias", "tags": ["en:mystery"], "id": "en:rice-flour"}, version=version)
    assert "rice flour is now avoid" in inheriting["error"]
    assert "saved" in tab.save(asked=verdict("buckwheat", "ok"), version=version)
    tab.export(full=False)
    assert "en:rice-flour,avoid" in Path("exported-decisions/rules.csv").read_text()


def test_a_message_that_is_sent_again_is_done_once(tab, files):
    message = {
        "key": "k",
        "request": "save",
        "view": {},
        "arguments": {"asked": verdict("buckwheat", "ok"), "version": 0},
    }
    assert tab.dispatch(message) == tab.dispatch(json.loads(json.dumps(message)))
    assert len(said(files)) == 1


def test_suspects_are_left_out_until_ticked_and_only_an_easing_needs_confirming(tab, files):
    members = tab.preview(asked=verdict("flour", "ok"))["members"]
    assert [(each["id"], each["covered"], bool(each["reason"])) for each in members] == [
        ("en:rice-flour", True, False),
        ("en:rye-flour", False, True),
        ("en:wheat-flour", True, False),
        ("en:dark-flour", False, False),
    ]
    assert all(each["covered"] for each in tab.preview(asked=verdict("flour", "avoid"))["members"])
    assert "saved" in tab.do(**verdict("flour", "ok"))
    ticked = verdict("flour", "ok", ticks={"en:rye-flour": True})
    other = tab.preview(asked=verdict("wheat", "ok"))["mark"]
    assert tab.save(asked=ticked, version=tab.poll()["version"], confirmed=other)["refused"] == "unconfirmed"
    assert "saved" in tab.do(confirm=True, **ticked)
    assert said(files) == ["en:flour: ok for gluten (family, except en:rye-flour)", "en:flour: ok for gluten (family)"]


def test_a_tab_s_undo_names_its_own_latest_and_a_batch_is_one(tab, files):
    batch = tab.do(action="defer", tags=["en:mystery", "de:roggenschrot"], until="2999-01-01")["saved"]
    Tab(tab.dispatch).do(**verdict("buckwheat", "ok"))
    assert (tab.look(mine=[batch])["undo"]["key"], tab.tags()) == (batch, [])
    tab.do(action="undo", key=batch)
    assert (
        "no standing decision"
        in tab.save(asked={"action": "undo", "key": batch}, version=tab.poll()["version"])["error"]
    )
    assert (tab.look(mine=[batch])["undo"], said(files)) == (None, ["en:buckwheat: ok for gluten (family)"])


def test_history_has_every_decision_and_can_be_searched(tab):
    tab.do(action="ignore", tags=[f"en:word-{number}" for number in range(60)], note="Étiquette")
    tab.do(**verdict("buckwheat", "ok"))
    tab.view["tab"] = "history"
    assert (tab.look()["total"], len(tab.tags(search="etiquette word 59"))) == (61, 1)
    tab.do(action="undo", key=tab.tags()[0])
    assert len(tab.tags(search="undone")) == 1


def test_review_shows_who_why_and_the_effect(files):
    first = desk_on(files, reviewers=["first", "second"], curator="first")
    assert "Proposed" in first.do(confirm=True, action="ignore", tags=["de:roggenschrot"], note="a heading")["message"]
    assert [row["status"] for row in first.look()["rows"]] == ["proposed", ""]
    second = Tab(first.dispatch, curator="second", tab="review")
    [key] = second.tags()
    mine, theirs = (each.select(tag=key, kind="decision") for each in (first, second))
    assert ("own proposal" in mine["barred"], theirs["barred"], theirs["decisions"][0]["note"]) == (
        True,
        None,
        "a heading",
    )
    assert mine["effect"]["eases"][0]["lookups"] == 256
    assert "Approved" in second.do(confirm=True, action="approve", key=key)["message"]
    assert (second.tags(), first.tags()) == ([], ["en:mystery"])


def test_a_conflict_is_settled_by_keeping_a_side(tab, files):
    for name, value in (("decisions.jsonl", "avoid"), ("theirs.jsonl", "ok")):
        workbench.decide(Decision.give_verdict("en:buckwheat", value, "gluten"), decisions=name, **files)
    write("decisions.jsonl", Path("decisions.jsonl").read_text() + Path("theirs.jsonl").read_text())
    sides = tab.select(tag=tab.tags(tab="review")[0], kind="decision")["decisions"]
    assert "Settle each conflict" in tab.export(full=True)["error"]
    assert tab.do(action="again", key=sides[1]["id"])["refused"] == "unconfirmed"
    tab.do(action="again", key=sides[0]["id"])
    assert (tab.tags(), "verdicts.csv" in tab.export(full=True)["message"]) == ([], True)


def test_a_plan_is_worked_down_and_keeps_its_order_until_it_is_made_again(tab):
    steps = tab.tags(tab="plan", condition="gluten", families=True, avoid_settles=True, budget=3)
    tab.do(action="defer", tags=steps[:1], until="2999-01-01")
    assert (tab.tags(), tab.look()["about"][:11]) == (steps[1:], "1 of 3 done")
    assert len(tab.tags(round=1)) == 3


def test_a_condition_is_added_without_a_restart(tab, files):
    assert "en:salt" in tab.tags(tab="unscored", condition=" Low  Salt")
    assert "new condition" in tab.preview(asked=verdict("salt", "avoid", condition="low salt"))["warnings"][0]
    tab.do(**verdict("salt", "avoid", condition="low salt"))
    assert tab.select(tag="1007", kind="product")["answers"] == {"gluten": "ok", "low salt": "avoid"}


def test_a_sheet_goes_out_and_comes_back(tab, files):
    content = base64.b64decode(tab.sheet(kind=".csv", tags=["en:mystery"])["content"]).decode("utf-8-sig")
    assert "roggenschrot" not in content
    filled = base64.b64encode(b"tag,action\nen:mystery,ignore\nen:x,\n").decode()
    assert (
        "1 row applied, 0 proposed and 1 skipped"
        in tab.preview(asked={"action": "sheet", "name": "s.csv", "content": filled})["effects"][0]
    )
    tab.do(action="sheet", name="s.csv", content=filled)
    assert said(files) == ["en:mystery: not an ingredient"]
    assert tab.preview(asked={"action": "sheet", "name": "../s.csv", "content": ""})["error"].startswith(
        "s.csv is empty"
    )


def test_a_change_to_the_rules_on_the_disk_is_announced(tab, files):
    assert tab.look()["banners"] == []
    write(files["rules"], files["rules"].read_text())
    assert "changed on the disk" in tab.look()["banners"][0]
