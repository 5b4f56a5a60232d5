import html
import json
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, strategies as st

import workbench
from tests.pages.sites import knowledge, tree, words
from tests.worlds import THIS, add_rules, product, write
from workbench import Decision
from workbench.pages import addresses, questions, searching


@pytest.fixture
def files():
    return knowledge()


def test_each_verdict_has_a_page_that_opens_with_its_question_and_its_answer():
    workbench.pages("site")
    verdicts = workbench.verdicts().verdicts
    openings = {"ok": "Yes", "limit": "Only a little", "avoid": "No"}
    for ingredient, name, condition, verdict in verdicts.select("ingredient", "name", "condition", "verdict").rows():
        question, _, answer = words(addresses.of_answer(ingredient, condition)).partition("? ")
        assert re.match(f"(Is|Are) ({re.escape(name)}|the treatment “.*”) OK for ", question)
        assert re.match(rf"{openings[verdict]}\b", answer)
    pages = {name: content for name, content in tree().items() if name.endswith(".html")}
    assert len(pages) == verdicts.height + verdicts["condition"].n_unique() + 3
    assert [name for name, content in pages.items() if "not dietary advice" not in content] == []


def test_every_link_leads_to_a_file_and_every_page_is_linked(files):
    workbench.pages("site", **files)
    site = tree()
    linked = {
        os.path.normpath(Path(name).parent / html.unescape(target))
        for name, content in site.items()
        if name.endswith(".html")
        for target in re.findall(r'(?:href|src)="(?!#|data:)([^"]*)"', content)
    }
    assert linked == site.keys() - {".pages", "search-list.js"}


def test_a_page_gives_the_reason_the_family_the_names_and_the_relatives(files):
    workbench.decide(Decision.alias("en:plain-flour", "en:wheat-flour"), **files)
    workbench.decide(Decision.alias("en:wheat-flor", "en:wheat-flour", local=True), **files)
    workbench.pages("site", **files)
    said = words("answers/coeliac/wheat-flour.html")
    assert said.startswith(
        "Is wheat flour OK for coeliac disease? No. Avoid wheat flour. Reason gluten Source A coeliac society's list "
        "Family The answer comes from the rule on wheat . Other names Plain flour In other languages "
        "French farine de blé Wheat flour for other conditions Low-FODMAP Limit"
    )
    assert "Belongs to Flour OK Wheat Avoid In the same family Rice flour OK" in said
    assert ("wheat flor" in said, "wheat flor" in tree()["search-list.js"]) == (False, True)


def test_a_yes_carries_its_portion_and_the_kinds_that_are_not_ok(files):
    workbench.pages("site", **files)
    assert "? Yes, in the right portion. Tree nut is OK. Portion up to 10 nuts" in words(
        "answers/low-fodmap/tree-nut.html"
    )
    assert "? Yes, but not every kind. Flour as such is OK. Take care with these kinds Wheat flour Avoid" in words(
        "answers/coeliac/flour.html"
    )


def test_a_verdict_that_depends_on_the_product_stands_right_below_the_answer(files):
    when = "coeliac,en:rice,avoid,en:breakfast-cereals,malt\ncoeliac,en:oat,ok,en:no-gluten,\n"
    rules = [files["rules"], write("when.csv", f"condition,ingredient,verdict,when,reason\n{when}")]
    workbench.pages("site", **files | {"rules": rules})
    malted = "in a product of the kind “breakfast cereals” Reason: malt Avoid"
    assert "? Yes, but not in every product." in words("answers/coeliac/rice-flour.html")
    assert f"the answer differs Rice flour {malted}" in words("answers/coeliac/rice-flour.html")
    assert "? Only a little." in words("answers/coeliac/oat.html")
    assert "the answer differs Oat in a product of the kind “no gluten” OK" in words("answers/coeliac/oat.html")
    assert words("conditions/coeliac.html").endswith(f"In some products only Rice {malted}")


def test_a_treatment_that_is_ok_vouches_for_no_food(files):
    add_rules(files, "coeliac,xx:treatment,ok,family,,,")
    workbench.pages("site", **files)
    question = "Is the treatment “dried” OK for coeliac disease?"
    assert words("answers/coeliac/xx_dried.html").startswith(f"{question} Yes, if the food itself is OK.")


