"""A PostgreSQL URL as hosts print it, made into libpq's options. No complaint repeats its password."""

import os
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any
from urllib.parse import unquote

from workbench.errors import WorkbenchError

_CONNECT_TIMEOUT = 5
# Prisma, Supabase and their kind put these in a URL for their own pools and proxies.
_FOREIGN = frozenset(
    {"schema", "pgbouncer", "connection_limit", "pool_timeout", "socket_timeout", "statement_cache_size", "sslaccept"}
    | {"max_connection_lifetime", "max_idle_connection_lifetime", "supa", "workaround", "pool_mode", "uselibpqcompat"}
)
_MALFORMED = (
    "The PostgreSQL URL is malformed. Write postgresql://user:password@host:port/database, "
    "with the password percent-encoded."
)


def parsed(
    url: str, parse: Callable[[str], Mapping[str, Any] | None], known: Collection[str]
) -> tuple[dict[str, Any], str | None]:
    """The options, and the schema that the URL names. `parse` gives None where libpq would complain."""
    url, foreign = re.sub(r"^(postgres(?:ql)?)\+\w+://", r"\1://", url.strip()), {}
    if match := re.fullmatch(r"(\w+://.*?)\?([^@?]*)", url):
        pairs = [pair.partition("=") for pair in match[2].split("&") if pair]
        foreign = {name: unquote(value) for name, _, value in pairs if name in _FOREIGN}
        for name in (name for name, equals, _ in pairs if equals and name not in {*known, *_FOREIGN, "ssl"}):
            raise WorkbenchError(
                f"The PostgreSQL URL has an option that libpq does not know, {name[:40]}. Take it out."
            )
        url = f"{match[1]}?{'&'.join(''.join(pair) for pair in pairs if pair[0] not in _FOREIGN)}".rstrip("?")
    if (found := parse(url)) is None:
        raise WorkbenchError(_MALFORMED)
    options = dict(found)
    # An unescaped @ or / in a password spills the rest of it into the host, the port or the database.
    spilled = "://" in url and any("@" in str(options.get(part, "")) for part in ("host", "dbname"))
    if spilled or not re.fullmatch(r"[0-9,]*", str(options.get("port", ""))):
        raise WorkbenchError(_MALFORMED)
    if options.get("sslmode") == "no-verify":
        options["sslmode"] = "require"
    if foreign.get("sslaccept") == "strict":
        # To Prisma, `sslcert` is the authority that the server's certificate must come from.
        options |= {
            "sslmode": "verify-full",
            "sslrootcert": options.pop("sslcert", options.get("sslrootcert", "system")),
        }
    # Kept here, since a kernel that is handed this catalog gets no password in its environment.
    inherited = {"password": os.environ["PGPASSWORD"]} if "PGPASSWORD" in os.environ else {}
    defaults = {"connect_timeout": _CONNECT_TIMEOUT, "application_name": "workbench", **inherited}
    return defaults | options | {"client_encoding": "utf8"}, foreign.get("schema")
