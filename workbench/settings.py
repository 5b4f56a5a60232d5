"""Every setting, its default and its check. An argument beats a WORKBENCH_* variable, which beats workbench.toml."""

import difflib
import math
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from workbench import bundled, months
from workbench.errors import UsageError
from workbench.files import text

# A best-seller's seed is several thousand, counted in another app and market, while a product rarely reaches 100
# live lookups. Unweighted, live would vanish beside seed, and the product team wants present customers to lead.
# The number is theirs to change.
LIVE_SCAN_WEIGHT = 100

SCAN_CAP = 200_000
# Leaves time to say so and go on within the three seconds that a failed counter may cost.
SCANS_TIMEOUT = 2.5
FILE = Path("workbench.toml")
CATALOG_COLUMNS = (
    "barcode",
    "ingredients_tags",
    "unique_scans_n",
    "status",
    "product_name",
    "brands",
    "ingredients_text",
    "countries_tags",
)


def is_url(source: str) -> bool:
    """Whether a source names a server. Such text may hold a password, so it is never shown or saved."""
    return (
        re.search(r"://|^\s*(?:postgres(?:ql)?|rediss?):|(?:^|\s)(?:host|dbname|service|password)\s*=", source)
        is not None
    )


def has_password(url: str) -> bool:
    return re.search(r"://[^/@]*:.+@|password\s*=", url) is not None


def _text(value: Any) -> str:
    if not isinstance(value, (str, os.PathLike)) or not str(value).strip():
        raise ValueError("text that is not empty")
    return str(value).strip()


def _path(value: Any) -> str:
    if is_url(_text(value)):
        raise ValueError("a file, not a URL")
    return str(Path(value).expanduser())


def _source(value: Any) -> str:
    return _text(value) if is_url(_text(value)) else _path(value)


def _paths(value: Any) -> tuple[str, ...]:
    return tuple(map(_path, value if isinstance(value, (list, tuple)) else [value]))


def _number(wanted: str, fits: Callable[[float], bool]) -> Callable[[Any], float]:
    def parse(value: Any) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            raise ValueError(wanted) from None
        if isinstance(value, bool) or not math.isfinite(number) or not fits(number):
            raise ValueError(wanted)
        return int(number) if number.is_integer() and abs(number) < 2**53 else number

    return parse


def _whole(least: int) -> Callable[[Any], float]:
    return _number(f"a whole number, {least} or more", lambda n: n.is_integer() and least <= n < 2**53)


