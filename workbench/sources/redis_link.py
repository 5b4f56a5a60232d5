"""Talking to Redis without retries, within a deadline, and without ever repeating a password or a member."""

import ssl
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar, cast
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

T = TypeVar("T")
Client = redis.Redis
# Few round trips, for a distant server; yet a reply stays under the 10 MB that some hosts allow.
_PAGE = 100_000
MAX_MEMBERS = 5_000_000


class Failure(Exception):
    """Why Redis could not be used, in words that are safe to show and save."""


def client(url: str, timeout: float) -> Client:
    if url.strip().lower().startswith(("http://", "https://")):
        raise Failure(
            "an http(s):// address is a host's REST API, not Redis itself; give its rediss://user:password@host:port"
        )
    try:
        parts = urlsplit(url.strip())
        # An unescaped / ? or # in a password would turn its start into a host and a port.
        if "@" in parts.path + parts.fragment + parts.query.partition("=")[0]:
            raise ValueError
        options: dict[str, Any] = dict(parse_url(url.strip()))  # type: ignore[no-untyped-call]
        # Set after parsing, since a URL's options beat arguments. A retry would count one lookup twice.
        options |= {
            "socket_timeout": timeout,
            "socket_connect_timeout": timeout,
            "retry": Retry(NoBackoff(), 0),
            "retry_on_timeout": False,
            "retry_on_error": [],
            "health_check_interval": 0,
            "decode_responses": False,
            "protocol": 2,
        }
        # The client's greeting is a round trip that only TLS needs: without it, redis-py takes the server's session
        # ticket for a stray reply.
        if parts.scheme != "rediss":
            options["driver_info"] = None
        pool = redis.ConnectionPool(**options)
        pool.connection_class(**pool.connection_kwargs)  # Refuses unknown options; it does not connect.
        return redis.Redis.from_pool(pool)
    except (ValueError, TypeError, redis.RedisError):
        raise Failure(
            "the Redis URL is malformed; write redis://user:password@host:port/db with the password percent-encoded"
        ) from None


def connect(link: Client) -> None:
    """Now, and not at the next command. It costs next to nothing on a connection that is open."""
    pool = link.connection_pool
    pool.release(pool.get_connection())


def reason(error: BaseException) -> str:
    """Our own words, since redis-py's repeat commands with their barcodes."""
    if isinstance(error, Failure):
        return str(error)
    # Both of these are also ConnectionErrors or ResponseErrors, so they go first.
    if isinstance(error, redis.AuthenticationError):
        return "Redis refused the user or the password; check them in the URL"
    if isinstance(error, redis.exceptions.NoPermissionError):
        return "the Redis user lacks permission; grant it access to scans:*"
    # redis-py raises its own error while it handles the socket's.
    cause = error.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        return (
            f"the server's TLS certificate is not trusted ({cause.verify_message.rstrip('.')}); check the host's name, "
            "or add ?ssl_ca_certs=FILE to the URL with its authority's certificate"
        )
    if isinstance(cause, ssl.SSLError):
        return (
            f"TLS failed ({cause.reason}); write redis:// if this port has no TLS, "
            "or add ssl_certfile and ssl_keyfile to the URL if it wants a client's certificate"
        )
    if isinstance(error, (redis.TimeoutError, TimeoutError)):
        return (
            "Redis did not answer in time; check the server, and that rediss:// goes to a TLS port, "
            "or raise --scans-timeout"
        )
    # A TLS port hangs up on plain text, or answers it with an alert that is no Redis reply.
    hung_up = isinstance(cause, ConnectionResetError) or "closed by server" in str(error)
    if hung_up or isinstance(error, redis.InvalidResponse):
        return "the server hung up, as a TLS port does on redis://; write rediss://, or check that Redis is healthy"
    if isinstance(error, (redis.ConnectionError, OSError)):
        return "cannot connect to Redis, or the connection broke; check the host, the port and that it is running"
    if "WRONGTYPE" in str(error):
        return "a month's key has the wrong type, not a sorted set; run `workbench audit`"
    return f"Redis gave an unexpected answer ({type(error).__name__}); check that the URL names a single Redis server"


def within(url: str, seconds: float, work: Callable[[Client], T]) -> T:
    """Socket timeouts do not bound a reply that trickles in, so the work runs in a thread that can be left behind."""
    link = client(url, seconds)
    outcome: Future[T] = Future()
    abandoned = threading.Event()
    send = link.execute_command

    def send_unless_abandoned(*command: Any, **options: Any) -> Any:
        if abandoned.is_set():
            raise TimeoutError
        return send(*command, **options)  # type: ignore[no-untyped-call]

    def run() -> None:
        try:
            outcome.set_result(work(link))
        except Exception as error:
            outcome.set_exception(error)
        finally:
            link.close()

    link.execute_command = send_unless_abandoned  # type: ignore[method-assign]
    threading.Thread(target=run, daemon=True).start()
    try:
        return outcome.result(seconds)
    except Exception as error:
        abandoned.set()
        raise Failure(reason(error)) from None


def members(link: Client, key: str) -> dict[bytes, bytes]:
    """A whole sorted set, with scores as Redis spells them."""
    found: dict[bytes, bytes] = {}
    for page in _pages(link, key):
        # ZSCAN misses nothing under writes but may repeat a member, so assign and never add.
        names, scores = page[::2], page[1::2]
        found.update(zip(names, scores, strict=True))
        if len(found) > MAX_MEMBERS:
            raise Failure(f"a month holds more than the limit of {MAX_MEMBERS:,} members; run `workbench audit`")
    return found


def _pages(link: Client, key: str) -> Iterator[list[bytes]]:
    """In each, members and scores alternate."""
    cursor = b"0"
    try:
        while True:
            cursor, page = _raw(link, "ZSCAN", key, cursor, "COUNT", _PAGE)
            yield page
            if cursor == b"0":
                return
    except redis.exceptions.NoPermissionError:
        # Some hosts' read-only users cannot scan. One ZRANGE is consistent too, where pages of it are not.
        yield _raw(link, "ZRANGE", key, 0, MAX_MEMBERS, "WITHSCORES")


def _raw(link: Client, command: str, *arguments: Any) -> list[Any]:
    """The reply as it came; redis-py's pairing and conversion are slow on a large set."""
    link.response_callbacks.pop(command, None)
    return cast(list[Any], link.execute_command(command, *arguments))  # type: ignore[no-untyped-call]
