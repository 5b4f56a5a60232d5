"""Hands a measurement to a kernel through a private, authenticated pipe. A file would put lookups on the disk."""

import contextlib
import json
import os
import pickle
import secrets
import tempfile
import threading
from collections.abc import Hashable, Iterator
from functools import cache
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import Any

from workbench.measurement.value import Measurement
from workbench.settings import Settings, has_password

_VARIABLE = "WORKBENCH_KERNEL_PIPE"
_LONGEST_FOLDER = 24
# A kernel starts beside its notebook, while the user's paths are relative to where they gave the command.
FOLDER_VARIABLE = "WORKBENCH_WORKING_FOLDER"


def socket_folder() -> tempfile.TemporaryDirectory[str]:
    """A private folder. A socket's path has about 100 bytes, of which macOS's TMPDIR alone takes 48."""
    short = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_FOLDER or os.name != "posix"
    return tempfile.TemporaryDirectory(prefix="wb-", dir=None if short else "/tmp")


class Offer:
    """A kernel can start, and import, while the measurement is still being judged."""

    def __init__(self, environment: dict[str, str]) -> None:
        # The whole environment for a kernel that is to `receive` the measurement, and so needs no password.
        self.environment = environment
        self.packed = b""
        # The measurement's own, to which more may be added while the kernel works.
        self.plans: dict[Hashable, Any] = {}

    def fill(self, measurement: Measurement) -> None:
        """Call this before any cell runs. What has been judged or searched by now goes along, and is not done again."""
        # A kernel cannot read the labels.
        for rack in measurement.racks:
            rack.read_labels()
            rack.answers(measurement.conditions)
        self.packed = pickle.dumps(measurement, pickle.HIGHEST_PROTOCOL)
        self.plans = measurement.plans


@contextlib.contextmanager
def offering(settings: Settings) -> Iterator[Offer]:
    key, done = secrets.token_bytes(32), threading.Event()
    with socket_folder() as folder, Listener(f"{folder}/pipe" if os.name == "posix" else None, authkey=key) as listener:
        variables = {_VARIABLE: json.dumps([listener.address, key.hex()]), FOLDER_VARIABLE: str(Path.cwd())}
        offer = Offer(_without_passwords(settings) | variables)

        def serve() -> None:
            while not done.is_set():
                with contextlib.suppress(OSError, EOFError, AuthenticationError), listener.accept() as link:
                    asked = link.recv_bytes()
                    if asked == b"measurement":
                        link.send_bytes(offer.packed)
                    elif asked == b"plans":
                        link.send_bytes(pickle.dumps(offer.plans.copy()))
                    else:
                        done.set()

        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        try:
            yield offer
        finally:
            with Client(listener.address, authkey=key) as link:
                link.send_bytes(b"stop")
            thread.join()


def _without_passwords(settings: Settings) -> dict[str, str]:
    urls = [each for each in (settings.catalog, settings.scans) if each and has_password(each)]
    return {
        name: value
        for name, value in os.environ.items()
        if name not in ("PGPASSWORD", "REDISCLI_AUTH")
        and not (name.startswith("WORKBENCH_") and has_password(value))
        and not any(url in value for url in urls)
    }


def receive() -> Measurement | None:
    """The same one for each notebook of a kernel, with the plans that the command has made by now."""
    if _VARIABLE not in os.environ:
        return None
    measurement = _received(os.environ[_VARIABLE])
    measurement.plans.update(_asked_for(b"plans", os.environ[_VARIABLE]))
    return measurement


@cache
def _received(where: str) -> Measurement:
    measurement: Measurement = _asked_for(b"measurement", where)
    return measurement


def _asked_for(what: bytes, where: str) -> Any:
    address, key = json.loads(where)
    with Client(address, authkey=bytes.fromhex(key)) as link:
        link.send_bytes(what)
        return pickle.loads(link.recv_bytes())
