"""The look that the desk, the notebooks and the report share."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import jinja2

CSS = (Path(__file__).parent / "theme.css").read_text(encoding="utf-8")
# The weight's slider is logarithmic, with a stop at 0.
_STEPS_OF_A_DECADE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
WEIGHT_STEPS = (
    0,
    *(round(step * 10**power, 3) for power in range(-1, 4) for step in _STEPS_OF_A_DECADE),
    10_000,
)


def templates(folder: Path) -> "jinja2.Environment":
    """Every value that reaches one of these templates is escaped."""
    import jinja2

    loader = jinja2.FileSystemLoader(folder)
    return jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