def _switch(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("true or false")
    return word in ("true", "yes", "on", "1")


def _month(value: Any) -> str:
    if not months.PATTERN.fullmatch(str(value).strip()):
        raise ValueError("a month written YYYY-MM")
    return str(value).strip()


def _encoding(value: Any) -> str:
    try:
        "a".encode(_text(value))
    except LookupError:
        raise ValueError("the name of a text encoding, such as utf-8, cp1252 or utf-16") from None
    return _text(value)


def _format(value: Any) -> str:
    if _text(value).lower() not in ("table", "csv", "json"):
        raise ValueError("table, csv or json")
    return _text(value).lower()


def _columns(value: Any) -> dict[str, str]:
    if isinstance(value, (str, list, tuple)):
        pairs = value.split(",") if isinstance(value, str) else value
        value = {str(pair).partition("=")[0].strip(): str(pair).partition("=")[2] for pair in pairs}
    if not isinstance(value, Mapping) or not all(key in CATALOG_COLUMNS and name for key, name in value.items()):
        raise ValueError(f"pairs such as barcode=ean, for any of {', '.join(CATALOG_COLUMNS)}")
    return {key: _text(name) for key, name in value.items()}


def _parsed_by(parse: Callable[[Any], Any]) -> dict[str, Any]:
    return {"parse": parse}


_seconds = _number("a number of seconds above 0, up to a day", lambda n: 0 < n <= 86_400)
_weight = _number("a finite number, 0 or more", lambda n: n >= 0)


@dataclass(frozen=True)
class Settings:
    catalog: str | None = field(default=None, repr=False, metadata=_parsed_by(_source))
    scans: str | None = field(default=None, repr=False, metadata=_parsed_by(_source))
    month: str | None = field(default=None, metadata=_parsed_by(_month))
    taxonomy: tuple[str, ...] = field(default=(), metadata=_parsed_by(_paths))
    rules: tuple[str, ...] = field(default=(), metadata=_parsed_by(_paths))
    decisions: str | None = field(default=None, metadata=_parsed_by(_path))
    weight: float = field(default=LIVE_SCAN_WEIGHT, metadata=_parsed_by(_weight))
    condition: str | None = field(default=None, metadata=_parsed_by(_text))
    country: str | None = field(default=None, metadata=_parsed_by(_text))
    drop_implied: bool = field(default=False, metadata=_parsed_by(_switch))
    format: str = field(default="table", metadata=_parsed_by(_format))
    encoding: str = field(default="utf-8", metadata=_parsed_by(_encoding))
    scan_cap: int = field(default=SCAN_CAP, metadata=_parsed_by(_whole(0)))
    scans_timeout: float = field(default=SCANS_TIMEOUT, metadata=_parsed_by(_seconds))
    require_scans: bool = field(default=False, metadata=_parsed_by(_switch))
    statement_timeout: float = field(default=600, metadata=_parsed_by(_seconds))
    table: str = field(default="catalog.products", metadata=_parsed_by(_text))
    columns: Mapping[str, str] = field(default_factory=dict, metadata=_parsed_by(_columns))
    shelf_size: int = field(default=200_000, metadata=_parsed_by(_whole(0)))
    curator: str | None = field(default=None, metadata=_parsed_by(_text))
    demo: bool = False

    @property
    def log_path(self) -> Path:
        """The demo has a log of its own, so that trying things out never touches real decisions."""
        return Path(self.decisions or ("demo-decisions.jsonl" if self.demo else "decisions.jsonl"))

    def given(self) -> dict[str, Any]:
        """The arguments from which `resolve` makes these settings again."""
        left_out = ("catalog", "scans", "taxonomy", "rules") if self.demo else ()
        values = {name: getattr(self, name) for name in NAMES if name not in left_out}
        return {name: value for name, value in values.items() if value not in (None, (), {})}

    def environment(self) -> dict[str, str]:
        """The same as variables, which is how URLs reach a kernel without being written down."""
        variables = {}
        for name, value in self.given().items():
            if isinstance(value, Mapping):
                value = ",".join(f"{key}={column}" for key, column in value.items())
            variables[_variable(name)] = os.pathsep.join(value) if isinstance(value, tuple) else str(value)
        return variables


_PARSERS = {item.name: item.metadata["parse"] for item in fields(Settings) if item.metadata}
NAMES = tuple(_PARSERS)


def resolve(**given: Any) -> Settings:
    """Settings from arguments (None is "not given"), variables and the file; the demo's when none names a source."""
    values = {}
    for name, value in _from_file().items():
        values[name.replace("-", "_")] = _parse(name.replace("-", "_"), value, f"{name} in {FILE}")
    for name in NAMES:
        if given.get(name) is None and (value := os.environ.get(_variable(name))):
            listed = _PARSERS[name] is _paths and not is_url(value)
            values[name] = _parse(name, value.split(os.pathsep) if listed else value, _variable(name))
    for name, value in given.items():
        if value is not None or name not in NAMES:
            values[name] = _parse(name, value, name.replace("_", "-") if name in NAMES else name)
    settings = Settings(**values)
    if settings.catalog or settings.scans or settings.taxonomy or settings.rules:
        return settings
    demo = bundled.DEMO
    return replace(
        settings,
        catalog=str(demo / "products.jsonl"),
        scans=str(demo / "scans.csv"),
        taxonomy=(str(demo / "taxonomy.json"),),
        rules=(str(demo / "rules.csv"),),
        encoding="utf-8",
        columns={},
        demo=True,
    )


def with_values(settings: Settings, **given: Any) -> Settings:
    return replace(settings, **{name: _parse(name, value, name) for name, value in given.items() if value is not None})


def checked_weight(value: Any) -> float:
    return _checked(_weight, value, "weight")  # type: ignore[no-any-return]


def checked_count(name: str, value: Any, least: int = 0) -> int:
    return int(_checked(_whole(least), value, name))


def _variable(name: str) -> str:
    return f"WORKBENCH_{name.upper()}"


def _parse(name: str, value: Any, where: str) -> Any:
    if name not in _PARSERS:
        close = difflib.get_close_matches(name.lower(), NAMES, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(NAMES)}."
        raise UsageError(f"{where} is not a setting. {hint}")
    return _checked(_PARSERS[name], value, where)


def _checked(parse: Callable[[Any], Any], value: Any, where: str) -> Any:
    try:
        return parse(value)
    except (ValueError, RuntimeError) as wanted:
        got = "" if is_url(str(value)) else f", but is {value!r}"
        raise UsageError(f"{where} must be {wanted}{got}.") from None


def _from_file() -> dict[str, Any]:
    if not FILE.exists():
        return {}
    try:
        return tomllib.loads(text.document(FILE, "utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{FILE} is not valid TOML: {error}. Mend that line.") from None
