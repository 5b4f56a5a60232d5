"""The commands that serve the desk and JupyterLab."""

from pathlib import Path

import click

import workbench
from workbench.cli.options import PATH, command
from workbench.settings import Settings

_port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="On 127.0.0.1; 0 picks a free one."
)
_browser_option = click.option("--browser/--no-browser", default=True, help="Whether to open a browser.")


@command("open")
@_port_option
@_browser_option
@click.option("--socket", type=PATH, metavar="FILE", help="Serve on this private socket instead, for JupyterHub.")
def open_desk(settings: Settings, port: int, browser: bool, socket: Path | None) -> None:
    """Open the curator's desk."""
    from workbench.desk import allocator, server

    allocator.give_freed_memory_back()
    if socket:
        server.serve_on_socket(lambda: workbench.measure(settings=settings, shelf=True, labels=True), settings, socket)
    else:
        server.serve(workbench.measure(settings=settings, shelf=True, labels=True), port, browser)


@command("lab")
@click.option(
    "--folder", type=PATH, default="workbench-notebooks", show_default=True, help="Your copy of the notebooks."
)
@_port_option
@_browser_option
def lab(settings: Settings, folder: Path, port: int, browser: bool) -> None:
    """Open JupyterLab on a copy of the notebooks that you may edit."""
    from workbench.desk import lab as jupyter

    jupyter.serve(settings, folder, port, browser)
