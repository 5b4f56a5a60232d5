"""The flags that every command accepts. It is click, since typer's import of pydantic is a sixth of `rank`."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from workbench import notices
from workbench.analysis.defaults import TOP
from workbench.cli import terminal
from workbench.cli.helping import CommandsByJob, SharedOption
from workbench.cli.terminal import Result
from workbench.settings import DECLARED, Declared, Settings, resolve
from workbench.wording import about_sources


@click.group(cls=CommandsByJob)
@click.version_option(package_name="workbench")
def app() -> None:
    """Rank the ingredients that a food-label app cannot name or score. With no source, commands run on a demo."""


def _option(name: str, declared: Declared) -> click.Option:
    """Its value stays text, since the settings check it."""
    flag = f"--{declared.flag}"
    if not declared.value:
        flag += f"/--no-{declared.flag}"
    about = declared.about
    if declared.repeatable:
        about += " Repeatable."
    default = getattr(Settings(), name)
    if default is True:
        about += " [default: on]"
    elif default:
        about += f" [default: {default}]"
    # Every --condition is kept, so that a second one is never dropped in silence.
    multiple = declared.repeatable or name == "condition"
    return SharedOption([flag, name], metavar=declared.value, help=about, default=None, multiple=multiple)


_SHARED_OPTIONS = [_option(*each) for each in DECLARED.items()]
Command = Callable[..., Result | None]
Decorator = Callable[[Command], Command]
PATH = click.Path(path_type=Path, readable=False)


def count_option(flag: str, default: int, about: str, least: int = 0) -> Decorator:
    return click.option(flag, type=click.IntRange(least), default=default, show_default=True, metavar="N", help=about)


def queue_option(*choices: str, default: str | None = None) -> Decorator:
    kind = click.Choice(choices, case_sensitive=False)
    return click.option("--queue", type=kind, default=default, show_default=True, help="Which queue.")


top_option = count_option("--top", TOP, "How many rows make the top.", least=1)
families_option = click.option(
    "--families/--no-families", default=True, show_default=True, help="Let a step of the plan be a family verdict."
)


def before_options(function: Command) -> Command:
    earlier = {
        "--before-decisions": ("Compare with this log.", False),
        "--before-rules": ("Compare with these rules.", True),
        "--before-taxonomy": ("Compare with this taxonomy.", True),
    }
    for flag, (about, multiple) in earlier.items():
        function = click.option(flag, multiple=multiple, metavar="FILE|FOLDER", help=about)(function)
    return function


def command(name: str, group: click.Group = app, *, several_conditions: bool = False) -> Decorator:
    """Register a function whose first parameter takes the settings, and print the result that it returns.

    With `several_conditions`, it also takes `conditions`: each --condition, or else the settings' one.
    """

    def register(function: Command) -> Command:
        @wraps(function)
        def run(**values: Any) -> None:
            given = {key: values.pop(key) for key in DECLARED}
            conditions = list(dict.fromkeys(given["condition"]))
            given["condition"] = given["condition"][-1] if conditions else None
            settings = resolve(**{key: value for key, value in given.items() if value != ()})
            if several_conditions:
                values["conditions"] = conditions or list(filter(None, [settings.condition]))
            elif len(conditions) > 1:
                notices.warn(f"This command takes one --condition, so it uses the last: {settings.condition}.")
            if settings.demo:
                notices.progress(about_sources.DEMO)
            result = function(settings, **values)
            if result:
                terminal.show(result, settings.format)
                if result.failed:
                    raise click.exceptions.Exit(1)

        group.command(name)(run).params += _SHARED_OPTIONS
        return function

    return register
