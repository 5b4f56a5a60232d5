"""The application with every command on it. Importing a module registers its commands."""

from workbench.cli import curating, operating, ranking, weighing
from workbench.cli.options import app

__all__ = ["app", "curating", "operating", "ranking", "weighing"]
