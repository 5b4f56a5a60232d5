import csv
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests import servers
from tests.worlds import TINY, World, product, write
from workbench.cli import terminal

COMMANDS = [
    "rank",
    "rank --queue products",
    "rank --only-gap --out q.xlsx",
    "explain en:sugr",
    "explain en:oat",
    "weight --top 1 --tag en:sugr --tag en:x --against 5",
    "backtest",
    "coverage",
    "plan --budget 3",
    "suggest en:sugr",
    "decide alias en:sugr en:sugar --also en:suger",
    "decide add en:aquafaba --parent en:oat --dry-run",
    "decide ignore en:sugr --note why",
    "decide defer en:sugr --until 2999-01-01",
    "decide verdict en:oat limit --condition new-one --source a-leaflet",
    "export --out out",
    "snapshot --out s.parquet",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_prints_every_format(cli, command):
    assert cli(*command.split(), format="json", **TINY).json
    table, rows = (cli(*command.split(), format=style, **TINY) for style in ("table", "csv"))
    assert (table.code, rows.code) == (0, 0) and table.out.strip()
    assert len({len(row) for row in csv.reader(rows.out.splitlines())}) == 1


def test_the_json_that_scripts_rely_on(cli):
    def run(command):
        return cli(*command.split(), format="json", **TINY).json

    ranked = run("rank --limit 1")
    assert (ranked["weight"], ranked["scans"]["status"], ranked["scans"]["months"]) == (
        100,
        "ok",
        ["2026-08", "2026-09"],
    )
    assert ranked["queues"]["unnamed"] == [
        {"rank": 1, "tag": "en:aquafaba", "products": 2, "seed": 10, "live": 35, "score": 3510}
    ]
    assert run("rank --month 2026-08")["scans"]["lookups"] == 110
    mapped = run("weight --top 1")
    assert (mapped["stable_from"], mapped["stable_to"]) == (2990 / 34, None)
    assert mapped["changes"] == [{"weight": 2990 / 34, "enters": ["en:aquafaba"], "leaves": ["en:sugr"]}]
    planned = run("plan --budget 1")
    assert ([step["tag"] for step in planned["steps"]], planned["unlocked"], planned["queue_order_unlocked"]) == (
        ["en:sugr"],
        3100,
        0,
    )
    write("words.txt", "\ufeffen:sugr\r\n\r\nen:wheat-flours\r\n")
    assert [own[0]["id"] for own in run("suggest --from words.txt")["suggestions"].values()] == [
        "en:sugar",
        "en:wheat-flour",
    ]
    assert cli("rank", format="csv", **TINY).out.splitlines()[:2] == [
        "queue,rank,tag,products,seed,live,score",
        "unnamed,1,en:aquafaba,2,10,35,3510",
    ]


def test_decide_list_and_undo(cli):
    saved = cli("decide", "alias", "en:sugr", "en:salt", **TINY)
    assert "leaves 1 lookup lacking only verdicts" in saved.out and "safer" not in saved.err
    assert "another name for en:salt" in cli("decide", "list", **TINY).out
    assert cli("decide", "undo", **TINY).code == 0
    assert cli("decide", "list", format="json", **TINY).json == {"decisions": []}


def test_a_decision_during_an_outage_says_so_and_claims_no_count(cli):
    down = TINY | {"scans": f"redis://127.0.0.1:{servers.free_port()}"}
    run = cli("decide", "alias", "en:sugr", "en:salt", format="json", **down)
    assert "Live counts are unavailable" in run.err
    assert (run.json["scans"]["status"], run.json["completes"], run.json["saved"]) == ("unavailable", None, True)


@pytest.mark.parametrize("command", ["decide ignore en:sugr", "decide ignore en:sugr --dry-run", "explain en:sugr"])
def test_a_torn_log_is_reported_once(cli, command):
    Path("decisions.jsonl").write_text('{"format": 1, "id"')
    assert cli(*command.split(), **TINY).err.count("torn or damaged") == 1


@pytest.mark.parametrize("sources", [TINY, {"taxonomy": TINY["taxonomy"]}])
def test_starting_a_named_log_warns_in_case_its_path_is_mistyped(cli, sources):
    first, second = (cli("decide", "ignore", tag, decisions="new.jsonl", **sources) for tag in ("en:sugr", "en:x"))
    assert (first.code, first.err.count("new.jsonl does not exist yet")) == (0, 1)
    assert (second.code, second.err.count("does not exist")) == (0, 0)


def test_a_flag_beats_a_variable_which_beats_the_file(cli, monkeypatch):
    write("workbench.toml", f"weight = 1\ncatalog = '{TINY['catalog']}'\ndrop-implied = false\n")
    assert cli("rank", format="json").json["weight"] == 1
    monkeypatch.setenv("WORKBENCH_WEIGHT", "2")
    assert cli("rank", format="json").json["weight"] == 2
    assert cli("rank", format="json", weight=0).json["weight"] == 0
    write("workbench.toml", "wieght = 1\n")
    misspelt = cli("rank")
    assert misspelt.code == 2 and "Did you mean weight?" in misspelt.err


def test_the_demo_says_so_and_never_mixes_with_a_user_s_data(cli):
    assert "bundled demo" in cli("decide", "ignore", "en:sugr").err
    assert Path("demo-decisions.jsonl").exists() and not Path("decisions.jsonl").exists()
    own = cli("rank", format="json", catalog=TINY["catalog"]).json
    assert (list(own["queues"]), own["scans"]["status"], own["demo"]) == (["all"], "none", False)
    no_rules = cli("rank", format="json", catalog=TINY["catalog"], taxonomy=TINY["taxonomy"]).json["queues"]
    assert no_rules["unnamed"][0]["tag"] == "en:sugr" and len(no_rules["unscored"]) == 7
    assert cli("rank", scans=TINY["scans"]).code == 2


@pytest.mark.parametrize(
    "arguments",
    [
        "rank --weight -1",
        "rank --weight nan",
        "rank --weight inf",
        "rank --month 2026-13",
        "rank --queue nope",
        "rank --limit -1",
        "rank --format xml",
        "rank --encoding nope",
        "rank --condition nope",
        "rank --out q.pdf",
        "report --wieght 3",
        "report --top 0",
        "plan --queue all",
        "suggest",
        "audit",
        "decide verdict en:oat ok",
        "decide verdict en:oat fine --condition coeliac",
        "decide defer en:oat --until soon",
    ],
)
def test_bad_arguments_exit_with_2(cli, arguments):
    run = cli(*arguments.split(), **TINY)
    assert (run.code, run.out) == (2, "")


@pytest.mark.parametrize("command", ["", "rank", "rank --limit", "rank --taxonomy"])
def test_a_misplaced_url_keeps_its_password(cli, command):
    run = cli(*command.split(), "postgresql://me:hunter2@127.0.0.1/food")
    assert run.code == 2 and run.err and "hunter2" not in run.err


@pytest.mark.parametrize("source", TINY)
def test_a_missing_file_exits_with_1(cli, source):
    run = cli("rank", **TINY | {source: "nowhere.csv"})
    assert (run.code, run.out) == (1, "")
    assert run.err.endswith("error: nowhere.csv does not exist. Check the path.\n")


def test_a_tag_is_only_text_in_a_terminal(cli):
    out = cli("rank", **World([product(1000, ["[/bold]\x1b[2J"])]).files()).out
    assert "[/bold]" in out and "\x1b" not in out


@pytest.mark.parametrize("command", ["coverage", "rank --only-gap", "explain en:allulose"])
@pytest.mark.parametrize("width", [30, 80])
def test_a_narrow_terminal_loses_no_digit(cli, monkeypatch, command, width):
    def numbers():
        return sorted(word for word in cli(*command.split()).out.split() if re.fullmatch(r"[\d,.%]+", word))

    wide = numbers()
    monkeypatch.setattr(terminal, "_PIPED_WIDTH", width)
    assert numbers() == wide and len(wide) > 20


def test_rank_imports_nothing_that_it_does_not_use():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "workbench", "rank"], capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "duckdb" in imported and "Words we cannot name" in run.stdout
    assert not imported & {"psycopg", "redis", "scipy", "papermill", "ipywidgets", "xlsxwriter"}


