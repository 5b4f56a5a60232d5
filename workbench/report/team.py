"""A team's executed notebook as a section: its prose and its outputs, without its code, scripts or styles."""

import base64
from collections.abc import Iterator, Mapping
from typing import Any

import mistune
import nh3
from markupsafe import Markup

from workbench.report.blocks import Cleaned, Section

_PICTURE = Markup('<img alt="A picture from the notebook" src="data:{};base64,{}">')


def section(name: str, number: int, notebook: Mapping[str, Any]) -> Section:
    html = "\n".join(part for cell in notebook["cells"] for part in _parts(cell))
    cleaned = nh3.clean(html, url_schemes={"data", "https", "http"}, attribute_filter=_local)
    return Section(f"notebook-{number}", name, [Cleaned(cleaned)])


def _local(tag: str, attribute: str, value: str) -> str | None:
    """A picture is embedded or absent, and a link is no way to embed anything."""
    is_address = attribute in ("src", "href")
    is_embedded, is_picture = value.startswith("data:"), tag == "img"
    if is_address and is_embedded != is_picture:
        return None
    return value


def _parts(cell: Mapping[str, Any]) -> Iterator[str]:
    if cell["cell_type"] == "markdown":
        yield str(mistune.html(cell["source"]))
    for output in cell.get("outputs", ()):
        if output.get("name") == "stdout":
            yield _html({"text/plain": output["text"]})
        elif output.get("data"):
            yield _html(output["data"])


def _html(data: Mapping[str, str]) -> str:
    """The richest form of an output."""
    if "text/html" in data:
        return data["text/html"]
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            return _PICTURE.format(kind, data[kind])
    if "image/svg+xml" in data:
        return _PICTURE.format("image/svg+xml", base64.b64encode(data["image/svg+xml"].encode()).decode())
    if "text/markdown" in data:
        return str(mistune.html(data["text/markdown"]))
    if "text/plain" in data:
        return Markup("<pre>{}</pre>").format(data["text/plain"])
    return ""
