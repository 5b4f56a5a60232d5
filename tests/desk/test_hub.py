"""The example configuration, under a real JupyterHub on loopback."""

import contextlib
import os
import shutil
import socket
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import workbench
from tests import servers
from tests.desk.driving import status
from tests.worlds import ROOT, bakery, write

STARTING = 180_000
PASSWORD = "only for this test"
# A test cannot make accounts, so its users share one. All else is as the example has it.
FOR_A_TEST = """
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = f"{{TEAM}}/{{{{username}}}}"
c.Spawner.args = ["--allow-root", "--LabApp.news_url=None"]
c.Spawner.args.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
c.Spawner.http_timeout = c.Spawner.start_timeout = 180
c.Spawner.environment["TMPDIR"] = {sockets!r}
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}/team/"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
"""


@pytest.fixture
def sockets():
    with tempfile.TemporaryDirectory(dir="/tmp") as short:
        yield Path(short)


@contextlib.contextmanager
def hub(files, sockets):
    proxy = servers.find("configurable-http-proxy")
    assert proxy, "configurable-http-proxy is not installed. `make test` installs it."
    Path("team/decisions").mkdir(parents=True)
    shutil.copy(files["taxonomy"], "team/taxonomy.json")
    shutil.copy(files["rules"], "team/rules.csv")
    ports = [servers.free_port() for _ in range(3)]
    changes = FOR_A_TEST.format(password=PASSWORD, ports=ports, sockets=str(sockets))
    config = write("team/jupyterhub_config.py", (ROOT / "docs/jupyterhub_config.py").read_text() + changes)
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), str(Path(proxy).parent), os.environ["PATH"]]),
        # Debian's proxy keeps its modules here, where a Node.js from elsewhere does not look.
        "NODE_PATH": "/usr/share/nodejs",
        "WORKBENCH_CATALOG": str(Path(files["catalog"]).resolve()),
        "WORKBENCH_SCANS": str(Path(files["scans"]).resolve()),
    }
    with subprocess.Popen([sys.executable, "-m", "jupyterhub", "-f", config], env=environment) as process:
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


def test_one_user_proposes_and_another_approves(page, browser, sockets):
    files = bakery().files()
    with hub(files, sockets) as url, browser.new_context() as elsewhere:
        sign_in(page, url, "curator", "lab")
        with page.expect_popup(timeout=STARTING) as launched:
            page.locator(".jp-LauncherCard", has_text="Curation desk").click(timeout=STARTING)
        first = launched.value
        first.get_by_role("tab", name="Words").click(timeout=STARTING)
        expect(first.locator(".actions .id")).to_have_text("de:roggenschrot")
        page.close()
        assert first.url == f"{url}/user/curator/desk/"
        expect(first.locator(".who")).to_have_text("You are curator")
        expect(first.get_by_label("Your name")).to_have_count(0)
        first.keyboard.type("i\n")
        first.get_by_role("button", name="Yes, it is safe").click()
        status(first, "Proposed")

        [proposal] = workbench.decisions(**files, decisions="team/decisions/")
        asked = {"action": "approve", "key": proposal.id}
        forged = {"key": "k", "request": "preview", "view": {"curator": "dietitian"}, "arguments": {"asked": asked}}
        assert "own proposal" in first.request.post(f"{first.url}ask", data=forged).json()["error"]
        assert (
            first.request.post(f"{first.url}ask", data=forged, headers={"Origin": "http://127.0.0.1:9"}).status == 403
        )
        [private] = sockets.glob("*/socket")
        assert [stat.S_IMODE(each.stat().st_mode) for each in (private.parent, private)] == [0o700, 0o600]

        second = elsewhere.new_page()
        sign_in(second, url, "dietitian", "desk/")
        second.get_by_role("tab", name="Review 1").click(timeout=STARTING)
        second.get_by_label("Why").fill("only a heading")
        second.get_by_role("button", name="Approve").click()
        second.get_by_role("button", name="Yes, it is safe").click()
        status(second, "Approved")
        assert second.goto(first.url).status == 403

        expect(first.locator(".news")).to_contain_text("dietitian approved your proposal")
        expect(first.get_by_role("alert")).to_have_count(0)
        first.get_by_role("tab", name="History").click()
        expect(first.locator(".since")).to_contain_text("Approved by dietitian")
        with first.expect_download() as download:
            first.get_by_role("button", name="Export decisions").click()
        assert download.value.suggested_filename == "exported-decisions.zip"
    [decision] = workbench.decisions(**files, decisions="team/decisions/")
    assert (decision.curator, decision.status) == ("curator", "standing")
