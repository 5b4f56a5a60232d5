"""The manual's examples run, on the demo's files and on real servers, and it names all that is public."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import workbench
from tests import servers
from tests.worlds import ROOT, TINY, load, tiny_products, write
from workbench import bundled, limits, show
from workbench.cli.commands import app
from workbench.sources.redis_link import MAX_MEMBERS

PAGES = [ROOT / "README.md", ROOT / "data/fixtures/README.md", *sorted((ROOT / "docs").glob("*.md"))]
# CI itself runs the first; the others take minutes or need data from elsewhere.
NOT_RUN = ("make", "conda", "python -m benchmarks.")


def manual(name):
    return (ROOT / "docs" / name).read_text()


def blocks(text):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", text)


@pytest.fixture
def shell(cli, monkeypatch):
    def run(line):
        if not line or line.startswith(NOT_RUN):
            return ""
        program, *words = shlex.split(line, comments=True)
        if program == "export":
            monkeypatch.setenv(*words[0].split("=", 1))
        elif program == "cp":
            shutil.copy(*words)
        elif program == "papermill":
            subprocess.run([sys.executable, "-m", program, *words], check=True)
        elif words[0] in ("open", "lab"):
            with servers.workbench_server(*words) as url:
                return url
        else:
            done = cli(*words)
            assert (program, done.code) == ("workbench", 0), f"{line}\n{done.err}"
            return done.out
        return ""

    return run


@pytest.mark.parametrize("path", [path for path in PAGES if blocks(path.read_text())], ids=lambda path: path.name)
def test_the_examples_run(path, shell, postgres, database, redis_url, store):
    shutil.copytree(bundled.DEMO, ".", dirs_exist_ok=True)
    shutil.copytree(ROOT / "notebooks", "notebooks")
    load(postgres, tiny_products())
    database.execute("drop role if exists workbench")
    database.execute(dict(blocks(manual("connecting.md")))["sql"])
    text = re.sub(r"redis://localhost[:\d]*", redis_url, path.read_text())
    text = text.replace("@localhost/food", "@" + postgres.partition("@")[2])
    # A table under its file's name is saved as that file.
    named = r"(?ms)^`([\w.-]+)`:\n\n```csv\n(.*?)^```"
    for name, body in re.findall(named, text):
        write(name, body)
    text = re.sub(named, "", text)
    names = {}
    for language, body in blocks(text):
        if language == "python":
            exec(body, names)
        elif language == "sql":
            assert body in manual("connecting.md"), "Only the role's statements have been run."
        elif language in ("redis", "postgresql", "bash", "json"):
            continue  # The tests of the counter and of the hand-over run these, or check their form.
        elif language == "toml":
            write("workbench.toml", body)
            assert not workbench.measure().demo
        elif language == "csv":
            kind = "scans" if body.startswith("month") else "rules"
            assert workbench.coverage(workbench.measure(**TINY | {kind: write("example.csv", body)})).lookups
        elif language == "console":
            command, *expected = body.splitlines()
            printed = shell(command.removeprefix("$ ")).splitlines()
            assert [line for line in printed if line in expected] == expected
        elif language == "cron":
            write("workbench.toml", 'taxonomy = "taxonomy.json"\nrules = "rules.csv"\n')
            for line in body.splitlines():
                shell(line.partition(" && ")[2])
        else:
            assert language == "sh"
            for line in body.replace("\\\n", " ").splitlines():
                shell(line)


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            flags = {flag for each in command.params for flag in each.opts + each.secondary_opts if flag[0] == "-"}
            yield prefix + name, flags


def test_every_command_and_flag_is_in_the_manual():
    table, _, settings = manual("commands.md").partition("## Settings")
    shared = set(re.findall(r"`(--[a-z-]+)`", " ".join(re.findall(r"(?m)^\| `--.*?\|", settings))))
    rows = {
        name.strip(): set(re.findall(r"`(--[a-z-]+)`", own))
        for name, own in re.findall(r"(?m)^\| `([a-z ]+).*\|(.*)\|$", table)
    }
    assert {name: own | shared for name, own in rows.items()} == dict(commands(app))


def test_every_public_name_is_in_the_manual():
    members = [name for name in vars(workbench.ScanCounter) if not name.startswith("_")]
    public = [*workbench.__all__, *members, *(f"show.{name}" for name in show.__all__)]
    assert [name for name in public if not re.search(rf"`{re.escape(name)}[`(]", manual("api.md"))] == []


def test_the_stated_limits_are_the_real_ones():
    stated = re.findall(r"\| ([\d,]+) \|", manual("files.md").partition("## Limits")[2])
    real = [value for name, value in vars(limits).items() if name.isupper()]
    assert [int(value.replace(",", "")) for value in stated] == [*real, MAX_MEMBERS]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_files_and_tests_that_a_page_names_exist(path):
    text = path.read_text()
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = path.parent / file if file else path
        assert target.exists(), file
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], anchor
    for file in re.findall(r"`((?:workbench|tests|sql|data|benchmarks)/[\w./-]*)`", text):
        assert (ROOT / file).exists(), file
    tests = "".join(map(Path.read_text, (ROOT / "tests").rglob("test_*.py")))
    assert [name for name in re.findall(r"`(test_\w+)`", text) if f"def {name}(" not in tests] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []
