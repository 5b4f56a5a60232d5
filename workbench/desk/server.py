"""Serves the desk: on loopback behind a token, or on a private socket behind JupyterHub."""

import asyncio
import contextlib
import gc
import signal
import socket
import sys
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from tornado import netutil
from tornado.httpserver import HTTPServer

from workbench import notices
from workbench.desk import admission, handlers, ticket
from workbench.desk.requests import Dispatcher
from workbench.desk.session import Desk
from workbench.desk.telling import told
from workbench.errors import UsageError, WorkbenchError
from workbench.measurement.value import Measurement
from workbench.settings import Settings

HOST = "127.0.0.1"
_LARGEST_MESSAGE = 40_000_000
# Connections that may wait to be accepted. Any more would be reset.
_BACKLOG = 4096
_TURN_SECONDS = 0.0005


def serve(measurement: Measurement, port: int, browser: bool) -> None:
    with listening(port) as listener:
        port = listener.getsockname()[1]
        site = handlers.Served(_dispatcher(measurement), admission.token(port, measurement.settings.log_path))
        url = f"http://{HOST}:{port}/?token={site.token}"
        print(f"The desk is at {url}", flush=True)
        notices.progress("Press Ctrl-C to stop. Every decision is saved as it is made.")
        if browser:
            ticket.open_browser(url)
        _run(site, listener)


def serve_on_socket(measure: Callable[[], Measurement], settings: Settings, path: Path) -> None:
    """It listens before it measures, so that the wait and any failure show in the browser: nobody sees its terminal."""
    if sys.platform == "win32":
        raise UsageError("Windows has no private sockets.", command="Leave out --socket.")
    try:
        listener = netutil.bind_unix_socket(str(path), mode=0o600, backlog=_BACKLOG)
    except (OSError, ValueError) as error:
        raise WorkbenchError(f"Cannot listen on {path}: {error}.", command="Choose another --socket.") from None
    with listener:
        _run(handlers.Served(_FirstRequest(measure, settings), token=None), listener)


def listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port), backlog=_BACKLOG)
    except OSError as error:
        raise WorkbenchError(
            f"Cannot listen on port {port}: {error.strerror}.", command="Choose another --port."
        ) from None


def _run(site: handlers.Served, listener: socket.socket) -> None:
    async def until_terminated() -> None:
        # An exit that is raised inside a request would be logged by Tornado, and the desk would go on.
        loop, terminated = asyncio.get_running_loop(), asyncio.Event()
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(terminated.set))
        listener.setblocking(False)
        HTTPServer(handlers.application(site), max_body_size=_LARGEST_MESSAGE).add_socket(listener)
        await terminated.wait()

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(until_terminated())


class _FirstRequest:
    """Measures when a page first asks for something. After a failure, the next request tries again."""

    def __init__(self, measure: Callable[[], Measurement], settings: Settings) -> None:
        self._measure, self._settings = measure, settings
        self._dispatch: Dispatcher | None = None
        self._lock = threading.Lock()

    def __call__(self, message: Mapping[str, Any]) -> Mapping[str, Any]:
        if self._dispatch is None and message.get("request") == "poll":
            return {}
        with self._lock:
            try:
                self._dispatch = self._dispatch or _dispatcher(self._measure())
            except WorkbenchError as error:
                notices.log.error(str(error))
                return {"error": f"The desk could not open. {told(error, self._settings)}"}
        return self._dispatch(message)


def _dispatcher(measurement: Measurement) -> Dispatcher:
    """Whatever is learnt once is learnt now, so that no key waits for it."""
    desk = Desk(measurement)
    notices.progress("Learning the taxonomy's names")
    knowledge = desk.measurement.knowledge
    desk.suggester.suggest("en:an-unknown-word")
    knowledge.rule_book.grounds.entries_touched((), (), knowledge.taxonomy)
    # Collecting among all these lasting objects would stall a key now and then.
    gc.freeze()
    # A key's work calls polars hundreds of times. After each call it waits this long for any work in the background.
    sys.setswitchinterval(_TURN_SECONDS)
    return Dispatcher(desk)
