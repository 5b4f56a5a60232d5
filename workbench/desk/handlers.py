"""The desk over HTTP. Every address in the page is relative, so it works under any prefix."""

import asyncio
import json
import secrets
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from tornado import web

from workbench.desk import page

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
_HEADERS = {
    # Answers hold barcodes with their counts, which must not reach a cache.
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; "
        "frame-ancestors 'none'"
    ),
    # With no referrer at all, some browsers would hide their Origin too.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_WHOLE_ADDRESS = "This address does not open the desk. Use the whole address that was shown when the desk started."


@dataclass(frozen=True)
class Served:
    answer: Callable[[Mapping[str, Any]], Mapping[str, Any]]
    # None on a private socket, which only the proxy of the user's own Jupyter server can reach.
    token: str | None
    workers: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(8))
    # Polls have threads of their own, or a busy desk would look like a lost connection.
    pollers: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(2))


def application(site: Served) -> web.Application:
    routes: list[Any] = [
        ("/", _Page, {"site": site}),
        ("/(ask|poll)", _Message, {"site": site}),
        ("/scripts/(.+)", _Script, {"site": site}),
    ]
    # An address holds the token, so none is logged.
    return web.Application(routes, log_function=lambda _: None)


class _Handler(web.RequestHandler):
    needs_token = True

    def initialize(self, site: Served) -> None:
        self.site = site

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        origin = self.request.headers.get("Origin")
        if origin is not None and urlsplit(origin).netloc != self.request.host.lower():
            raise self.refusal(HTTPStatus.FORBIDDEN, "The desk answers only its own page.")
        if self.site.token is None:
            return
        # Another site could point a name of its own at 127.0.0.1, and would then be its own origin here.
        if self.request.host_name not in _LOOPBACK_NAMES:
            raise self.refusal(HTTPStatus.FORBIDDEN, "The desk answers only at 127.0.0.1 and localhost.")
        given = self.get_query_argument("token", "")
        if self.needs_token and not secrets.compare_digest(given.encode(), self.site.token.encode()):
            raise self.refusal(HTTPStatus.FORBIDDEN, _WHOLE_ADDRESS)

    def refusal(self, status: HTTPStatus, why: str) -> web.Finish:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        return web.Finish(why)


class _Page(_Handler):
    def get(self) -> None:
        self.write(page.html())


class _Script(_Handler):
    """The scripts are the same for everyone, and hold no data."""

    needs_token = False

    def get(self, name: str) -> None:
        if name not in page.SCRIPTS:
            raise self.refusal(HTTPStatus.NOT_FOUND, "The desk has no such script.")
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.write(page.SCRIPTS[name])


class _Message(_Handler):
    async def post(self, path: str) -> None:
        try:
            message = dict(json.loads(self.request.body))
        except (ValueError, TypeError):
            raise self.refusal(HTTPStatus.BAD_REQUEST, "A message is a JSON object.") from None
        threads = self.site.pollers if path == "poll" else self.site.workers
        answer = await asyncio.get_running_loop().run_in_executor(threads, self.site.answer, message)
        self.set_header("Content-Type", "application/json")
        self.write(json.dumps(answer))
