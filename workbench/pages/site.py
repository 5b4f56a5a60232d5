"""Which files the site has, and where they may be written."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from workbench.errors import UsageError, WorkbenchError
from workbench.export import obstacles
from workbench.files import folders, text
from workbench.knowledge.state import Knowledge
from workbench.language.tags import plain
from workbench.log import loading
from workbench.pages import addresses, searching
from workbench.pages.content import Content, PublicVerdict
from workbench.pages.rendering import Renderer, Site
from workbench.settings import resolve

_USUAL_NAME = "Ingredient answers"
_STATIC = Path(__file__).parent / "static"
# Lists the files that were written, so that the next run removes its own old pages and nothing else.
_WRITTEN = ".pages"
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#@]+(?:/[^\s?#]*)?", re.IGNORECASE)
# A page is made only when it is written, so that a large site is never in memory at once.
LatePage = Callable[[], bytes]


def pages(
    out: str | Path,
    *,
    url: str | None = None,
    name: str | None = None,
    wording: Mapping[str, str] | None = None,
    templates: str | Path | None = None,
    stylesheet: str | Path | None = None,
    **settings: Any,
) -> list[Path]:
    """Write the public site, from the knowledge alone and for every condition. The home page is the first path.

    `url`, where it will be published, adds canonical links and a sitemap. `wording` gives what follows "OK for" in a
    condition's titles. The files in the folder `templates` replace ours of the same name.
    """
    chosen = resolve(**settings).with_taxonomy()
    site = Site(name or _USUAL_NAME, _checked_url(url), chosen.demo)
    renderer = Renderer(site, Path(templates) if templates else None, chosen.encoding)
    style = text.content(Path(stylesheet or _STATIC / "style.css"))

    loading.need_the_named_log(chosen)
    ledger = loading.load(chosen)
    obstacles.stop_at_any(ledger, refusal="No page was written")
    content = Content(ledger, _by_condition(wording or {}, ledger.knowledge))
    if not content.answered:
        raise WorkbenchError("No page was written, since no ingredient has a verdict. Check --rules and --decisions.")

    html = _pages(content, renderer)
    files: dict[str, bytes | LatePage] = {
        **html,
        "style.css": style,
        "search.js": text.content(_STATIC / "search.js"),
        "search-list.js": searching.search_list(content),
    }
    if site.url:
        files |= searching.sitemaps(site.url, sorted(html))
    return _write(Path(out), files)


def _checked_url(url: str | None) -> str | None:
    if url is None:
        return None
    if not _WEB_ADDRESS.fullmatch(url.strip()):
        raise UsageError("--url must be where the site's folder is published, such as https://example.org/food/")
    return url.strip().rstrip("/") + "/"


def _by_condition(wording: Mapping[str, str], knowledge: Knowledge) -> dict[str, str]:
    """A mistyped condition is refused."""
    return {condition: words.strip() for typed, words in wording.items() for condition in knowledge.conditions(typed)}


def _pages(content: Content, renderer: Renderer) -> dict[str, LatePage]:
    found: dict[str, LatePage] = {}

    def add(template: str, address: str, **values: Any) -> None:
        found[address] = partial(renderer.page, template, address, **values)

    def answer_page(answer: PublicVerdict, address: str) -> bytes:
        return renderer.page("answer.html", address, **vars(content.answer_page(answer)))

    add("home.html", addresses.HOME, conditions=content.conditions)
    add("conditions.html", addresses.CONDITIONS, conditions=content.conditions)
    add("answers.html", addresses.ANSWERS, letters=_by_letter(content))
    for condition in content.conditions:
        flagged = {"groups": content.flagged(condition), "cases": content.flagged_cases(condition)}
        add("condition.html", condition.address, condition=condition, **flagged)
    for row in content.answered:
        for answer in row:
            if answer.address:
                found[answer.address] = partial(answer_page, answer, answer.address)
    return found


def _by_letter(content: Content) -> dict[str, list[list[PublicVerdict]]]:
    """The names that start with no letter from A to Z come last."""
    letters: dict[str, list[list[PublicVerdict]]] = {}
    for row in content.answered:
        first = plain(row[0].ingredient.name)[:1].upper()
        letters.setdefault(first if "A" <= first <= "Z" else "Other", []).append(row)
    return dict(sorted(letters.items(), key=lambda item: (len(item[0]), item[0])))


def _write(folder: Path, files: Mapping[str, bytes | LatePage]) -> list[Path]:
    there = {path.relative_to(folder).as_posix() for path in folder.rglob("*")}
    ours = set()
    if _WRITTEN in there:
        ours = there.intersection(text.document(folder / _WRITTEN, "utf-8").splitlines())
    in_the_way = sorted(there.intersection(files) - ours)
    if in_the_way:
        raise WorkbenchError(
            f"The site would overwrite {folder / in_the_way[0]}, which it did not write. Choose another --out folder."
        )
    # The list goes first, so that a run which is cut short has listed all that it wrote.
    written = "".join(f"{name}\n" for name in sorted(files)).encode()
    with folders.replacing(folder, [_WRITTEN, *files], stale=ours, sync=False) as new:
        new.write(_WRITTEN, written)
        for name, content in files.items():
            new.write(name, content() if callable(content) else content)
    return [folder / name for name in files]
