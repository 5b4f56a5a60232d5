"""The token of a desk on a port, to which every other user of the computer can connect too."""

import hmac
import os
import secrets
from pathlib import Path

from jupyter_core.paths import jupyter_runtime_dir, secure_write

_KEY_BYTES = 32


def token(port: int, log: Path) -> str:
    """The same for this user, port and log, so that a decision which waits in a page outlives a restart."""
    return hmac.new(_key(), os.fsencode(f"{port} {log.resolve()}"), "sha256").hexdigest()[:48]


def _key() -> bytes:
    """It is kept where Jupyter keeps its own secrets, and only its owner can read it."""
    path = Path(jupyter_runtime_dir(), "workbench_desk_key")
    fresh = secrets.token_bytes(_KEY_BYTES)
    try:
        if not path.exists() or path.stat().st_size != _KEY_BYTES:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with secure_write(str(path), binary=True) as file:
                file.write(fresh)
            return fresh
        return path.read_bytes()
    except (OSError, RuntimeError):
        # With nowhere to keep it, the token lasts for one run. A page that is then turned away says so.
        return fresh