def test_a_suspect_that_a_family_s_ok_does_not_reach_has_no_page_and_is_named_on_the_family_s(files):
    workbench.decide(Decision.add("en:rice-and-wheat-mix", "en:rice"), **files)
    workbench.pages("site", **files)
    assert "Take care with these kinds Rice and wheat mix No answer yet" in words("answers/coeliac/rice.html")
    assert "answers/coeliac/rice-and-wheat-mix.html" not in tree()


def test_a_name_that_now_means_something_else_is_not_listed(files):
    workbench.decide(Decision.alias("fr:riz", "en:wheat"), **files)
    workbench.pages("site", **files)
    assert "French blé, riz" in words("answers/coeliac/wheat.html")
    assert "French" not in words("answers/coeliac/rice.html")


def test_a_condition_s_page_lists_what_is_flagged_by_reason(files):
    workbench.pages("site", **files)
    assert words("conditions/coeliac.html").endswith(
        "Avenin Oat Portion: 50 g a day Limit Kinds of oat that are OK gluten free oats "
        "Gluten Wheat Avoid Kinds of wheat to avoid wheat flour "
        "Other ingredients Onion Avoid"
    )


def test_the_pages_depend_on_the_knowledge_alone_and_hold_nothing_private(files):
    catalog = write("products.jsonl", json.dumps(product(4471001, ["en:rice", "en:salt"], 98765)))
    scans = write("scans.csv", f"month,barcode,count\n{THIS},4471001,56789\n")
    team = files | {"catalog": catalog, "curator": "first-curator"}
    workbench.decide(Decision.give_verdict("en:salt", "ok", "coeliac", note="a private note"), **team)
    workbench.decide(Decision.give_answer("4471001", "avoid", "coeliac", source="the label"), **team)
    workbench.decide(Decision.give_verdict("en:sugar", "ok", "coeliac"), reviewers=["other"], review="all", **team)
    workbench.pages("site", **files)
    workbench.pages("other", scans=scans, condition="coeliac", weight=1, **team)
    assert tree("other") == tree()
    assert ("answers/coeliac/salt.html" in tree(), "answers/coeliac/sugar.html" in tree()) == (True, False)
    everything = "".join(tree().values())
    private = ["4471001", "98765", "56789", "first-curator", "private note", "rules.csv", "decisions.jsonl"]
    assert [each for each in private if each in everything] == []


@pytest.mark.parametrize("crowded", [False, True])
def test_addresses_stay_and_a_page_whose_verdict_has_gone_is_removed(files, crowded):
    mine = {"CNAME": "example.org", "answers/about.html": "mine"} if crowded else {}
    for name, content in mine.items():
        write(f"site/{name}", content)
    workbench.pages("site", **files)
    first = tree()
    saved = workbench.decide(Decision.give_verdict("en:salt", "ok", "coeliac"), **files)
    write(files["rules"], files["rules"].read_text() + "histamine,en:milk,limit,self,,,\n")
    workbench.pages("site", url="https://example.org", **files)
    assert tree().keys() - first.keys() == {
        "answers/coeliac/salt.html",
        "answers/histamine/milk.html",
        "conditions/histamine.html",
        "sitemap.xml",
    }
    workbench.undo(saved.id, **files)
    workbench.pages("site", **knowledge())
    assert (tree(), Path("site/answers/histamine").exists()) == (first | mine, False)


def test_it_overwrites_no_file_that_it_did_not_write(cli, files):
    write("site/index.html", "mine")
    run = cli("pages", out="site", **files)
    assert (run.code, "index.html" in run.err, tree()) == (1, True, {"index.html": "mine"})


@pytest.mark.parametrize("fault", ["unplaced", "torn", "no log", "no rules"])
def test_it_stops_as_the_export_does_and_keeps_the_last_site(cli, files, fault):
    workbench.pages("site", **files)
    last = tree()
    if fault == "unplaced":
        add_rules(files, "coeliac,ryce,avoid,family,,,")
    elif fault == "torn":
        write("decisions.jsonl", '{"format": 3, "id": "a')
    elif fault == "no log":
        files["decisions"] = "decisons.jsonl"
    else:
        del files["rules"]
    assert (cli("pages", out="site", **files).code, tree()) == (1, last)


