"""A curator reads names and plain words: no id where a name will do, and no path, flag or markup."""

import json

import pytest

import workbench
from tests.answers import pantry
from tests.desk.tabs import Tab, desk_on, downloaded, verdict
from tests.worlds import THIS, bakery, product, write
from workbench import Decision
from workbench.measurement import decoration


@pytest.fixture
def shop():
    world = pantry.world(
        [
            product(1001, ["en:rice"], 9, product_name="Crème biscuits", ingredients_text="Rice, _wheat_, _milk_"),
            product(1002, [], 8, product_name="Bare crackers"),
            product(1003, ["en:rice", "en:puzzle"], 7, product_name="Plain cakes", ingredients_text="Rice, _puzzle_"),
        ]
    )
    return world.files() | {"scans": write("some.csv", f"month,barcode,count\n{THIS},1002,5\n{THIS},1001,3\n")}


def names(tab, **view):
    tab.view |= view
    return [row["name"] for row in tab.look()["rows"]]


def test_no_flag_or_folder_reaches_the_page(tmp_path):
    files = bakery().files()
    rules = write(tmp_path / "private/rules.csv", files["rules"].read_text())
    tab = desk_on(files | {"rules": rules}, scan_cap=1, decisions=tmp_path / "private/log.jsonl")
    refused = tab.preview(asked=tab.uploaded("tag,action\nfr:blé-dur,ignore\n", encoding="cp1252"))["error"]
    assert "Save the file as UTF-8" in refused
    write(rules, "condition,ingredient,verdict\ngluten,en:salt,fine\n")
    shown = tab.look()
    assert "The cap of 1" in shown["warnings"][0]
    assert "rules.csv, line 2" in shown["banners"][0]
    everything = json.dumps([shown, refused, tab.export(full=True)])
    assert [each for each in ("--", "`workbench", "private", "/tmp") if each in everything] == []


def test_a_label_is_shown_without_its_markup(shop):
    tab = desk_on(shop)
    tab.view["list"] = "doubts"
    shown = tab.select(tag="1001", kind="product")
    [carrier] = tab.evidence(tag="en:puzzle")["products"]
    assert "".join(run["words"] for run in shown["text"]) == "Rice, wheat, milk"
    assert carrier["before"] + carrier["word"] + carrier["after"] == "Rice, puzzle"
    assert "_" not in json.dumps([shown["doubts"], [row["remark"] for row in tab.look()["rows"]]])


def test_a_product_is_shown_and_found_by_its_name_everywhere(shop):
    tab = desk_on(shop, reviewers=["judge"], curator="author")
    assert names(tab, list="products") == names(tab, search="CRACKERS") == ["Bare crackers"]
    assert names(tab, list="doubts", search="plain") == names(tab, list="plan") == ["Plain cakes"]
    assert tab.find(text="creme")["products"] == [{"id": "1001", "name": "Crème biscuits"}]

    answer = {"action": "answer", "barcode": "1001", "answer": "ok", "condition": "coeliac", "source": "the pack"}
    assert "1001" not in json.dumps([tab.preview(asked=answer)[part] for part in ("warnings", "effects", "lines")])
    saved = tab.do(confirm=True, **answer)
    assert saved["saved"] not in saved["message"]
    said = ["“Crème biscuits” is ok for coeliac"]
    assert names(tab, list="review", search="creme") == names(tab, list="history") == said
    assert names(tab, search="1001")[:1] == said


def test_an_ingredient_that_needs_no_work_is_found_by_its_name(shop):
    assert names(desk_on(shop), list="unscored", search="wheat")[0] == "wheat"


def test_a_proposed_answer_marks_its_own_row_once(shop):
    tab = desk_on(shop, reviewers=["judge"], curator="author")
    for _ in range(2):
        tab.do(confirm=True, action="answer", barcode="1001", answer="ok", condition="coeliac", source="the pack")
    tab.view["list"] = "doubts"
    statuses = {row["condition"]: row.get("status") for row in tab.look()["rows"] if row["tag"] == "1001"}
    assert (statuses["coeliac"], statuses["lactose"]) == ("proposed", None)
    assert len(tab.tags(list="review")) == 1


@pytest.mark.parametrize(("review", "verb"), [(workbench.approve, "approved"), (workbench.reject, "rejected")])
def test_a_review_from_another_desk_is_ordinary_news_for_its_author(review, verb):
    files = bakery().files()
    tab = desk_on(files, reviewers=["judge"], curator="author")
    key = tab.do(confirm=True, action="ignore", tags=["de:roggenschrot"])["saved"]
    review(key, curator="judge", **files)
    shown = tab.look()
    assert shown["banners"] == []
    assert shown["news"] == [f"judge {verb} your proposal: “roggenschrot” is not an ingredient."]
    assert Tab(tab.dispatch, curator="other").look()["news"] == []

    workbench.decide(Decision.give_verdict("en:onion", "ok", "gluten"), curator="hasty", **files)
    [banner] = tab.look()["banners"]
    assert banner.startswith("hasty decided something with no review.")
    assert "roggenschrot" not in banner


