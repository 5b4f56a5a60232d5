"""A curation workbench: which ingredients to name and score first.

The public API is `workbench.show` and the names in `__init__.pyi`, which type checkers read too. Each is imported on
first use, so that an app that only counts lookups loads neither a database driver nor Jupyter.
"""

import sys
from types import ModuleType

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


class _Package(ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        # Importing the folder `report` would otherwise put it in the place of the function `report`.
        if name not in __all__ or not isinstance(value, ModuleType):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
