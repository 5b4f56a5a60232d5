"""The desk's page, scripts and styles, as the server and the widget send them. There is no build step."""

import json
import re
from graphlib import TopologicalSorter
from pathlib import Path

from workbench import theme

STATIC = Path(__file__).parent / "static"
CSS = theme.CSS + (STATIC / "desk.css").read_text(encoding="utf-8")
SCRIPTS = {path.relative_to(STATIC).as_posix(): path.read_text(encoding="utf-8") for path in STATIC.rglob("*.js")}
_IMPORT = re.compile(r'from "\./([\w/]+\.js)"')
_LOADER = """
const addresses = {};
for (const [name, source] of sources) {
  const linked = source.replace(new RegExp(importing, "g"), (_, imported) => `from "${addresses[imported]}"`);
  addresses[name] = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
}
// anywidget gives a module two seconds to load, so the others are waited for only when there is something to draw.
const loading = import(addresses["widget.js"]);
export default { render: async (widget) => (await loading).render(widget) };
"""


def html() -> str:
    return theme.templates(STATIC).get_template("desk.html").render(css=CSS)


def widget_script() -> str:
    """anywidget takes a single module. This one holds the others as text, and loads each after its imports."""
    imports = {name: _IMPORT.findall(source) for name, source in SCRIPTS.items()}
    sources = [(name, SCRIPTS[name]) for name in TopologicalSorter(imports).static_order()]
    return f"const sources = {json.dumps(sources)};\nconst importing = {json.dumps(_IMPORT.pattern)};{_LOADER}"
