"""A record as flat fields: a line of the log, or a public `Decision`."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import MISSING, fields
from datetime import UTC, datetime
from typing import Any

from workbench import limits
from workbench.errors import UsageError
from workbench.files import json_values, text
from workbench.knowledge.caution import VERDICTS
from workbench.knowledge.rules import condition_name
from workbench.knowledge.when import when_tag
from workbench.log import kinds
from workbench.log.kinds import KINDS, Record

# Every new line has this format, so that an older workbench stops at it, and does not pass over a field in silence.
NEWEST_FORMAT = 4
_LISTS_OF_ACTS = ("tags", "parents", "parts", "added", "removed", "excepted", "seen", "spellings", "picks")
_LISTS = frozenset({*_LISTS_OF_ACTS, "saw", "over", "proposed_to"})
_NUMBERS = frozenset({"step", "size"})
_SWITCHES = frozenset({"local", "traces", "incomplete"})
# Where a bad byte changes no result.
_FREE_TEXT = ("curator", "source", "note", "reason", "portion")
# Each kind's fields, and whether it needs them.
_FIELDS = {action: {item.name: item.default is MISSING for item in fields(kind)} for action, kind in KINDS.items()}
_HEAD = ("id", "at", "curator")
_TAIL = tuple(item.name for item in fields(Record) if item.name not in ("act", *_HEAD))


class NewerFormat(Exception):
    """A line that a later workbench wrote."""


def new_id() -> str:
    return secrets.token_hex(6)


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def flat(record: Record) -> dict[str, Any]:
    values = {name: getattr(record, name) for name in _HEAD}
    values["action"] = record.act.action
    values |= {name: getattr(record.act, name) for name in _FIELDS[record.act.action]}
    values |= {name: getattr(record, name) for name in _TAIL}
    return values


def typed(values: Mapping[str, Any]) -> Record:
    """Raises UsageError, with what is wrong."""
    action = values["action"]
    if action not in KINDS:
        raise UsageError(f"{action!r} is not a decision. Expected one of {', '.join(KINDS)}.")
    own = {}
    for name, needed in _FIELDS[action].items():
        own[name] = _checked(name, values)
        if needed and _is_blank(own[name]):
            raise UsageError(f"The decision '{action}' needs its {name}.")
    common = {name: _checked(name, values) for name in (*_HEAD, *_TAIL) if name in values}
    return Record(KINDS[action](**own), **common)


def to_line(record: Record) -> str:
    given = {name: value for name, value in flat(record).items() if value}
    return json.dumps({"format": NEWEST_FORMAT} | given, ensure_ascii=False)


def from_line(line: bytes) -> Record:
    """Raises ValueError for a damaged line."""
    try:
        values: dict[str, Any] = json_values.of_line(line, is_prose=lambda keys: keys[0] in _FREE_TEXT)
        if values["format"] > NEWEST_FORMAT:
            raise NewerFormat(values["format"])
        saved_at = datetime.fromisoformat(values["at"])
        if saved_at.tzinfo is None:
            saved_at = saved_at.replace(tzinfo=UTC)
        record = typed(values | {"id": values["id"], "at": stamp(saved_at)})
        _check_whole(record, values["format"])
        return record
    except (AttributeError, LookupError, TypeError, RecursionError, OverflowError) as error:
        raise ValueError(error) from None


def _check_whole(record: Record, version: int) -> None:
    """What saving fills in must be there."""
    act = record.act
    if record.is_format_1 != (version <= 1):
        raise ValueError("step")
    if record.over and (len(record.over) != 2 or not set(record.over) <= {"", *VERDICTS}):
        raise ValueError("over")
    if isinstance(act, kinds.OnProduct) and not act.fingerprint:
        raise ValueError("fingerprint")
    if isinstance(act, kinds.ProductAnswer) and not act.was:
        raise ValueError("was")
    if isinstance(act, kinds.ProductAnswer) and act.concerns is None and version >= 4:
        raise ValueError("seen")
    if isinstance(act, kinds.SettingAside) and not act.verdict:
        raise ValueError("verdict")


def _checked(name: str, values: Mapping[str, Any]) -> Any:
    if name in _NUMBERS:
        number = values.get(name, 0)
        if type(number) is not int or number < 0:
            raise UsageError(f"A decision's {name} cannot be {number!r}.")
        return number
    if name in _SWITCHES:
        switch = values.get(name, False)
        if not isinstance(switch, bool):
            raise UsageError(f"A decision's {name} cannot be {switch!r}.")
        return switch
    if name in _LISTS:
        items = values.get(name, ())
        if not isinstance(items, (tuple, list)):
            raise UsageError(f"A decision's {name} must be a list of text.")
        return tuple(checked_text(name, item) for item in items)
    value = checked_text(name, values.get(name, ""))
    if name == "condition":
        # However it was typed, or "Coeliac" would be a second condition, with none of the first one's rules.
        return condition_name(value)
    if name == "when":
        return when_tag(value)
    return value


def checked_text(name: str, value: object) -> str:
    if not isinstance(value, str) or len(value) > limits.TAG_LENGTH:
        raise UsageError(f"A decision's {name} must be text of at most {limits.TAG_LENGTH:,} characters.")
    return text.typed(value, f"A decision's {name}")


def _is_blank(value: str | tuple[str, ...]) -> bool:
    if isinstance(value, tuple):
        return not value or "" in value
    return not value
