import json
import shutil
from pathlib import Path

import pytest

import workbench
from tests.desk.driving import said
from tests.desk.tabs import Tab, desk_on, downloaded, verdict
from tests.worlds import World, bakery, product, write
from workbench import Decision
from workbench.desk.listing import PAGE
from workbench.desk.product_details import marked
from workbench.desk.requests import Dispatcher
from workbench.desk.session import Desk
from workbench.desk.tabs import LISTS


@pytest.fixture
def files():
    return bakery().files()


@pytest.fixture
def tab(files):
    return desk_on(files)


@pytest.mark.parametrize("search", ["", "flour"])
def test_pages_hold_each_row_once_with_its_true_rank(search):
    demo = workbench.measure(shelf=True)
    tab, rows = Tab(Dispatcher(Desk(demo)), weight=7.5, search=search), []
    for number in range(tab.look()["pages"]):
        tab.view["page"] = number
        # A search also finds read words, which are in no queue.
        page = [(each["rank"], each["tag"]) for each in tab.look()["rows"] if each.get("status") != "read"]
        rows += page
        assert len(page) <= PAGE
    assert rows == [each for each in demo.queue("unnamed", 7.5, None).select("rank", "tag").rows() if search in each[1]]


def test_search_and_find_ignore_accents_and_case_and_know_what_was_just_decided():
    taxonomy = {"en:e330": {"name": {"en": "E330"}, "synonyms": {"en": ["citric acid"]}}, "de:käse": {}}
    tab = desk_on(World([product(1000, ["de:süßmolke", "fr:creme-fraiche", "en:Z"])], taxonomy=taxonomy).files())
    for search, tag in (
        ("SUSSMOLKE", "de:süßmolke"),
        ("süß", "de:süßmolke"),
        ("Fraîche crème", "fr:creme-fraiche"),
        ("en:Z", "en:z"),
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
    assert (refused["refused"], "other decided: “rice flour” is avoid" in refused["error"]) == ("stale", True)
    inheriting = tab.save(asked={"action": "alias", "tags": ["en:mystery"], "id": "en:rice-flour"}, version=version)
    assert "rice flour is now avoid" in inheriting["error"]
    assert "saved" in tab.save(asked=verdict("buckwheat", "ok"), version=version)
    assert "en:rice-flour,avoid" in tab.exported()["rules.csv"]


def test_a_message_that_is_sent_again_is_done_once(tab, files):
    message = {
        "key": "k",
        "request": "save",
        "view": {},
        "arguments": {"asked": verdict("buckwheat", "ok"), "version": tab.poll()["version"]},
    }
    assert tab.dispatch(message) == tab.dispatch(json.loads(json.dumps(message)))
    assert len(said(files)) == 1


def test_a_message_that_is_sent_again_while_it_is_under_way_does_not_wait(tab, monkeypatch):
    message = {"key": "k", "request": "refresh", "view": {}, "arguments": {}}
    meanwhile = []
    monkeypatch.setattr(Desk, "refresh", lambda _: meanwhile.append(tab.dispatch(message)))
    assert "Refreshed" in tab.dispatch(message)["message"]
    assert meanwhile == [{"key": "k", "pending": True}]


def members(tab, asked):
    [family] = tab.preview(asked=asked)["families"]
    return family["members"]


def test_suspects_are_left_out_until_ticked_and_only_an_easing_needs_confirming(tab, files):
    assert [(each["id"], each["after"], bool(each["suspect"])) for each in members(tab, verdict("flour", "ok"))] == [
        ("en:rice-flour", "ok", False),
        ("en:rye-flour", None, True),
        ("en:wheat-flour", "avoid", False),
        ("en:dark-flour", None, False),
    ]
    assert {each["after"] for each in members(tab, verdict("flour", "avoid"))} == {"avoid"}
    assert "saved" in tab.do(**verdict("flour", "ok"))
    assert "saved" in tab.do(**verdict("flour", "ok", ticks={"en:rye-flour": True}))
    assert said(files)[-1] == "en:rye-flour: ok for gluten (self)"
    easing = verdict("onion", "ok")
    other = tab.preview(asked=verdict("wheat", "ok"))["mark"]
    assert tab.save(asked=easing, version=tab.poll()["version"], confirmed=other)["refused"] == "unconfirmed"
    assert "saved" in tab.do(confirm=True, **easing)


def test_a_verdict_given_again_keeps_what_is_not_emptied_or_ticked():
    files = nuts()
    given = {"reason": "fat", "portion": "5", "source": "a list", "excepted": ["en:cashew"]}
    workbench.decide(Decision.give_verdict("en:nut", "limit", "gluten", **given), **files)
    tab, asked = desk_on(files), verdict("nut", "limit")
    assert tab.preview(asked=asked)["kept"] == {
        "source": "a list",
        "verdicts": {"gluten": {"reason": "fat", "portion": "5"}},
    }
    assert tab.preview(asked=verdict("nut", "avoid"))["kept"]["source"] == ""

    tab.do(**asked | {"verdicts": {"gluten": {"verdict": "limit", "portion": ""}}})
    last = workbench.decisions(**files)[-1]
    assert (last.reason, last.portion, last.source, "en:cashew" in last.excepted) == ("fat", "", "a list", True)
    tab.do(**verdict("nut", "limit", ticks={"en:cashew": True}, source=""))
    last = workbench.decisions(**files)[-1]
    assert (last.reason, last.source, "en:cashew" in last.excepted) == ("fat", "", False)


def test_a_condition_that_looks_like_a_slip_needs_insisting_on(tab):
    asked = verdict("salt", "avoid", condition="glutten")
    assert "Did you mean gluten?" in tab.preview(asked=asked)["error"]
    assert "saved" in tab.do(**asked, newCondition=True)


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
    tab.view["list"] = "history"
    assert (tab.look()["total"], len(tab.tags(search="etiquette word 59"))) == (61, 1)
    tab.do(action="undo", key=tab.tags()[0])
    assert len(tab.tags(search="undone")) == 1


def test_review_shows_who_why_and_the_effect(files):
    first = desk_on(files, reviewers=["first", "second"], curator="first")
    assert "Proposed" in first.do(confirm=True, action="ignore", tags=["de:roggenschrot"], note="a heading")["message"]
    assert [row.get("status") for row in first.look()["rows"]] == ["proposed", None]
    second = Tab(first.dispatch, curator="second", list="review")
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
    sides = tab.select(tag=tab.tags(list="review")[0], kind="conflict")["decisions"]
    assert "a conflict" in tab.export(full=True)["error"]
    assert tab.do(action="again", key=sides[1]["id"])["refused"] == "unconfirmed"
    tab.do(action="again", key=sides[0]["id"])
    assert (tab.tags(), "app/verdicts.csv" in tab.exported(full=True)) == ([], True)


def test_an_answer_is_refused_if_its_product_has_a_concern_that_was_not_shown(tab):
    shown = tab.select(tag="1007", kind="product")
    tab.do(**verdict("salt", "avoid"))
    asked = {"action": "answer", "answer": "ok", "condition": "gluten", "source": "the pack", "barcode": "1007"}
    refused = tab.save(asked=asked | {"fingerprint": shown["fingerprint"]}, version=shown["version"])
    assert (refused["refused"], "salt is avoid" in refused["error"]) == ("stale", True)


def test_two_desks_correct_one_product_and_both_corrections_hold(tab, files):
    shown = tab.select(tag="1007", kind="product")
    asked = {"action": "product", "barcode": "1007", "fingerprint": shown["fingerprint"], "began": shown["correction"]}
    desk_on(files).do(**asked, added=[{"id": "en:wheat"}])
    second = asked | {"added": [{"id": "en:onion"}]}
    assert tab.save(asked=second, version=shown["version"])["refused"] == "stale"
    tab.do(**second)
    assert workbench.product("1007", **files)[0].added == ["en:wheat", "en:onion"]


def test_a_plan_is_worked_down_and_keeps_its_order_until_it_is_made_again(tab):
    steps = tab.tags(list="plan", condition="gluten", budget=3)
    tab.do(action="defer", tags=steps[:1], until="2999-01-01")
    assert (tab.tags(), "1 of 3 done" in tab.look()["about"]) == (steps[1:], True)
    assert len(tab.tags(round=1)) == 3


def test_a_condition_is_added_without_a_restart(tab, files):
    assert "en:salt" in tab.tags(list="unscored", condition=" Low  Salt")
    assert "new condition" in tab.preview(asked=verdict("salt", "avoid", condition="low salt"))["warnings"][0]
    tab.do(**verdict("salt", "avoid", condition="low salt"))
    answers = tab.select(tag="1007", kind="product")["answers"]
    assert {each["condition"]: each["answer"] for each in answers} == {"gluten": "ok", "low salt": "avoid"}


def test_a_sheet_goes_out_and_comes_back(tab, files):
    content = downloaded(tab.sheet(kind=".csv", keys=["en:mystery"]))
    assert ("en:mystery" in content, "roggenschrot" in content) == (True, False)
    filled = tab.uploaded("tag,action\nen:mystery,ignore\nen:x,\n")
    assert "1 row applied, 0 proposed and 1 skipped" in tab.preview(asked=filled)["effects"][0]
    tab.do(**filled)
    assert said(files) == ["en:mystery: not an ingredient"]
    assert tab.preview(asked=tab.uploaded("", "../s.csv"))["error"].startswith("s.csv is empty")


def test_a_sheet_of_which_one_row_eases_says_what_is_live_and_what_waits(files):
    tab = desk_on(files, reviewers=["other"])
    filled = tab.uploaded("tag,action\nen:mystery,ignore\nde:roggenschrot,ignore\nen:riddle,ignore\n")
    shown = tab.preview(asked=filled)
    assert [line["proposed"] for line in shown["lines"]] == [False, True, False]
    message = tab.do(confirm=True, **filled)["message"]
    assert "2 applied, 1 proposed" in message
    assert not message.endswith("changes nothing until approved.")
    assert tab.tags() == ["de:roggenschrot"]


def test_new_rules_are_followed_and_what_they_ease_is_told(tab, files):
    shown, rules = tab.look(), files["rules"].read_text()
    assert shown["banners"] == []
    write(files["rules"], "condition,ingredient,verdict\ngluten,en:salt,fine\n")
    assert "Nothing can be saved" in tab.look()["banners"][0]
    assert "fine" in tab.save(asked=verdict("buckwheat", "ok"), version=shown["version"])["error"]
    write(files["rules"], rules.replace("en:onion,limit", "en:onion,ok"))
    [banner] = tab.look()["banners"]
    assert "onion would go from limit to ok" in banner
    assert "onion is now ok" in tab.save(asked=verdict("onion", "limit"), version=shown["version"])["error"]


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize("log", ["log.jsonl", "log/"])
def test_what_a_swapped_or_deleted_log_eases_is_told_until_a_refresh(files, log, swapped):
    tab = desk_on(files, decisions=log)
    tab.do(**verdict("rice-flour", "avoid"))
    label = {"barcode": "1007", "fingerprint": tab.select(tag="1007", kind="product")["fingerprint"]}
    tab.do(action="product", added=[{"id": "en:wheat"}], **label)
    workbench.decide(Decision.ignore("en:riddle"), decisions=log, **files)
    assert tab.look()["banners"] == []

    workbench.decide(Decision.ignore("en:puzzle"), decisions=f"other-{log}", **files)
    shutil.move(log, "put-away")
    if swapped:
        shutil.move(f"other-{log}", log.rstrip("/"))
    tab.poll()
    write(files["rules"], files["rules"].read_text() + "gluten,en:buckwheat,ok,self\n")
    [banner] = tab.look()["banners"]
    for told in ("3 lines gone", "rice flour would go from avoid", "product 1007 would go from avoid to ok"):
        assert told in banner
    tab.refresh()
    assert tab.look()["banners"] == []


def test_what_a_page_showed_is_still_known_after_a_restart(tab, files):
    tab.do(**verdict("buckwheat", "ok"))
    version = tab.poll()["version"]
    tab.do(**verdict("rice-flour", "avoid"))
    restarted = desk_on(files)
    assert restarted.save(asked=verdict("rice-flour", "avoid"), version=version)["refused"] == "stale"
    assert "saved" in restarted.save(asked=verdict("buckwheat", "limit"), version=version)
    assert restarted.save(asked=verdict("onion", "avoid"), version="never shown")["refused"] == "stale"


def nuts():
    def kind(*parents):
        return {"parents": [f"en:{parent}" for parent in parents]}

    taxonomy = {
        "en:nut": kind(),
        "en:hazelnut": kind("nut"),
        "en:hazelnut-paste": kind("hazelnut"),
        "en:cashew": kind("nut"),
        "en:cashew-paste": kind("cashew"),
    }
    rules = [("gluten", "en:hazelnut", "ok", "family")]
    return World([product(1000, list(taxonomy))], taxonomy=taxonomy, rules=rules).files()


@pytest.mark.parametrize(
    ("ticks", "not_avoid"),
    [
        ({}, {"en:hazelnut": "ok", "en:hazelnut-paste": "ok"}),
        ({"en:hazelnut": True}, {}),
        ({"en:hazelnut-paste": True}, {"en:hazelnut": "ok"}),
        ({"en:hazelnut": True, "en:hazelnut-paste": False}, {"en:hazelnut-paste": None}),
        ({"en:hazelnut": True, "en:cashew": False, "en:cashew-paste": True}, {"en:cashew": None}),
    ],
)
def test_each_kind_becomes_what_the_draft_says(ticks, not_avoid):
    files = nuts()
    tab, asked = desk_on(files), verdict("nut", "avoid", ticks=ticks)
    promised = {each["id"]: each["after"] for each in members(tab, asked)}
    assert {key: becomes for key, becomes in promised.items() if becomes != "avoid"} == not_avoid
    tab.do(**asked)
    saved = dict(workbench.verdicts(**files).verdicts.select("ingredient", "verdict").rows())
    assert {key: saved.get(key) for key in promised} == promised


def test_a_family_verdict_that_must_wait_for_review_still_lists_its_kinds():
    tab = desk_on(nuts(), reviewers=["other"], review="all")
    assert [each["id"] for each in members(tab, verdict("nut", "avoid")) if each["missed"]] == [
        "en:hazelnut",
        "en:hazelnut-paste",
    ]


def test_only_its_author_or_a_reviewer_can_withdraw_a_proposal_and_history_says_who_rejected(files):
    author = desk_on(files, reviewers=["judge"], curator="author")
    key = author.do(confirm=True, action="ignore", tags=["de:roggenschrot"])["saved"]
    other, judge = (Tab(author.dispatch, curator=name) for name in ("other", "judge"))
    assert [each.select(tag=key, kind="decision")["decisions"][0]["undo"] for each in (author, other, judge)] == [
        "Withdraw",
        None,
        "Withdraw",
    ]
    assert (
        "Only its author" in other.save(asked={"action": "undo", "key": key}, version=other.poll()["version"])["error"]
    )
    judge.do(action="reject", key=key, note="it is rye")
    [told] = other.select(tag=key, kind="decision")["decisions"][0]["since"]
    assert (told[:17], told[-11:]) == ("Rejected by judge", ": it is rye")
    assert other.tags(list="history", search="judge") == [key]


def test_an_undone_batch_offers_no_undo(tab):
    batch = tab.do(action="defer", tags=["en:mystery", "de:roggenschrot"], until="2999-01-01")["saved"]
    line = tab.tags(list="history")[0]
    assert tab.select(tag=line, kind="decision")["batch"] == {"key": batch, "size": 2}
    tab.do(action="undo", key=batch)
    detail = tab.select(tag=line, kind="decision")
    assert (detail["batch"], detail["decisions"][0]["undo"]) == (None, None)


def test_deferred_rows_are_listed_and_found(tab):
    tab.do(action="defer", tags=["en:mystery"], until="2999-01-01", note="ask the maker")
    assert tab.tags() == ["de:roggenschrot"]
    assert tab.tags(search="myst") == tab.tags(list="deferred-unnamed", search="maker") == ["en:mystery"]


def test_downloads_follow_the_search_and_no_switch_reaches_an_export(tab):
    tab.do(**verdict("rye-flour", "avoid"))
    summary = tab.exported(full=True)["summary.md"]
    tab.view |= {"search": "myst", "condition": "gluten"}
    assert len(downloaded(tab.download(kind=".csv")).splitlines()) == 2
    assert tab.exported(full=True)["summary.md"] == summary
    assert list(Path().glob("exported*")) == []


def test_a_suspect_is_a_marked_row_of_the_ingredients(tab):
    tab.view |= {"list": "unscored"}
    suspects = {row["tag"]: row["suspect"] for row in tab.look()["rows"] if row["suspect"]}
    assert "mentions rye" in suspects["en:rye-flour"]
    assert "en:rice-flour" not in suspects
    tab.do(action="defer", tags=["en:rye-flour"], until="2999-01-01")
    assert "en:rye-flour" not in tab.tags()
    assert tab.tags(list="deferred-unscored") == ["en:rye-flour"]


def test_rules_that_are_not_placed_are_placed_or_set_aside(files):
    write(files["rules"], files["rules"].read_text() + "gluten,Toast soup,ok,\ngluten,Flour (rye),avoid,\n")
    tab = desk_on(files)
    assert tab.tags(list="rules") == ["en:flour-rye", "en:toast-soup"]
    assert "Toast soup" in downloaded(tab.sheet(kind=".csv"))
    assert "en:rye-flour" in [each["id"] for each in tab.select(tag="en:flour-rye", kind="rule")["suggestions"]]
    tab.do(action="alias", tags=["en:flour-rye"], id="en:rye-flour")
    tab.do(action="aside", tags=["en:toast-soup"], condition="gluten")
    assert tab.tags() == []
    [why] = tab.select(tag="en:dark-flour")["verdicts"]
    assert (why["verdict"], why["ancestor"]["id"], "rules.csv, line 8" in why["origin"]) == (
        "avoid",
        "en:rye-flour",
        True,
    )


@pytest.mark.parametrize(
    ("barcode", "advice"), [("1010", "Add the product"), ("4006381333931", "nobody has"), ("4006381333932", "mistyped")]
)
def test_only_a_barcode_that_people_look_up_is_to_be_added(tab, barcode, advice):
    assert advice in tab.select(tag=barcode, kind="product")["advice"]


@pytest.mark.parametrize("name", LISTS)
def test_a_barcode_opens_its_product_from_every_tab(tab, name):
    tab.view |= {"list": name, "search": "10 07"}
    assert [(row["kind"], row["tag"]) for row in tab.look()["rows"]] == [("product", "1007")]


def test_marks_count_characters_as_python_does():
    assert [(run["words"], run["doubted"]) for run in marked("🥛 milk, rice", [(2, 6), (3, 5)])] == [
        ("🥛 ", False),
        ("milk", True),
        (", rice", False),
    ]
