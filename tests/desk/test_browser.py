import contextlib
import socket
import threading
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

import workbench
from tests import servers
from tests.desk.driving import PAUSE, choose, opened, row, said, serving, shows, status, typist_s_world
from tests.worlds import TINY, World, bakery, product, tiny_live, write
from workbench import Decision


def test_keys_typed_with_no_pause_all_land_on_the_rows_that_were_meant(page):
    names, files = typist_s_world()
    with serving("open", **files) as url:
        opened(page, url).get_by_label("Condition", exact=True).select_option("second")
        page.keyboard.type("1\n" * 10 + "va\n" + "fsal\n\nt\n" + "i\nu")
        status(page, "Undone")
        assert said(files) == [
            *(f"en:{name}s: another name for en:{name}" for name in names[:10]),
            "en:oregano: avoid for second (family)",
            "en:parsleys: a new ingredient under en:salt",
        ]
        page.reload()
        expect(page.locator(".queue tbody tr")).to_have_count(1)
        page.get_by_role("button", name="Undo “parsleys”").dblclick()
        expect(page.locator(".queue tbody tr")).to_have_count(2)
        expect(page.get_by_role("button", name="Undo “oregano”")).to_be_visible()
    assert len(said(files)) == 11


def test_an_easing_stops_the_keys_typed_ahead_and_needs_a_second_yes(page, accessible):
    files = bakery().files()
    with serving("open", **files) as url:
        opened(page, url).keyboard.type("i\n\n\n")
        status(page, "look safer")
        expect(page.locator(".draft")).to_contain_text("mentions rye")
        assert said(files) == []
        for scheme, width in (("light", 1366), ("dark", 960), ("light", 390)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 640})
            expect(page.get_by_role("button", name="Yes, it is safe")).to_be_in_viewport(ratio=1)
            accessible(page)
        page.wait_for_timeout(PAUSE)
        page.keyboard.press("Enter")
        status(page, "Saved")
    assert said(files) == ["de:roggenschrot: not an ingredient"]


def test_two_tabs_and_the_command_line_see_each_other_and_keep_their_place(page):
    files = bakery().files()
    with serving("open", **files) as url:
        one, two = (opened(each, url, "Ingredients") for each in (page, page.context.new_page()))
        for each in (one, two):
            choose(each, "en:rice-flour")
        two.keyboard.press("o")
        two.get_by_label("Note").fill("half typ")
        one.keyboard.type("a\n")
        expect(two.locator(".decided")).to_contain_text("“rice flour” is avoid")
        workbench.decide(Decision.give_verdict("en:rye-flour", "avoid", "gluten"), curator="other", **files)
        expect(row(two, "en:rye-flour")).to_have_count(0)
        two.keyboard.type("ed\n")
        status(two, "changed meanwhile")
        expect(two.get_by_label("Note")).to_have_value("half typed")
        two.keyboard.press("Escape")
        two.keyboard.press("u")
        status(two, "Nothing to undo")
    assert said(files) == ["en:rice-flour: avoid for gluten (family)", "en:rye-flour: avoid for gluten (family)"]


class Wire:
    """A connection to the desk that can be cut, or can lose the answer to a save."""

    def __init__(self, url):
        self.up, self.loses_answer, self._open = True, False, []
        self._port, self._listener = urlsplit(url).port, socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{self._port}", f":{self._listener.getsockname()[1]}")
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        while self._open:
            with contextlib.suppress(OSError), self._open.pop() as each:
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._port))
                self._open += [near, far]
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if self.loses_answer and b'"Saved.' in data:
                    self.up = self.loses_answer = False
                sink.sendall(data) if self.up else self.cut()


def test_a_lost_connection_shows_mends_itself_and_loses_or_doubles_nothing(page):
    names, files = typist_s_world()
    with serving("open", **files) as url, contextlib.closing(Wire(url)) as wire:
        opened(page, wire.url)
        # As a proxy does when a connection has been held past its keep-alive.
        wire.cut()
        page.keyboard.type("1\n")
        status(page, "Saved. “almonds”")
        wire.loses_answer = True
        page.keyboard.type("1\n1\n")
        expect(page.get_by_text("The connection is lost")).to_be_visible()
        page.keyboard.type("1\n")
        wire.up = True
        status(page, "Saved. “fennels”")
        expect(page.get_by_text("The connection is lost")).to_be_hidden()
    assert said(files) == [f"en:{name}s: another name for en:{name}" for name in names[:4]]


