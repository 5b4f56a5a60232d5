"""A catalog saved for offline replay."""

from pathlib import Path
from typing import Any

from workbench import notices
from workbench.errors import UsageError, WorkbenchError
from workbench.files import text
from workbench.settings import is_url, resolve
from workbench.sources import connect


def snapshot(out: str | Path, **settings: Any) -> Path:
    """Save the whole catalog as one Parquet file that replays to the same results. It holds no lookups."""
    chosen, path = resolve(**settings), Path(out)
    if path.suffix.lower() != ".parquet":
        raise UsageError(f"A snapshot is a Parquet file, so {path} must end in .parquet.")
    if chosen.catalog and not is_url(chosen.catalog) and Path(chosen.catalog).resolve() == path.resolve():
        raise WorkbenchError(
            f"{path} is the catalog itself, and would lose its other columns.", command="Choose another --out."
        )
    catalog = connect.catalog(chosen)
    with text.replacing(path) as draft:
        catalog.snapshot(draft)
    if chosen.country:
        # Without the other countries' rows, coverage would call their lookups absent.
        notices.warn(
            f"A snapshot holds every country, not only {chosen.country}.", command="Give --country when you replay it."
        )
    return path
