"""The real desk in Chromium: the time from a click or a key to the frame that shows its result, and its memory."""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks import dataset
from benchmarks.timing import duration, table
from tests import servers

_MOVE = """async (step) => {
  const slider = document.querySelector('[aria-label="Weight slider"]');
  const list = document.querySelector(".list");
  const watched = { childList: true, subtree: true, characterData: true };
  const changed = new Promise((done) => new MutationObserver(done).observe(list, watched));
  const start = performance.now();
  slider.value = step;
  slider.dispatchEvent(new Event("input"));
  await changed;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
# From the next key or click, until the page has what `selector` asks for, and the selected row's details too.
_WATCH = """(selector) => {
  const details = () => document.querySelector(".actions").textContent;
  const isReady = () => document.querySelector(selector) && !details().includes("Looking…");
  globalThis.taken = new Promise((done, fail) => {
    setTimeout(() => fail(new Error(`The page never showed ${selector}`)), 60000);
    const started = (event) => {
      const finish = () => done(performance.now() - event.timeStamp);
      const look = () => isReady() ? setTimeout(finish) : requestAnimationFrame(look);
      requestAnimationFrame(look);
    };
    for (const kind of ["keydown", "click"]) addEventListener(kind, started, { once: true, capture: true });
  });
}"""
# By a tab's title: its first list, and the key that drafts a decision which eases nothing. History is last, to be full.
_TABS = {
    "Words": ("unnamed", "1"),
    "Ingredients": ("unscored", "a"),
    "Products": ("doubts", "n"),
    "Next": ("plan", "a"),
    "Review": ("review", ""),
    "History": ("history", ""),
}
# A curator reads for at least this many milliseconds between keys. The page fetches the labels and its bars meanwhile.
_READING = 1000
_OPENING = 600_000


def _flag(name: str, value: Any) -> str:
    flag = name.replace("_", "-")
    if value is True:
        return f"--{flag}"
    if value is False:
        return f"--no-{flag}"
    return f"--{flag}={value}"


@contextmanager
def _opened(settings: Mapping[str, Any]) -> Iterator[tuple[Page, int]]:
    """The page, and the id of the desk's process."""
    flags = [_flag(name, value) for name, value in settings.items()]
    with servers.workbench_process("open", *flags) as (url, process), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=servers.chromium()).new_page()
        page.goto(url, timeout=_OPENING)
        page.wait_for_selector(".actions .controls", timeout=_OPENING)
        yield page, process.pid


def _seconds(page: Page, act: Callable[[], None], selector: str) -> float:
    page.wait_for_timeout(_READING)
    page.evaluate(_WATCH, selector)
    act()
    return float(page.evaluate("taken")) / 1000


def _key(page: Page, key: str, selector: str) -> float:
    return _seconds(page, lambda: page.keyboard.press(key), selector)


def _open_tab(page: Page, title: str) -> float:
    return _seconds(page, page.get_by_role("tab", name=title).click, f'.list[data-list="{_TABS[title][0]}"]')


def _moves(page: Page, count: int) -> list[float]:
    places = range(2, min(count + 1, page.locator(".queue tbody tr").count()) + 1)
    return [_key(page, "ArrowDown", f'.queue tr:nth-child({place})[aria-selected="true"]') for place in places]


def _decisions(page: Page, key: str, count: int) -> tuple[list[float], list[float]]:
    """The seconds from a choice to its preview, and from Enter to the next row. A word takes its first suggestion."""
    previews: list[float] = []
    saves: list[float] = []
    while len(saves) < count:
        suggestions = page.locator(".suggestions")
        is_word = suggestions.count() > 0
        if is_word and "No ingredient is likely" in suggestions.inner_text():
            _pass_over(page)
            continue
        preview = _key(page, "1" if is_word else key, '.draft [aria-busy="false"]')
        # An easing asks first, which is no measure of speed.
        draft = page.locator(".draft")
        if not draft.locator(".save:enabled").is_visible() or "safer" in draft.inner_text():
            page.keyboard.press("Escape")
            _pass_over(page)
            continue
        previews.append(preview)
        saves.append(_key(page, "Enter", ".desk:not(:has(.draft)) .status:not(.banner)"))
    return previews, saves


def _pass_over(page: Page) -> None:
    _key(page, "ArrowDown", ".desk:not(:has(.draft))")


def _gigabytes(process: int, measure: str) -> float:
    """One of the measures of memory that Linux keeps for a process."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    [kibibytes] = [line.split()[1] for line in lines if line.startswith(measure)]
    return int(kibibytes) * 1024 / 1e9


def _spread(seconds: list[float]) -> str:
    return f"{duration(statistics.median(seconds))} ({duration(max(seconds))})" if seconds else ""


def every_tab(settings: Mapping[str, Any], keys: int) -> None:
    rows = []
    start = time.perf_counter()
    with _opened(settings) as (page, process):
        starting = time.perf_counter() - start
        for title, (_, key) in _TABS.items():
            opening = _open_tab(page, title)
            moves = _moves(page, keys)
            previews, saves = _decisions(page, key, keys) if key and moves else ([], [])
            rows.append([title, duration(opening), _spread(moves), _spread(previews), _spread(saves)])
        own, held, peak = (_gigabytes(process, measure) for measure in ("RssAnon", "VmRSS", "VmHWM"))
    table(["Tab", "Opening it", "↓ to the next row", "A choice to its preview", "Enter to the next row"], rows)
    print(f"\nKeys are medians of {keys}, with the slowest in brackets. The desk took {duration(starting)} to start.")
    print(f"It then held {own:.2f} GB of its own, and {held:.2f} GB with shared libraries. Its peak was {peak:.2f} GB.")


def repaint(settings: Mapping[str, Any]) -> float:
    with _opened(settings) as (page, _):
        _open_tab(page, "Words")
        return float(statistics.median(page.evaluate(_MOVE, step) for step in range(5, 46))) / 1000


def next_row(settings: Mapping[str, Any], rows: int) -> list[float]:
    """The seconds from each Enter that saves a first suggestion."""
    with _opened(settings) as (page, _):
        _open_tab(page, "Words")
        _, saves = _decisions(page, "1", rows)
    return saves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=1_000_000)
    parser.add_argument("--keys", type=int, default=9, help="how often each key is timed on each tab")
    parser.add_argument("--folder", type=Path, default=Path(".tools/bench"), help="keeps the catalogs between runs")
    parser.add_argument("--postgres", action="store_true", help="serve the catalog from PostgreSQL, and not Parquet")
    options = parser.parse_args()
    settings = dataset.settings(dataset.build(options.folder.resolve() / str(options.products), options.products))
    print(f"{options.products:,} products on {os.cpu_count()} cores.")
    with tempfile.TemporaryDirectory() as log:
        settings |= {"decisions": f"{log}/", "curator": "benchmark"}
        if not options.postgres:
            every_tab(settings, options.keys)
            return
        with servers.postgres_server() as url:
            dataset.load_postgres(url, settings["catalog"])
            every_tab(settings | {"catalog": url}, options.keys)


if __name__ == "__main__":
    main()
