"""The real desk in Chromium: from a move or a key to the frame that shows its result."""

import statistics
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Page, sync_playwright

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
# Ready means that the next row is shown with its suggestions.
_WATCH = """() => {
  const row = () => document.querySelector(".actions .id")?.textContent, before = row();
  globalThis.taken = new Promise((done) => addEventListener("keydown", (key) => {
    const look = () => row() && row() !== before && document.querySelector(".suggestions")
      ? setTimeout(() => done(performance.now() - key.timeStamp))
      : requestAnimationFrame(look);
    look();
  }, { once: true, capture: true }));
}"""


def _flag(name: str, value: Any) -> str:
    flag = name.replace("_", "-")
    if value is True:
        return f"--{flag}"
    if value is False:
        return f"--no-{flag}"
    return f"--{flag}={value}"


@contextmanager
def _opened(settings: Mapping[str, Any]) -> Iterator[Page]:
    flags = [_flag(name, value) for name, value in settings.items()]
    with servers.workbench_server("open", *flags) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=servers.chromium()).new_page()
        page.goto(url, timeout=120_000)
        page.wait_for_selector(".evidence .product", timeout=120_000)
        yield page


def repaint(settings: Mapping[str, Any]) -> float:
    with _opened(settings) as page:
        return float(statistics.median(page.evaluate(_MOVE, step) for step in range(5, 46))) / 1000


def next_row(settings: Mapping[str, Any], rows: int) -> list[float]:
    """The seconds from each Enter that saves a first suggestion."""
    seconds: list[float] = []
    with _opened(settings) as page:
        while len(seconds) < rows:
            page.keyboard.press("1")
            page.wait_for_timeout(400)
            # An easing asks first, which is no measure of speed.
            draft = page.locator(".draft")
            if not draft.locator(".save:enabled").is_visible() or "safer" in draft.inner_text():
                page.keyboard.press("Escape")
                page.keyboard.press("ArrowDown")
                continue
            page.evaluate(_WATCH)
            page.keyboard.press("Enter")
            seconds.append(page.evaluate("taken") / 1000)
    return seconds
