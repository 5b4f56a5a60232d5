"""What a curator is shown of an error or a warning. They have no terminal, and cannot reach the desk's folders."""

import os
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.notices import in_plain_words
from workbench.settings import Settings, is_url


def told(message: str | WorkbenchError, settings: Settings) -> str:
    """Its cause and its remedy, in which a file of the settings goes by its name alone."""
    text = message.plain if isinstance(message, WorkbenchError) else in_plain_words(message)
    for folder in _folders(settings):
        text = text.replace(f"{folder}{os.sep}", "")
    return text


def _folders(settings: Settings) -> list[str]:
    """The longest first, since one may lie inside another."""
    given = [settings.log_path, settings.catalog, settings.scans, *settings.taxonomy, *settings.rules]
    paths = [Path(each) for each in given if each and not is_url(str(each))]
    folders = {folder for path in paths for folder in (path.parent, path.absolute().parent) if folder.name}
    return sorted(map(str, folders), key=len, reverse=True)
