"""The application with every command on it. Importing a module registers its commands."""

from workbench.cli import (  # noqa: F401
    checking,
    deciding,
    exporting,
    operating,
    products,
    ranking,
    reporting,
    serving,
    sheets,
    spot_checking,
    suggesting,
    weighing,
)
from workbench.cli.options import app

__all__ = ["app"]
