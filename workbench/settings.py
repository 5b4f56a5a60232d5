"""Every setting, its default and its check. An argument beats a WORKBENCH_* variable, which beats workbench.toml."""

import difflib
import getpass
import math
import os
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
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
# Below this, a float holds every whole number.
_EXACT = 2**53
_SWITCH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
CATALOG_COLUMNS = (
    "barcode",
    "ingredients_tags",
    "unique_scans_n",
    "status",
    "product_name",
    "brands",
    "ingredients_text",
    "countries_tags",
    "ingredients_original_tags",
    "allergens_tags",
    "traces_tags",
    "labels_tags",
    "categories_tags",
)


def is_url(source: str) -> bool:
    """Whether a source names a server. Such text may hold a password, so it is never shown or saved."""
    return (
        re.search(r"://|^\s*(?:postgres(?:ql)?|rediss?):|(?:^|\s)(?:host|dbname|service|password)\s*=", source)
        is not None
    )


def has_password(url: str) -> bool:
    return re.search(r"://[^/@]*:.+@|password\s*=", url) is not None


def holds_a_log(folder: Path) -> bool:
    return folder.is_dir() and any(folder.rglob("*.jsonl*"))


def _text(value: Any) -> str:
    if not isinstance(value, (str, os.PathLike)) or not str(value).strip():
        raise ValueError("text that is not empty")
    return str(value).strip()


def _path(value: Any) -> str:
    if is_url(_text(value)):
        raise ValueError("a file, not a URL")
    return str(Path(value).expanduser())


def _file_or_folder(value: Any) -> str:
    """A closing slash stays, since it names a folder that need not exist yet."""
    if _text(value).endswith(("/", os.sep)):
        return _path(value).rstrip(os.sep) + os.sep
    return _path(value)


def _source(value: Any) -> str:
    if is_url(_text(value)):
        return _text(value)
    return _path(value)


def _paths(value: Any) -> tuple[str, ...]:
    if not isinstance(value, (list, tuple)):
        value = [value]
    return tuple(map(_path, value))