def test_an_easing_gives_the_total_of_its_products_and_not_only_those_listed():
    world = pantry.world([product(2000 + n, ["en:rice"], 1, traces_tags=["en:wheat"]) for n in range(58)])
    scans = write("many.csv", "month,barcode,count\n" + "".join(f"{THIS},{2000 + n},1\n" for n in range(58)))
    tab = desk_on(world.files() | {"scans": scans})
    shown = tab.preview(asked={"action": "traces", "verdicts": {"coeliac": {"verdict": "ok"}}})
    assert (len(shown["products"]), shown["eased_products"]) == (12, 58)


def test_what_holds_others_up_comes_before_the_plan():
    files = bakery().files()
    write(files["rules"], files["rules"].read_text() + "gluten,Toast soup,ok,\ngluten,Flour (rye),avoid,\n")
    author = desk_on(files, reviewers=["judge", "author"], curator="author")
    author.do(confirm=True, **verdict("onion", "ok"))
    kinds = [row["kind"] for row in Tab(author.dispatch, curator="judge", list="plan").look()["rows"]]
    assert kinds[:3] == ["decision", "rule", "gap"]
    assert author.tags(list="plan")[0] == "en:flour-rye"


def test_the_draft_that_places_a_rule_says_what_the_rule_will_cover():
    files = bakery().files()
    names = {"Fine flours": "ok", "Buckwheat and flavouring": "limit", "Salt and buckwheat": "ok"}
    write(files["rules"], files["rules"].read_text() + "".join(f"diet,{name},{own},\n" for name, own in names.items()))
    tab = desk_on(files)
    tab.view["list"] = "rules"

    shown = tab.preview(asked={"action": "alias", "tags": ["en:fine-flours"], "id": "en:flour"})
    assert "“Fine flours” is ok for diet then covers flour, and 4 kinds: rice flour, rye" in shown["effects"][-1]
    assert "This makes 4 kinds of flour ok for diet." in " ".join(shown["warnings"])
    shown = tab.preview(asked={"action": "add", "tags": ["en:fine-flours"], "id": "en:flour"})
    assert (shown["effects"][-1].endswith("then covers fine flours."), shown["warnings"]) == (True, [])

    def split(tag, *parts):
        return {"action": "split", "tags": [tag], "parts": [{"id": f"en:{part}"} for part in parts]}

    assert "stays unplaced" in tab.preview(asked=split("en:salt-and-buckwheat", "salt", "buckwheat"))["warnings"][0]
    cautious = split("en:buckwheat-and-flavouring", "buckwheat", "flavouring")
    assert "then covers buckwheat and flavouring, and 2 kinds" in tab.preview(asked=cautious)["effects"][-1]
    tab.do(**cautious)
    assert tab.tags() == ["en:fine-flours", "en:salt-and-buckwheat"]


def test_a_cut_off_label_that_is_marked_incomplete_leaves_the_list():
    cut = product(1001, ["en:rice"], 9, ingredients_text="Rice, salt, fla", allergens_tags=["en:milk"])
    tab = desk_on(pantry.world([cut]).files())
    assert tab.tags(list="doubts", condition="lactose") == ["1001"]
    tab.do(action="product", barcode="1001", incomplete=True)
    assert tab.tags() == []


def test_the_labels_behind_a_row_are_those_that_the_catalog_would_give():
    demo = workbench.measure(shelf=True)
    for queue in ("unnamed", "unscored"):
        for tag in demo.queue(queue, limit=5)["tag"]:
            assert (
                decoration.carriers_on_the_shelf(demo, tag, 7.5, 6).rows()
                == decoration.carriers(demo, tag, 7.5, 6).rows()
            )


def test_a_label_that_changes_in_the_catalog_s_file_is_read_again(shop):
    tab = desk_on(shop)
    assert tab.select(tag="1003", kind="product")["name"] == "Plain cakes"
    write(shop["catalog"], shop["catalog"].read_text().replace("Plain cakes", "Fancy little cakes"))
    assert tab.select(tag="1003", kind="product")["name"] == "Fancy little cakes"


def test_an_ingredient_that_a_synonym_names_is_listed_until_it_has_its_own_verdict():
    rules = write("list.csv", "condition,ingredient,verdict,synonyms\ndiet,wheat,avoid,rice flour\n")
    tab = desk_on(bakery().files(), rules=rules)
    tab.view["list"] = "rules"
    [offer] = tab.look()["rows"]
    assert (offer["name"], offer["says"]) == ("rice flour", "perhaps avoid for diet")
    assert tab.look(ticked=[offer["key"]])["unlisted"] == []
    assert "en:rice-flour" in downloaded(tab.sheet(kind=".csv"))
    tab.do(**verdict("rice-flour", "ok", "diet"))
    assert tab.tags() == []


def test_a_word_that_was_read_is_found_among_the_words():
    tab = desk_on(pantry.world([product(1001, ["en:organic-rice"], 9)]).files())
    tab.view["search"] = "organic"
    assert [(row["name"], row["status"], row["remark"]) for row in tab.look()["rows"]] == [
        ("organic rice", "read", "rice")
    ]
