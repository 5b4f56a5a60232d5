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
    return Section(
        f"notebook-{number}",
        name,
        [Cleaned(nh3.clean(html, url_schemes={"data", "https", "http"}, attribute_filter=_local))],
    )


def _local(tag: str, attribute: str, value: str) -> str | None:
    """A picture is embedded or absent, and a link is no way to embed anything."""
    return value if attribute not in ("src", "href") or value.startswith("data:") == (tag == "img") else None


def _parts(cell: Mapping[str, Any]) -> Iterator[str]:
    if cell["cell_type"] == "markdown":
        yield str(mistune.html(cell["source"]))
    for output in cell.get("outputs", ()):
        data = output.get("data") or ({"text/plain": output["text"]} if output.get("name") == "stdout" else {})
        if "text/html" in data:
            yield data["text/html"]
        elif kind := next((kind for kind in ("image/png", "image/jpeg") if kind in data), None):
            yield _PICTURE.format(kind, data[kind])
        elif "image/svg+xml" in data:
            yield _PICTURE.format("image/svg+xml", base64.b64encode(data["image/svg+xml"].encode()).decode())
        elif "text/markdown" in data:
            yield str(mistune.html(data["text/markdown"]))
        elif "text/plain" in data:
            yield Markup("<pre>{}</pre>").format(data["text/plain"])
