"""The example configuration, under a real JupyterHub on loopback."""

import contextlib
import os
import shutil
import socket
import stat
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect

import workbench
from tests import servers
from tests.desk import accounts
from tests.desk.driving import status
from tests.worlds import ROOT, bakery, write

STARTING = 180_000
PASSWORD = "only for this test"
# All else is as the example has it.
FOR_A_TEST = """
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allow_all = True
c.Spawner.args = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
c.Spawner.http_timeout = c.Spawner.start_timeout = 180
c.Spawner.environment |= {{"TMPDIR": {sockets!r}, "WORKBENCH_REVIEWERS": {reviewer!r}}}
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}/team/"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
"""
WITH_OWN_ACCOUNTS = """
c.Spawner.cmd = [{python!r}, "-m", "jupyterhub.singleuser"]
c.Spawner.environment |= {variables!r}
"""
WITH_ONE_ACCOUNT = """
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = f"{TEAM}/{{username}}"
"""


@dataclass
class Team:
    folder: Path
    curator: str
    reviewer: str
    # The lines of the hub's configuration that say how their servers are started.
    spawning: str

    @property
    def log(self):
        return f"{self.folder}/decisions/"


@pytest.fixture
def team():
    """As root, each member has a Unix account. Anyone else cannot make accounts, so the members share theirs."""
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory(dir="/tmp") as short:
        folder = Path(short)
        for name, mode in ((".", 0o755), ("sockets", 0o1777), ("decisions", 0o2770)):
            (folder / name).mkdir(exist_ok=True)
            (folder / name).chmod(mode)
        if os.geteuid() != 0:
            yield Team(folder, "curator", "dietitian", WITH_ONE_ACCOUNT)
            return
        python, variables = accounts.installed_in(folder / "installed")
        with accounts.team(folder) as (group, members):
            shutil.chown(folder / "decisions", group=group)
            yield Team(folder, *members, WITH_OWN_ACCOUNTS.format(python=str(python), variables=variables))


@contextlib.contextmanager
def hub(files, team):
    proxy = servers.find("configurable-http-proxy")
    assert proxy, "configurable-http-proxy is not installed. `make test` installs it."
    shutil.copy(files["taxonomy"], team.folder / "taxonomy.json")
    shutil.copy(files["rules"], team.folder / "rules.csv")
    ports = [servers.free_port() for _ in range(3)]
    sockets = str(team.folder / "sockets")
    changes = FOR_A_TEST.format(password=PASSWORD, ports=ports, sockets=sockets, reviewer=team.reviewer)
    example = (ROOT / "docs/jupyterhub_config.py").read_text()
    config = write(team.folder / "jupyterhub_config.py", example + changes + team.spawning)
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), str(Path(proxy).parent), os.environ["PATH"]]),
        # Debian's proxy keeps its modules here, where a Node.js from elsewhere does not look.
        "NODE_PATH": "/usr/share/nodejs",
        "WORKBENCH_CATALOG": shutil.copy(files["catalog"], team.folder),
        "WORKBENCH_SCANS": shutil.copy(files["scans"], team.folder),
    }
    # The hub hands its umask on. Under this one, a file is its writer's alone unless the workbench shares it.
    with subprocess.Popen([sys.executable, "-m", "jupyterhub", "-f", config], env=environment, umask=0o077) as process:
        try:
            for port in ports:
                servers.wait_for(lambda port=port: socket.create_connection(("127.0.0.1", port)), 120)
            url = f"http://127.0.0.1:{ports[0]}/team"
            yield url
        finally:
            process.terminate()


def sign_in(page, url, name, then):
    servers.until(lambda: page.request.get(f"{url}/hub/login").ok)
    page.goto(f"{url}/hub/login?next=/team/hub/user-redirect/{then}")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click(timeout=STARTING)


def test_one_user_proposes_and_another_approves(page, browser, team):
    files = bakery().files()
    with hub(files, team) as url, browser.new_context() as elsewhere:
        sign_in(page, url, team.curator, "lab")
        with page.expect_popup(timeout=STARTING) as launched:
            page.locator(".jp-LauncherCard", has_text="Curation desk").click(timeout=STARTING)
        first = launched.value
        first.get_by_role("tab", name="Words").click(timeout=STARTING)
        expect(first.locator(".actions .id")).to_have_text("de:roggenschrot")
        page.close()
        assert first.url == f"{url}/user/{team.curator}/desk/"
        expect(first.locator(".who")).to_have_text(f"You are {team.curator}")
        expect(first.get_by_label("Your name")).to_have_count(0)
        first.keyboard.type("i\n")
        first.get_by_role("button", name="Yes, it is safe").click()
        status(first, "Proposed")

        [proposal] = workbench.decisions(**files, decisions=team.log)
        asked = {"action": "approve", "key": proposal.id}
        forged = {"key": "k", "request": "preview", "view": {"curator": team.reviewer}, "arguments": {"asked": asked}}
        assert "own proposal" in first.request.post(f"{first.url}ask", data=forged).json()["error"]
        assert (
            first.request.post(f"{first.url}ask", data=forged, headers={"Origin": "http://127.0.0.1:9"}).status == 403
        )
        [private] = team.folder.glob("sockets/*/socket")
        assert [stat.S_IMODE(each.stat().st_mode) for each in (private.parent, private)] == [0o700, 0o600]

        second = elsewhere.new_page()
        sign_in(second, url, team.reviewer, "desk/")
        second.get_by_role("tab", name="Review 1").click(timeout=STARTING)
        second.get_by_label("Why").fill("only a heading")
        second.get_by_role("button", name="Approve").click()
        second.get_by_role("button", name="Yes, it is safe").click()
        status(second, "Approved")
        assert second.goto(first.url).status == 403

        expect(first.locator(".news")).to_contain_text(f"{team.reviewer} approved your proposal")
        expect(first.get_by_role("alert")).to_have_count(0)
        first.get_by_role("tab", name="History").click()
        expect(first.locator(".since")).to_contain_text(f"Approved by {team.reviewer}")
        with first.expect_download() as download:
            first.get_by_role("button", name="Export decisions").click()
        assert download.value.suggested_filename == "exported-decisions.zip"
    [decision] = workbench.decisions(**files, decisions=team.log)
    assert (decision.curator, decision.status) == (team.curator, "standing")
    if os.geteuid() == 0:
        assert {path.owner() for path in Path(team.log).rglob("*.jsonl")} == {team.curator, team.reviewer}
