"""Hands a measurement to a kernel through a private, authenticated pipe. A file would put lookups on the disk."""

import contextlib
import json
import os
import pickle
import secrets
import tempfile
import threading
from collections.abc import Iterator
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener
from pathlib import Path

from workbench.measurement.value import Measurement

_VARIABLE = "WORKBENCH_HANDOVER"
_LONGEST_FOLDER = 24
# A kernel starts beside its notebook, while the user's paths are relative to where they gave the command.
FOLDER_VARIABLE = "WORKBENCH_WORKING_FOLDER"


def socket_folder() -> tempfile.TemporaryDirectory[str]:
    """A private folder. A socket's path has about 100 bytes, of which macOS's TMPDIR alone takes 48."""
    short = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_FOLDER or os.name != "posix"
    return tempfile.TemporaryDirectory(prefix="wb-", dir=None if short else "/tmp")


@contextlib.contextmanager
def offering(measurement: Measurement) -> Iterator[dict[str, str]]:
    """Yields the environment variables with which a kernel can `receive` it."""
    key, done = secrets.token_bytes(32), threading.Event()
    with socket_folder() as folder, Listener(f"{folder}/pipe" if os.name == "posix" else None, authkey=key) as listener:

        def serve() -> None:
            while not done.is_set():
                with contextlib.suppress(OSError, EOFError, AuthenticationError), listener.accept() as link:
                    if link.recv_bytes() == b"send":
                        link.send_bytes(pickle.dumps(measurement))
                    else:
                        done.set()

        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        try:
            yield {_VARIABLE: json.dumps([listener.address, key.hex()]), FOLDER_VARIABLE: str(Path.cwd())}
        finally:
            with Client(listener.address, authkey=key) as link:
                link.send_bytes(b"stop")
            thread.join()


def receive() -> Measurement | None:
    if _VARIABLE not in os.environ:
        return None
    address, key = json.loads(os.environ[_VARIABLE])
    with Client(address, authkey=bytes.fromhex(key)) as link:
        link.send_bytes(b"send")
        measurement: Measurement = pickle.loads(link.recv_bytes())
    return measurement