def _names(value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        value = re.split(f"[,{os.pathsep}]", value)
    if not isinstance(value, (list, tuple)):
        raise ValueError("a list of names")
    return tuple(map(_text, value))


def _number(wanted: str, fits: Callable[[float], bool]) -> Callable[[Any], float]:
    def parse(value: Any) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            raise ValueError(wanted) from None
        if isinstance(value, bool) or not math.isfinite(number) or not fits(number):
            raise ValueError(wanted)
        if number.is_integer() and abs(number) < _EXACT:
            return int(number)
        return number

    return parse


def _whole(least: int) -> Callable[[Any], float]:
    return _number(f"a whole number, {least} or more", lambda n: n.is_integer() and least <= n < _EXACT)


def _switch(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in _SWITCH:
        raise ValueError("true or false")
    return _SWITCH[word]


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


def _one_of(*words: str) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        if (word := str(value).strip().lower()) not in words:
            raise ValueError(f"{', '.join(words[:-1])} or {words[-1]}")
        return word

    return parse


def _columns(value: Any) -> dict[str, str]:
    if isinstance(value, str):
        value = value.split(",")
    if isinstance(value, (list, tuple)):
        pairs = (str(pair).partition("=") for pair in value)
        value = {ours.strip(): yours for ours, _, yours in pairs}
    if not isinstance(value, Mapping) or not all(key in CATALOG_COLUMNS and name for key, name in value.items()):
        raise ValueError(f"pairs such as barcode=ean, for any of {', '.join(CATALOG_COLUMNS)}")
    return {key: _text(name) for key, name in value.items()}


_seconds = _number("a number of seconds above 0, up to a day", lambda n: 0 < n <= 86_400)
_weight = _number("a finite number, 0 or more", lambda n: n >= 0)


@dataclass(frozen=True)
class Declared:
    """All that there is to say of a setting. Its flag, variable, key, parameter and help are made from this."""

    parse: Callable[[Any], Any]
    # What stands for its value in the help. A switch has nothing.
    value: str | None
    about: str
    repeatable: bool = False
    flag: str = ""
    # Its name in a notebook; None where that would be too common a name for a reader's own variable.
    parameter: str | None = ""


def _setting(default: Any, *declared: Any, **more: Any) -> Any:
    return field(default_factory=lambda: default, metadata={"declared": Declared(*declared, **more)})


@dataclass(frozen=True, repr=False)
class Settings:
    weight: float = _setting(
        LIVE_SCAN_WEIGHT, _weight, "N", "What one live lookup is worth in seed.", parameter="LIVE_SCAN_WEIGHT"
    )
    catalog: str | None = _setting(None, _source, "FILE|URL", "The products: a file, or postgresql://...")
    scans: str | None = _setting(None, _source, "FILE|URL", "The lookups: a table, or redis://...")
    month: str | None = _setting(None, _month, "YYYY-MM", "The later of the two months.")
    taxonomy: tuple[str, ...] = _setting((), _paths, "FILE|FOLDER", "The ingredients that can be named.", True)
    rules: tuple[str, ...] = _setting((), _paths, "FILE|FOLDER", "The verdicts.", True)
    decisions: str | None = _setting(
        None, _file_or_folder, "FILE|FOLDER", "The decision log; decisions/ or decisions.jsonl by default."
    )
    condition: str | None = _setting(None, _text, "NAME", "Score for this condition, not for any.")
    country: str | None = _setting(None, _text, "TAG", "Keep one market, such as en:france.")
    drop_implied: bool | None = _setting(
        None, _switch, None, "Always drop stored ancestors, or count every stored tag. By default, the catalog decides."
    )
    read_labels: bool = _setting(True, _switch, None, "Check each answer against the product's label.")
    read_words: bool = _setting(True, _switch, None, "Count a word that is made of known words as those.")
    encoding: str = _setting("utf-8", _encoding, "NAME", "Of text files.")
    curator: str | None = _setting(None, _text, "NAME", "Who decides; your login name by default.")
    reviewers: tuple[str, ...] = _setting(
        (), _names, "NAME", "Who may approve. With any, an easing waits as a proposal.", True, "reviewer"
    )
    review: str = _setting(
        "easing", _one_of("easing", "all"), "easing|all", "Which decisions wait for a reviewer.", parameter=None
    )
    avoid_settles: bool = _setting(True, _switch, None, "A product whose answer is avoid has no gaps that matter.")
    scan_cap: int = _setting(SCAN_CAP, _whole(0), "N", "Keep the N most looked-up barcodes.")
    shelf_size: int = _setting(200_000, _whole(0), "N", "Products on the shelf beyond the looked-up ones.")
    scans_timeout: float = _setting(SCANS_TIMEOUT, _seconds, "SECONDS", "How long to wait for Redis.")
    require_scans: bool = _setting(False, _switch, None, "Fail, rather than rank by seed alone.")
    statement_timeout: float = _setting(600, _seconds, "SECONDS", "How long one PostgreSQL query may take.")
    cache: bool = _setting(
        True, _switch, None, "Keep what is derived from a catalog file or a taxonomy.", parameter=None
    )
    table: str = _setting("catalog.products", _text, "NAME", "The PostgreSQL table.", parameter=None)
    columns: Mapping[str, str] = _setting(
        {}, _columns, "OURS=YOURS", "A catalog column's own name, as in barcode=ean.", True, "column", None
    )
    format: str = _setting("table", _one_of("table", "csv", "json"), "table|csv|json", "How to print.", parameter=None)
    demo: bool = False

    @property
    def log_path(self) -> Path:
        if self.decisions:
            return Path(self.decisions)
        if self.demo:
            # A log of its own, so that trying things out never touches real decisions.
            return Path("demo-decisions.jsonl")
        if holds_a_log(Path("decisions")):
            return Path("decisions")
        return Path("decisions.jsonl")

    @property
    def who(self) -> str:
        try:
            return self.curator or getpass.getuser()
        except (KeyError, OSError):
            raise UsageError(
                "A decision needs the name of whoever makes it.", command="Say who decides with --curator."
            ) from None

    def with_taxonomy(self) -> "Settings":
        if not self.taxonomy:
            raise UsageError("This needs a taxonomy.", command="Add --taxonomy.")
        return self

    def given(self) -> dict[str, Any]:
        """The arguments from which another process can make these settings again."""
        values = {name: getattr(self, name) for name in DECLARED}
        if self.demo:
            # Naming no source is what asks for the demo.
            values |= dict.fromkeys(("catalog", "scans", "taxonomy", "rules"))
        return {name: value for name, value in values.items() if value not in (None, (), {})}

    def environment(self) -> dict[str, str]:
        """The same as variables, which is how URLs reach a kernel without being written down."""
        variables = {}
        for name, value in self.given().items():
            if isinstance(value, Mapping):
                value = ",".join(f"{key}={column}" for key, column in value.items())
            elif isinstance(value, tuple):
                value = os.pathsep.join(value)
            variables[_variable(name)] = str(value)
        return variables


def _declarations() -> Iterator[tuple[str, Declared]]:
    """Each setting, with its flag and its parameter named after it unless it has its own."""
    for item in fields(Settings):
        if declared := item.metadata.get("declared"):
            if not declared.flag:
                declared = replace(declared, flag=item.name.replace("_", "-"))
            if declared.parameter == "":
                declared = replace(declared, parameter=item.name)
            yield item.name, declared


DECLARED: dict[str, Declared] = dict(_declarations())


def resolve(**given: Any) -> Settings:
    """Settings from arguments (None is "not given"), variables and the file; the demo's when none names a source.

    A caller that has resolved them already passes them on as `settings=`, so that nothing is looked up twice.
    """
    if isinstance(given.get("settings"), Settings):
        return with_values(given.pop("settings"), **given)
    values = {}
    for name, value in _from_file().items():
        values[name.replace("-", "_")] = _parse(name.replace("-", "_"), value, f"{name} in {FILE}")
    for name in DECLARED:
        if given.get(name) is None and (value := os.environ.get(_variable(name))):
            if DECLARED[name].parse is _paths and not is_url(value):
                values[name] = _parse(name, value.split(os.pathsep), _variable(name))
            else:
                values[name] = _parse(name, value, _variable(name))
    for name, value in given.items():
        if name not in DECLARED:
            raise _no_setting(name, name)
        if value is not None:
            values[name] = _parse(name, value, name.replace("_", "-"))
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
    if name not in DECLARED:
        raise _no_setting(name, where)
    return _checked(DECLARED[name].parse, value, where)


def _no_setting(name: str, where: str) -> UsageError:
    if close := difflib.get_close_matches(name.lower(), DECLARED, n=1):
        return UsageError(f"{where} is not a setting. Did you mean {close[0]}?")
    return UsageError(f"{where} is not a setting. The settings are {', '.join(DECLARED)}.")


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
