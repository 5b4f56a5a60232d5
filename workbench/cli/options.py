"""The flags that every command accepts. It is click, since typer's import of pydantic is a sixth of `rank`."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

import workbench
from workbench import notices
from workbench.analysis.defaults import TOP
from workbench.measurement.value import Measurement
from workbench.settings import LIVE_SCAN_WEIGHT, NAMES, SCAN_CAP, SCANS_TIMEOUT, Settings, resolve
from workbench.views import terminal, wording
from workbench.views.terminal import Result


@click.group()
@click.version_option(package_name="workbench")
def app() -> None:
    """Rank the ingredients that a food-label app cannot name or score. With no source, commands run on a demo."""


# Each flag, what stands for its value, and its help. Values stay text, since the settings check them.
_SHARED = {
    "--catalog": ("FILE|URL", "The products: a file, or postgresql://..."),
    "--scans": ("FILE|URL", "The lookups: a table, or redis://..."),
    "--month": ("YYYY-MM", "The later of the two months."),
    "--taxonomy": ("FILE|FOLDER", "The ingredients that can be named. Repeatable."),
    "--rules": ("FILE|FOLDER", "The verdicts. Repeatable."),
    "--decisions": ("FILE", "The decision log; decisions.jsonl by default."),
    "--weight": ("N", f"What one live lookup is worth in seed; {LIVE_SCAN_WEIGHT} by default."),
    "--condition": ("NAME", "Score for this condition, not for any."),
    "--country": ("TAG", "Keep one market, such as en:france."),
    "--drop-implied/--no-drop-implied": (None, "Leave out stored ancestors of printed tags."),
    "--format": ("table|csv|json", "How to print the result."),
    "--encoding": ("NAME", "Of text files; UTF-8 by default."),
    "--scan-cap": ("N", f"Keep the N most looked-up barcodes; {SCAN_CAP:,} by default."),
    "--scans-timeout": ("SECONDS", f"How long to wait for Redis; {SCANS_TIMEOUT} by default."),
    "--require-scans/--no-require-scans": (None, "Fail, rather than rank by seed alone."),
    "--statement-timeout": ("SECONDS", "How long one PostgreSQL query may take."),
    "--table": ("NAME", "The PostgreSQL table; catalog.products by default."),
    "--column columns": ("OURS=YOURS", "A catalog column's own name, as in barcode=ean. Repeatable."),
    "--shelf-size": ("N", "Products on the shelf beyond the looked-up ones."),
    "--curator": ("NAME", "Who decides; your login name by default."),
}
_SHARED_OPTIONS = [
    click.Option(flag.split(), metavar=metavar, help=about, default=None, multiple=about.endswith("Repeatable."))
    for flag, (metavar, about) in _SHARED.items()
]
Command = Callable[..., Result | None]
Decorator = Callable[[Command], Command]
PATH = click.Path(path_type=Path, readable=False)


def count_option(flag: str, default: int, about: str, least: int = 0) -> Decorator:
    return click.option(flag, type=click.IntRange(least), default=default, show_default=True, metavar="N", help=about)


def queue_option(*choices: str, default: str | None = None) -> Decorator:
    kind = click.Choice(choices, case_sensitive=False)
    return click.option("--queue", type=kind, default=default, show_default=True, help="Which queue.")


top_option = count_option("--top", TOP, "How many rows make the top.", least=1)


def command(name: str, group: click.Group = app) -> Decorator:
    """Register a function whose first parameter takes the settings, and print the result that it returns."""

    def register(function: Command) -> Command:
        @wraps(function)
        def run(**values: Any) -> None:
            settings = resolve(**{key: value for key in NAMES if (value := values.pop(key)) != ()})
            if settings.demo:
                notices.progress(wording.DEMO)
            if result := function(settings, **values):
                terminal.show(result, settings.format)

        group.command(name)(run).params += _SHARED_OPTIONS
        return function

    return register


def measure(settings: Settings, shelf: bool = False) -> Measurement:
    return workbench.measure(shelf=shelf, **settings.given())
