"""The application with every command on it. Importing a module registers its commands."""

from workbench.cli import deciding, exporting, operating, ranking, reporting, serving, suggesting, weighing
from workbench.cli.options import app

__all__ = ["app", "deciding", "exporting", "operating", "ranking", "reporting", "serving", "suggesting", "weighing"]
