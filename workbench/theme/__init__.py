"""The look that the desk, the notebooks and the report share."""

from pathlib import Path

CSS = (Path(__file__).parent / "theme.css").read_text(encoding="utf-8")
# The weight's slider is logarithmic, with a stop at 0.
WEIGHT_STEPS = (
    0,
    *(round(step * 10**power, 3) for power in range(-1, 4) for step in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)),
    10_000,
)
