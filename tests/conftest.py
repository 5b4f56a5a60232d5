import json
import os
from dataclasses import dataclass

import hypothesis
import psycopg
import pytest
import redis
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

import workbench
from tests import servers
from tests.worlds import TINY, flags
from workbench import notices
from workbench.cli import main

hypothesis.settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(hypothesis.HealthCheck)
)
hypothesis.settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"postgres", "redis_url", "browser"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, tmp_path_factory, monkeypatch):
    """No test sees another's workbench.toml, decision log, cache or variables."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path_factory.mktemp("runtime")))
    for name in [name for name in os.environ if name.startswith("WORKBENCH_")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(notices.log, "handlers", [])
    monkeypatch.setattr(notices.log, "propagate", True)


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    def run(*arguments, **settings):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([*map(str, arguments), *flags(settings)])
        return Run(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def tiny():
    return workbench.measure(shelf=True, **TINY)


@pytest.fixture(scope="session")
def postgres():
    with servers.postgres_server() as url:
        yield url


@pytest.fixture
def database(postgres):
    with psycopg.connect(postgres, autocommit=True) as link:
        yield link


@pytest.fixture(scope="session")
def redis_url():
    with servers.redis_server() as url:
        yield url


@pytest.fixture
def store(redis_url):
    with redis.Redis.from_url(redis_url) as link:
        link.flushall()
        yield link


@pytest.fixture(scope="session")
def browser():
    path = servers.chromium()
    assert path, "Chromium is not installed. `make test` installs it."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def accessible():
    def check(page):
        found = Axe().run(page).response["violations"]
        grave = [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]
        assert grave == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "The page is wider than the screen."

    return check


@pytest.fixture
def page(browser):
    """Any request that would leave this machine is blocked, and fails the test, as does an error in a script."""
    context = browser.new_context(viewport={"width": 1440, "height": 1000})
    outside = []

    def block(route):
        outside.append(route.request.url)
        route.abort()

    context.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:", "blob:")), block)
    context.on("console", lambda message: "Content Security Policy" in message.text and outside.append(message.text))
    context.on("weberror", lambda error: outside.append(error.error.message))
    context.set_default_timeout(30_000)
    yield context.new_page()
    context.close()
    assert outside == []
