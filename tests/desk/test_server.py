import contextlib
import http.client
import json
import os
import queue
import socket
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import workbench
from tests import servers
from tests.worlds import TINY, flags, write
from workbench.desk import ticket


@pytest.fixture(autouse=True)
def own_key(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))


def fetch(url, body=None, **headers):
    address = urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(address.netloc)) as link:
        link.request("POST" if body else "GET", f"{address.path}?{address.query}", body, headers)
        answer = link.getresponse()
        return answer.status, answer.read().decode(), answer.headers


def message(request, key="", **arguments):
    return json.dumps({"key": key or request, "request": request, "view": {}, "arguments": arguments})


def test_only_its_own_page_with_the_token_is_answered():
    with servers.workbench_server("open", *flags(TINY)) as url:
        asking, look = url.replace("/?", "/ask?"), message("look")
        own = f"http://{urlsplit(url).netloc}"
        assert fetch(asking, look, Origin=own)[0] == fetch(url, Host="localhost:9")[0] == 200
        assert fetch(asking, look)[2]["Cache-Control"] == "no-store"
        refused = [
            fetch(url.partition("?")[0]),
            fetch(url + "x"),
            fetch(asking + "%C3%A9", look),
            fetch(url, Host="desk.example"),
            fetch(asking, look, Host="desk.example", Origin="http://desk.example"),
            fetch(asking, look, Origin="http://127.0.0.1:9"),
            fetch(asking, look, Origin="null"),
        ]
        assert {status for status, _, _ in refused} == {403}
        assert (fetch(asking, "[1]")[0], fetch(f"{own}/scripts/../page.py")[0]) == (400, 404)


def test_the_token_outlives_a_restart_but_does_not_open_another_log():
    def address(**settings):
        with servers.workbench_server("open", *flags(TINY | {"port": port} | settings)) as url:
            return url

    port = servers.free_port()
    assert address() == address() != address(decisions="other.jsonl")
    assert stat.S_IMODE(Path("runtime/workbench_desk_key").stat().st_mode) == 0o600


@pytest.fixture
def opened(monkeypatch):
    """The address on the browser's command line."""
    browser = write("browser", '#!/bin/sh\necho "$1" > opening && mv opening opened\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser.resolve()))

    def address():
        servers.until(Path("opened").exists)
        return Path("opened").read_text().strip()

    return address


def test_the_browser_is_started_with_a_ticket_that_works_once(opened):
    with servers.workbench_server("open", *flags(TINY), "--browser") as url:
        entrance = opened()
        assert entrance.startswith("http://127.0.0.1:")
        assert url.partition("=")[2] not in entrance
        assert fetch(entrance + "x")[0] == 403
        assert fetch(entrance)[2]["Location"] == url
        assert fetch(entrance)[0] == 403


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux shows a command line to other users.")
def test_the_owner_of_a_connection_is_known():
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert ticket.owner(connection) == os.getuid()


def test_a_ticket_is_not_for_another_user(monkeypatch):
    entrances = queue.Queue()
    monkeypatch.setattr(ticket.webbrowser, "open", entrances.put)
    with socket.create_server(("127.0.0.1", 0)) as desk:
        ticket.open_browser(f"http://127.0.0.1:{desk.getsockname()[1]}/")
        entrance = entrances.get(timeout=60)
    for user, status in ((os.getuid() + 1, 403), (os.getuid(), 302)):
        monkeypatch.setattr(ticket, "owner", lambda _, user=user: user)
        assert fetch(entrance)[0] == status


def test_400_saves_at_once_all_arrive():
    with servers.workbench_server("open", *flags(TINY)) as url, ThreadPoolExecutor(400) as threads:
        asking, together = url.replace("/?", "/ask?"), threading.Barrier(400)
        version = json.loads(fetch(asking, message("look"))[1])["version"]

        def save(number):
            asked = {"action": "ignore", "tags": [f"en:word-{number}"]}
            together.wait()
            return json.loads(fetch(asking, message("save", f"key-{number}", asked=asked, version=version))[1])

        answers = list(threads.map(save, range(400)))
    assert [answer["error"] for answer in answers if "error" in answer] == []
    assert len(workbench.decisions(**TINY)) == 400


def test_on_a_socket_it_is_private_and_a_failure_to_open_reaches_the_page():
    def connected():
        private = socket.socket(socket.AF_UNIX)
        private.connect("desk.socket")
        return private

    def ask(request):
        with connected() as private:
            link = http.client.HTTPConnection("hub.example")
            link.sock = private
            link.request("POST", "/ask", message(request), {"Origin": "https://hub.example"})
            return json.loads(link.getresponse().read())

    settings = flags(TINY | {"catalog": "late.csv", "socket": "desk.socket"})
    with subprocess.Popen([sys.executable, "-m", "workbench", "open", *settings]) as process:
        try:
            servers.wait_for(connected)
            assert ask("poll") == {}
            assert stat.S_IMODE(Path("desk.socket").stat().st_mode) == 0o600
            assert "late.csv" in ask("look")["error"]
            write("late.csv", Path(TINY["catalog"]).read_text())
            assert ask("look")["rows"]
        finally:
            process.terminate()
