"""Serves the desk on loopback, behind a token. Tabs share one session, and no request depends on an earlier one."""

import contextlib
import gc
import json
import secrets
import socket
import tempfile
import threading
import webbrowser
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from workbench import notices, theme
from workbench.desk import page
from workbench.desk.requests import Dispatcher
from workbench.desk.session import Desk
from workbench.errors import WorkbenchError
from workbench.measurement.value import Measurement

HOST = "127.0.0.1"
_LARGEST_MESSAGE = 40_000_000
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'none'"
)


def serve(measurement: Measurement, port: int, browser: bool) -> None:
    desk, token = Desk(measurement), secrets.token_hex(24)
    dispatch = Dispatcher(desk)
    html = theme.templates(Path(__file__).parent / "static").get_template("desk.html").render(css=page.CSS, token=token)
    files = {"/": ("text/html", html), "/desk.js": ("text/javascript", page.script("served.js"))}

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            if path := self._admitted():
                self._send(*files[path]) if path in files else self.send_error(HTTPStatus.NOT_FOUND)

        def do_POST(self) -> None:
            size = self.headers.get("Content-Length", "")
            if not self._admitted():
                return
            if not size.isdigit() or int(size) > _LARGEST_MESSAGE:
                self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
                return
            try:
                message = dict(json.loads(self.rfile.read(int(size))))
            except (ValueError, TypeError):
                self.send_error(HTTPStatus.BAD_REQUEST)
            else:
                self._send("application/json", json.dumps(dispatch(message)))

        def handle(self) -> None:
            # A tab that is closed takes its connection with it.
            with contextlib.suppress(ConnectionError):
                super().handle()

        def log_message(self, *_: Any) -> None:
            """An address holds the token."""

        def _admitted(self) -> str | None:
            address = urlsplit(self.path)
            if secrets.compare_digest(parse_qs(address.query).get("token", [""])[0].encode(), token.encode()):
                return address.path
            self.send_error(HTTPStatus.FORBIDDEN, explain="Use the whole address that `workbench open` printed")
            return None

        def _send(self, kind: str, text: str) -> None:
            body = text.encode()
            self.send_response(HTTPStatus.OK)
            headers = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
            # Answers hold barcodes with their counts, which must not reach a cache.
            headers |= {
                "Cache-Control": "no-store",
                "Content-Security-Policy": _POLICY,
                "Referrer-Policy": "no-referrer",
            }
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    with (
        ThreadingHTTPServer((HOST, free(port)), Handler) as server,
        tempfile.TemporaryDirectory(prefix="workbench-") as scratch,
    ):
        _warm(desk)
        url = f"http://{HOST}:{server.server_port}/?token={token}"
        print(f"The desk is at {url}", flush=True)
        notices.progress("Press Ctrl-C to stop. Every decision is saved as it is made.")
        if browser:
            # Through a private file, since other users can read a command line.
            (door := Path(scratch, "open.html")).write_text(
                f'<meta http-equiv="refresh" content="0;url={url}">', "utf-8"
            )
            threading.Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()


def free(port: int) -> int:
    try:
        with socket.create_server((HOST, port)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise WorkbenchError(f"Cannot listen on port {port}: {error.strerror}. Choose another --port.") from None


def _warm(desk: Desk) -> None:
    """Whatever is learnt once is learnt now, so that no key waits for it."""
    notices.progress("Learning the taxonomy's names")
    knowledge = desk.measurement.knowledge
    desk.suggester.suggest("en:an-unknown-word")
    for key in knowledge.base.entries:
        knowledge.mentions.of(key, knowledge.base)
    # Collecting among all these lasting objects would stall a key now and then.
    gc.freeze()
