"""Opens a browser at an address that holds a token.

The token cannot go on the browser's command line, which other users can read. Nor can it go in a private file, which
a browser in a snap, or outside WSL, cannot open. So the browser gets a ticket, which it trades for the address once.
"""

import asyncio
import os
import secrets
import socket
import sys
import threading
import webbrowser
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from tornado import web
from tornado.http1connection import HTTP1Connection
from tornado.httpserver import HTTPServer

_VALID_SECONDS = 300
# WSL relays the connections of Windows as root.
_ROOT = 0


def open_browser(url: str) -> None:
    """Returns at once. The browser opens when the server at `url` is listening."""
    threading.Thread(target=lambda: asyncio.run(_offer(url)), daemon=True).start()


def owner(connection: socket.socket) -> int | None:
    """The user at the other end. Only Linux tells, and only there can other users see a ticket."""
    our_port, their_port = connection.getsockname()[1], connection.getpeername()[1]
    for table in Path("/proc/net").glob("tcp*"):
        for line in table.read_text().splitlines()[1:]:
            _number, local, remote, _state, _queues, _timer, _retries, user, *_ = line.split()
            if local.endswith(f":{their_port:04X}") and remote.endswith(f":{our_port:04X}"):
                return int(user)
    return None


async def _offer(url: str) -> None:
    address, ticket = urlsplit(url), secrets.token_hex(24)
    while not _is_listening(address.hostname, address.port):
        await asyncio.sleep(0.1)
    routes = [("/(.*)", _Entrance, {"url": url, "unused": {ticket}})]
    listener = socket.create_server((address.hostname, 0))
    listener.setblocking(False)
    server = HTTPServer(web.Application(routes, log_function=lambda _: None))
    server.add_socket(listener)
    entrance = f"http://{address.hostname}:{listener.getsockname()[1]}/{ticket}"
    threading.Thread(target=webbrowser.open, args=[entrance], daemon=True).start()
    await asyncio.sleep(_VALID_SECONDS)
    server.stop()


def _is_listening(host: str | None, port: int | None) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


class _Entrance(web.RequestHandler):
    def initialize(self, url: str, unused: set[str]) -> None:
        self._url, self._unused = url, unused

    def get(self, ticket: str) -> None:
        if ticket in self._unused and not self._is_another_user():
            self._unused.remove(ticket)
            self.redirect(self._url)
        else:
            self.set_status(HTTPStatus.FORBIDDEN)
            self.write("This address works only once. Use the one that was shown when the workbench started.")

    def _is_another_user(self) -> bool:
        if sys.platform == "win32":
            return False
        assert isinstance(self.request.connection, HTTP1Connection)
        return owner(self.request.connection.stream.socket) not in (None, os.getuid(), _ROOT)
