"""The application with every command on it. Importing a module registers its commands."""

from workbench.cli import checking, deciding, exporting, operating, ranking, reporting, serving, suggesting, weighing  # noqa: F401
from workbench.cli.options import app

__all__ = ["app"]