def test_explain_lists_the_variants_that_are_still_unnamed(cli):
    word, plural, split = "en:tigernut-flour", "en:tigernut-flours", "en:tiger-nut-flour"
    products = [product(1000 + n, [tag], 1) for n, tag in enumerate([word, plural, split, "en:walnut-flour"])]
    files = World(products, taxonomy={"en:tuber": {"name": {"en": "tuber"}}}).files()
    assert set(cli("explain", word, format="json", **files).json["variants"]) == {plural, split}
    assert split in cli("explain", word, **files).out.partition("Spelling variants")[2]
    assert cli("decide", "ignore", split, **files).code == 0
    assert cli("explain", word, format="json", **files).json["variants"] == [plural]
    assert cli("explain", word, format="json", catalog=files["catalog"]).json["variants"] == []


def test_a_snapshot_says_that_it_keeps_every_country(cli):
    products = [product(1000 + n, ["en:a"], 1, countries_tags=[tag]) for n, tag in enumerate(["en:france", "en:spain"])]
    catalog = World(products).files()["catalog"]
    assert "every country" not in cli("snapshot", out="s.parquet", catalog=catalog).err
    assert "every country" in cli("snapshot", out="s.parquet", catalog=catalog, country="en:france").err
    assert cli("rank", format="json", catalog="s.parquet").json["queues"]["all"][0]["products"] == 2


@pytest.mark.parametrize("source", ["flag", "variable", "file"])
def test_a_condition_s_first_verdict_wherever_the_condition_is_set(cli, monkeypatch, source):
    if source == "variable":
        monkeypatch.setenv("WORKBENCH_CONDITION", "fodmap")
    write("workbench.toml", 'condition = "fodmap"' if source == "file" else "")
    flag = {"condition": "fodmap"} if source == "flag" else {}
    saved = cli("decide", "verdict", "en:oat", "limit", format="json", **TINY | flag).json
    assert (saved["decision"]["condition"], saved["verdicts"], saved["completes"]) == ("fodmap", {"fodmap": "limit"}, 0)
