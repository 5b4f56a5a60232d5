"""The desk under JupyterHub: its entry in JupyterLab's launcher, and the name of whoever has signed in."""

import os
import sys
from pathlib import Path
from typing import Any


def signed_in() -> str | None:
    """The hub starts a server for each user, and tells it whose it is."""
    return os.environ.get("JUPYTERHUB_USER") or None


def launcher() -> dict[str, Any]:
    """jupyter-server-proxy finds this through an entry point, and runs the command when the desk is first opened."""
    return {
        "command": [sys.executable, "-m", "workbench", "open", "--socket", "{unix_socket}"],
        # In a folder that only this user can enter. A port would be open to everyone on the machine.
        "unix_socket": True,
        "timeout": 60,
        "launcher_entry": {"title": "Curation desk", "icon_path": str(Path(__file__).parent / "static/icon.svg")},
        # A desk that is only left open does not keep an idle server alive.
        "exclude_last_activity_patterns": [".*/poll$"],
    }