def test_a_url_adds_canonical_links_and_a_sitemap(cli, files, monkeypatch):
    def locations(name):
        return [each.text for each in ElementTree.parse(f"site/{name}").iterfind(".//{*}loc")]

    assert cli("pages", out="site", url="example.org/food", **files).code == 2
    assert "Wrote 16 pages" in cli("pages", out="site", url="https://example.org/f&b", **files).out
    pages = {f"https://example.org/f&b/{name}": own for name, own in tree().items() if name.endswith(".html")}
    assert locations("sitemap.xml") == sorted(pages)
    assert all(f'<link rel="canonical" href="{html.escape(url)}">' in content for url, content in pages.items())
    monkeypatch.setattr(searching, "_MOST_ADDRESSES", 10)
    workbench.pages("site", url="https://example.org/f&b/", **files)
    assert [each for part in locations("sitemap.xml") for each in locations(Path(part).name)] == sorted(pages)


def test_a_team_replaces_the_template_the_stylesheet_and_the_wording(cli, files):
    write("own/layout.html", "<title>{{ site.name }}</title><main>{% block main %}{% endblock %}</main>Our footer")
    own = {"templates": "own", "stylesheet": write("own.css", "body { color: navy }"), "name": "Gut & Co"}
    assert cli("pages", out="site", wording="Coeliac=people with coeliac disease", **files, **own).code == 0
    assert re.fullmatch(r"(?s)<title>Gut &amp; Co.*Our footer", tree()["answers/coeliac/rice.html"])
    assert tree()["style.css"] == "body { color: navy }"
    assert words("answers/coeliac/rice.html").startswith("Is rice OK for people with coeliac disease? Yes.")
    assert [cli("pages", out="site", wording=each, **files).code for each in ("celiac=x", "coeliac")] == [2, 2]


@pytest.mark.parametrize(
    ("name", "template", "message"),
    [
        ("layout.html", "fine\n{% if %}", "layout.html, line 2"),
        ("answer.html", "{{ answer.curator }}", "curator"),
        ("answer.html", "{% include 'logo.html' %}", "logo.html"),
        ("layuot.html", "fine", "Nothing in own replaces a template"),
    ],
)
def test_a_faulty_template_gets_one_message(cli, files, name, template, message):
    write(f"own/{name}", template)
    run = cli("pages", out="site", templates="own", **files)
    assert (run.code, message in run.err, list(Path().glob("*site*"))) == (1, True, [])


_PIECES = st.sampled_from(["en:", "fr:", "fr_", "a", "A", "é", "-", " ", "_", "/", "..", "index", "小", "x" * 300])
_NAMES = st.lists(_PIECES, min_size=1, max_size=4).map("".join)


@given(st.sets(st.tuples(_NAMES, _NAMES), min_size=2, max_size=40))
@example({("en:a", "low a"), ("en:a", "low-a"), ("en:a", "low_a"), ("a", "low a"), ("fr:a", "a"), ("en:fr_a", "a")})
def test_any_ids_and_conditions_get_safe_addresses_of_their_own(pairs):
    found = [addresses.of_answer(*pair) for pair in pairs]
    assert len(set(found)) == len(pairs)
    assert all(re.fullmatch(r"answers/[a-z0-9_-]{1,100}/(?!index\.)[a-z0-9_-]{1,100}\.html", each) for each in found)


def test_the_question_is_in_plain_english():
    conditions = ["egg-free", "ibs-low-fodmap", "lactose_intolerance", "low histamine"]
    assert [questions.usual_wording(each) for each in conditions] == [
        "an egg-free diet",
        "IBS low-FODMAP",
        "lactose intolerance",
        "a low histamine diet",
    ]
    names = ["oats", "watercress", "molasses", "esters of glycerol", "mix of seeds", "E322 (lecithins)"]
    assert [questions.verb_for(each) for each in names] == ["are", "is", "is", "are", "is", "is"]
