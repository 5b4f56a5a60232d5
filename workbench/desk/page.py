"""The desk's script and styles, as the server and the widget both send them."""

import re
from pathlib import Path

from workbench import theme

_STATIC = Path(__file__).parent / "static"
_IMPORT = re.compile(r'(?m)^import \{[^}]*\} from "\./(\w+\.js)";\n')
CSS = theme.CSS + (_STATIC / "desk.css").read_text(encoding="utf-8")


def script(entry: str) -> str:
    """A module after all that it imports, as one. anywidget takes a single module, and there is no build step."""
    parts: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_STATIC / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            add(imported)
        parts.setdefault(name, _IMPORT.sub("", source))

    add(entry)
    return "\n".join(parts.values())
