"""A record as flat fields: a line of the log, or a public `Decision`."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import MISSING, fields
from datetime import UTC, datetime
from typing import Any

from workbench import limits
from workbench.curation.acts import KINDS, Record
from workbench.errors import UsageError
from workbench.files import text

FORMAT = 1
_LISTS = frozenset({"tags", "parents"})
# Each kind's fields, and whether it needs them.
_FIELDS = {action: {item.name: item.default is MISSING for item in fields(kind)} for action, kind in KINDS.items()}


class NewerFormat(Exception):
    """A line that a later workbench wrote."""


def new_id() -> str:
    return secrets.token_hex(6)


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def flat(record: Record) -> dict[str, Any]:
    act = record.act
    own = {name: getattr(act, name) for name in _FIELDS[act.action]}
    head = {"id": record.id, "at": record.at, "curator": record.curator, "action": act.action}
    return head | own | {"source": record.source, "note": record.note}


def typed(values: Mapping[str, Any]) -> Record:
    """Raises UsageError, with what is wrong."""
    action = values["action"]
    if action not in KINDS:
        raise UsageError(f"{action!r} is not a decision. Expected one of {', '.join(KINDS)}.")
    own = {name: _checked(name, values, needed) for name, needed in _FIELDS[action].items()}
    key, at, curator, source, note = (_checked(name, values) for name in ("id", "at", "curator", "source", "note"))
    return Record(key, at, curator, KINDS[action](**own), source, note)


def _checked(name: str, values: Mapping[str, Any], needed: bool = False) -> Any:
    listed = name in _LISTS
    value = values.get(name, () if listed else "")
    texts = value if listed and isinstance(value, (tuple, list)) else (None if listed else value,)
    for each in texts:
        if not isinstance(each, str) or len(each) > limits.TAG_LENGTH:
            raise UsageError(f"A decision's {name} must be text of at most {limits.TAG_LENGTH:,} characters.")
        if text.has_bad_byte(each):
            raise UsageError(f"A decision's {name} holds a byte that is not valid text. Type it again.")
    if needed and not (texts and all(texts)):
        raise UsageError(f"The decision '{values['action']}' needs its {name}.")
    return tuple(value) if listed else value


def to_line(record: Record) -> str:
    given = {key: value for key, value in flat(record).items() if value}
    return json.dumps({"format": FORMAT} | given, ensure_ascii=False)


def from_line(line: str) -> Record:
    """Raises ValueError for a damaged line."""
    try:
        values: dict[str, Any] = json.loads(line)
        if values["format"] > FORMAT:
            raise NewerFormat(values["format"])
        if not line.isascii():
            values |= {name: text.mended(values[name]) for name in values.keys() & {"curator", "source", "note"}}
        at = datetime.fromisoformat(values["at"])
        return typed(values | {"id": values["id"], "at": stamp(at if at.tzinfo else at.replace(tzinfo=UTC))})
    except (AttributeError, LookupError, TypeError, RecursionError, OverflowError) as error:
        raise ValueError(error) from None
