"""A PostgreSQL URL as hosts print it, made into libpq's options. No complaint repeats its password."""

import os
import re
import ssl
from collections.abc import Callable, Collection, Mapping
from typing import Any
from urllib.parse import parse_qs, unquote

import certifi

from workbench.errors import WorkbenchError
from workbench.settings import Settings, is_url
from workbench.sources.catalog import quoted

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
    # SQLAlchemy names its driver in the scheme.
    url = re.sub(r"^(postgres(?:ql)?)\+\w+://", r"\1://", url.strip())
    url, foreign = _without_foreign(url, known)
    found = parse(url)
    if found is None or _password_has_spilled(url, found):
        raise WorkbenchError(_MALFORMED)
    defaults: dict[str, Any] = {"connect_timeout": _CONNECT_TIMEOUT, "application_name": "workbench"}
    if "PGPASSWORD" in os.environ:
        # Kept here, since a kernel that is handed this catalog gets no password in its environment.
        defaults["password"] = os.environ["PGPASSWORD"]
    options = _with_tls(found, strict=foreign.get("sslaccept") == "strict")
    return defaults | options | {"client_encoding": "utf8"}, foreign.get("schema")


def table_of(settings: Settings) -> str:
    """The catalog's table as SQL names it, for a script that runs without our URL and so without its `schema`."""
    has_schema = "." in re.sub(r'"[^"]*"', "", settings.table)
    if has_schema or not is_url(settings.catalog or ""):
        return settings.table
    schemas = parse_qs(str(settings.catalog).rpartition("?")[2]).get("schema")
    return f"{quoted(schemas[-1])}.{settings.table}" if schemas else settings.table


def _without_foreign(url: str, known: Collection[str]) -> tuple[str, dict[str, str]]:
    """The URL as libpq can take it, and the options that were taken out."""
    match = re.fullmatch(r"(\w+://.*?)\?([^@?]*)", url)
    if not match:
        return url, {}
    address, query = match.groups()
    kept, foreign = [], {}
    for pair in filter(None, query.split("&")):
        name, equals, value = pair.partition("=")
        if name in _FOREIGN:
            foreign[name] = unquote(value)
        elif equals and name not in known and name != "ssl":
            raise WorkbenchError(
                f"The PostgreSQL URL has an option that libpq does not know, {name[:40]}. Take it out."
            )
        else:
            kept.append(pair)
    return f"{address}?{'&'.join(kept)}".rstrip("?"), foreign


def _password_has_spilled(url: str, options: Mapping[str, Any]) -> bool:
    """An unescaped @ or / in a password spills the rest of it into the host, the port or the database."""
    if not re.fullmatch(r"[0-9,]*", str(options.get("port", ""))):
        return True
    return "://" in url and any("@" in str(options.get(part, "")) for part in ("host", "dbname"))


def _with_tls(given: Mapping[str, Any], strict: bool) -> dict[str, Any]:
    options = dict(given)
    if options.get("sslmode") == "no-verify":
        options["sslmode"] = "require"
    if strict:
        options["sslmode"] = "verify-full"
        # To Prisma, `sslcert` is the authority that the server's certificate must come from.
        options["sslrootcert"] = options.pop("sslcert", options.get("sslrootcert", "system"))
    authorities = options.get("sslrootcert", os.environ.get("PGSSLROOTCERT"))
    mode = options.get("sslmode", os.environ.get("PGSSLMODE", "verify-full"))
    # With a weaker mode `system` stays, and libpq refuses it: a public authority vouches only for a host's name.
    if authorities == "system" and mode == "verify-full":
        options |= {"sslrootcert": _public_authorities(), "sslmode": mode}
    return options


def _public_authorities() -> str:
    """psycopg's wheel has its own OpenSSL, which looks for `system` in a folder of the machine that built it."""
    return os.environ.get("SSL_CERT_FILE") or ssl.get_default_verify_paths().cafile or certifi.where()
