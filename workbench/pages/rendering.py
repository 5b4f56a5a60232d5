"""Fills the templates: ours, or a team's own in their place."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from workbench import theme
from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.pages import addresses

TEMPLATES = Path(__file__).parent / "templates"


@dataclass(frozen=True)
class Site:
    """What every template knows."""

    name: str
    # Where it is published, with a closing slash.
    url: str | None
    is_demo: bool


class Renderer:
    def __init__(self, site: Site, own_templates: Path | None, encoding: str) -> None:
        self._site = site
        self._environment = theme.templates(TEMPLATES)
        self._environment.auto_reload = False
        self._environment.filters["capital"] = _capital
        if own_templates:
            own = jinja2.DictLoader(_read(own_templates, encoding))
            self._environment.loader = jinja2.ChoiceLoader([own, jinja2.FileSystemLoader(TEMPLATES)])

    def page(self, template: str, address: str, **values: Any) -> bytes:
        canonical = None
        if self._site.url:
            canonical = self._site.url + address
        values |= {"site": self._site, "root": addresses.way_to_root(address), "canonical": canonical}
        try:
            html = self._environment.get_template(template).render(values)
        except jinja2.TemplateSyntaxError as error:
            raise WorkbenchError(f"The template {error.name or template}, line {error.lineno}: {error}") from None
        except jinja2.TemplateNotFound as error:
            raise WorkbenchError(f"A template asks for {error.name}, which is not in --templates.") from None
        except (jinja2.TemplateError, TypeError, ValueError) as error:
            raise WorkbenchError(f"The template {template}, or one that it uses, fails on {address}: {error}") from None
        return html.encode()


def _read(folder: Path, encoding: str) -> dict[str, str]:
    ours = sorted(path.name for path in TEMPLATES.iterdir())
    own = {path.name: text.document(path, encoding) for path in text.expand([folder], (".html",))}
    if own.keys().isdisjoint(ours):
        raise WorkbenchError(f"Nothing in {folder} replaces a template. Name each file as one of {', '.join(ours)}.")
    return own


def _capital(words: str) -> str:
    """Unlike `capitalize`, it leaves "vitamin B12" its B."""
    return words[:1].upper() + words[1:]
