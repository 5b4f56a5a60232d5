"""How long the real desk takes from a move of its slider to the frame that shows the new rows."""

import statistics
from collections.abc import Mapping
from typing import Any

from playwright.sync_api import sync_playwright

from tests import servers

_MOVE = """async (step) => {
  const slider = document.querySelector('[aria-label="Weight slider"]');
  const list = document.querySelector(".list");
  const changed = new Promise((done) => new MutationObserver(done).observe(list, { childList: true }));
  const start = performance.now();
  slider.value = step;
  slider.dispatchEvent(new Event("input"));
  await changed;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def seconds(settings: Mapping[str, Any]) -> float:
    flags = [f"--{name}={value}" for name, value in settings.items() if name != "cache"] + ["--no-cache"]
    with servers.workbench_server("open", *flags) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=servers.chromium()).new_page()
        page.goto(url, timeout=120_000)
        page.wait_for_selector(".evidence .product", timeout=120_000)
        return float(statistics.median(page.evaluate(_MOVE, step) for step in range(5, 46))) / 1000