def test_a_save_that_waits_arrives_after_a_restart_and_is_kept_if_the_page_is_turned_away(page, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    _, files = typist_s_world()
    same = files | {"port": servers.free_port()}
    with serving("open", **same) as url:
        shows(opened(page, url), "en:almonds")
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    page.keyboard.type("1\n")
    with serving("open", **same):
        status(page, "Saved. “almonds”")
        shows(page, "en:basils")
    page.keyboard.type("1\n")
    (tmp_path / "runtime/workbench_desk_key").unlink()
    with serving("open", **same) as another:
        expect(page.get_by_text("nothing is being saved")).to_be_visible()
        page.on("dialog", lambda dialog: dialog.accept())
        expect(opened(page, another, None).locator(".draft")).to_contain_text("“basils” is another name")
        page.keyboard.press("Enter")
        status(page, "Saved. “basils”")
    assert len(said(files)) == 2


def test_a_batch_a_sheet_review_history_and_a_product(page, accessible):
    files = bakery().files()
    with serving("open", **files, reviewer=["first", "second"], curator="first") as url:
        opened(page, url, "Ingredients")
        for name in ("flavouring", "rice flour"):
            page.get_by_label(f"Tick {name}", exact=True).check()
        page.keyboard.type("o\n")
        status(page, "2 decisions")
        with page.expect_download() as download:
            page.get_by_role("button", name="Sheet to fill in").click()
        assert workbench.apply(download.value.path().rename("sheet.xlsx"), **files).skipped == 2

        page.get_by_label("A filled-in sheet").set_input_files(
            write("s.csv", "tag;action;note\nde:roggenschrot;ignore;a heading\n")
        )
        expect(page.locator(".draft")).to_contain_text("0 rows applied, 1 proposed")
        page.get_by_role("button", name="Propose").click()
        page.get_by_role("button", name="Yes, it is safe").click()
        page.get_by_role("tab", name="Review 1").click()
        expect(page.get_by_role("button", name="Approve")).to_be_disabled()
        page.get_by_label("Your name").fill("second")
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Approve")).to_be_enabled()
        accessible(page)
        page.get_by_label("Why").fill("it is rye")
        page.reload()
        page.get_by_role("button", name="Reject").click()
        status(page, "Rejected")

        page.get_by_role("tab", name="History").click()
        expect(page.locator(".since")).to_contain_text("it is rye")
        page.keyboard.type("/rice\n")
        expect(page.locator(".queue tbody tr")).to_have_count(1)
        page.get_by_role("button", name="Take back", exact=True).click()
        status(page, "Undone")
        page.get_by_role("tab", name="Products").click()
        page.keyboard.type("/1001\n")
        expect(page.locator(".answer")).to_contain_text("on wheat")
        accessible(page)
    assert said(files) == ["en:flavouring: ok for gluten (family)"]


def test_the_widget_works_in_jupyterlab_with_a_long_temporary_folder(page, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(write("t" * 80 + "/file", "").parent))
    with serving("lab", **TINY) as url:
        page.goto(url.replace("queues.ipynb?", "desk.ipynb?reset&"))
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
        cells = Path("workbench-notebooks/desk.ipynb").read_text().count('"cell_type": "code"')
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
        page.get_by_role("tab", name="Words").click(timeout=90_000)
        choose(page, "en:sugr")
        expect(page.locator(".evidence mark")).to_have_text("sugr")
        page.keyboard.type("1\nu1\nva\n")
        status(page, "avoid")
        expect(page.locator(".jp-Notebook .jp-CodeCell")).to_have_count(cells)
        page.goto("about:blank")
    assert said(TINY) == ["en:sugr: another name for en:sugar", "en:sugar: avoid for coeliac (family)"]


def test_exploring_live_servers(page, postgres, redis_url, store, monkeypatch, accessible):
    monkeypatch.setenv("TMPDIR", str(write("t" * 80 + "/file", "").parent))
    with serving("open", **tiny_live(postgres, redis_url, store)) as url:
        first = opened(page, url).locator(".queue tbody tr").first
        expect(first).to_have_attribute("data-tag", "en:aquafaba")
        page.get_by_label("Weight slider").fill("0")
        expect(first).to_have_attribute("data-tag", "en:sugr")
        page.get_by_label("Search the list").fill("Aqua")
        expect(page.locator(".queue tbody tr")).to_have_count(1)
        page.get_by_role("tab", name="Ingredients").click()
        page.get_by_label("Condition", exact=True).select_option("lactose")
        expect(first).to_have_attribute("data-tag", "en:salt")
        page.get_by_label("Condition", exact=True).select_option("Add a condition…")
        page.get_by_label("New condition").fill("Low salt")
        page.keyboard.press("Enter")
        expect(page.locator(".bars [aria-pressed=true]")).to_have_text("low salt")
        page.get_by_role("tab", name="Next").click()
        expect(first).to_contain_text("a verdict for low salt")
        accessible(page)
        page.get_by_role("tab", name="Products").click()
        page.get_by_role("button", name="Products we cannot read").click()
        expect(first).to_contain_text("7000000000003")
        with page.expect_download() as download:
            page.get_by_role("button", name="CSV").click()
        assert "'7000000000003,6,absent" in Path(download.value.path()).read_text()
        workbench.ScanCounter(redis_url).count("96385074")
        page.get_by_role("button", name="Refresh counts").click()
        expect(page.locator(".headline")).to_contain_text("52 lookups")
        store.set(store.keys()[0], "text")
        page.get_by_role("button", name="Refresh counts").click()
        expect(page.get_by_role("alert")).to_contain_text("unavailable")


def test_variants_can_be_left_out_and_labels_stay_text(page):
    markup = "<img src=x onerror=alert(1)>"
    spellings = ["en:tigernut-flour", "en:tigernut-flours", "en:tiger-nut-flour"]
    products = [
        product(
            1000 + n, [tag, f"en:{markup}"][: 2 if n == 2 else 1], 9 - n, product_name=markup, ingredients_text=markup
        )
        for n, tag in enumerate(spellings)
    ]
    settings = World(products, taxonomy={"en:tuber": {"name": {"en": "tuber"}}}).files()
    with serving("open", **settings) as url:
        expect(opened(page, url).locator(".evidence")).to_contain_text(markup)
        page.get_by_label("tiger nut flour", exact=True).uncheck()
        page.get_by_label("Find an ingredient").fill("tub")
        page.locator(".found").get_by_role("button", name="Kind of").click()
        page.keyboard.press("Enter")
        status(page, "Saved")
        assert page.locator(".desk img").count() == 0
    assert [(each.tags, each.parents) for each in workbench.decisions(**settings)] == [
        (tuple(spellings[:2]), ("en:tuber",))
    ]
