"""A record as flat fields: a line of the log, or a public `Decision`."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import MISSING, fields
from datetime import UTC, datetime
from typing import Any

from workbench import limits
from workbench.errors import UsageError
from workbench.files import text
from workbench.knowledge.rules import VERDICTS
from workbench.log.kinds import KINDS, Record

FORMAT = 2
_LISTS = frozenset({"tags", "parents", "excepted", "saw", "over", "proposed_to"})
_SCALARS: Mapping[str, type[int]] = {"step": int, "size": int, "local": bool}
# Each kind's fields, and whether it needs them.
_FIELDS = {action: {item.name: item.default is MISSING for item in fields(kind)} for action, kind in KINDS.items()}
_HEAD = ("id", "at", "curator")
_TAIL = [item.name for item in fields(Record) if item.name not in ("act", *_HEAD)]


class NewerFormat(Exception):
    """A line that a later workbench wrote."""


def new_id() -> str:
    return secrets.token_hex(6)


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def flat(record: Record) -> dict[str, Any]:
    head, tail = ({name: getattr(record, name) for name in names} for names in (_HEAD, _TAIL))
    act = record.act
    return head | {"action": act.action} | {name: getattr(act, name) for name in _FIELDS[act.action]} | tail


def typed(values: Mapping[str, Any]) -> Record:
    """Raises UsageError, with what is wrong."""
    action = values["action"]
    if action not in KINDS:
        raise UsageError(f"{action!r} is not a decision. Expected one of {', '.join(KINDS)}.")
    act = KINDS[action](**{name: _checked(name, values, needed) for name, needed in _FIELDS[action].items()})
    return Record(act, **{name: _checked(name, values) for name in (*_HEAD, *_TAIL) if name in values})


def _checked(name: str, values: Mapping[str, Any], needed: bool = False) -> Any:
    if kind := _SCALARS.get(name):
        if type(number := values.get(name, kind())) is not kind or number < 0:
            raise UsageError(f"A decision's {name} cannot be {number!r}.")
        return number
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
        record = typed(values | {"id": values["id"], "at": stamp(at if at.tzinfo else at.replace(tzinfo=UTC))})
        if (values["format"] > 1) != (record.step > 0) or not (record.over == () or _is_pair(record.over)):
            raise ValueError(line)
        return record
    except (AttributeError, LookupError, TypeError, RecursionError, OverflowError) as error:
        raise ValueError(error) from None


def _is_pair(verdicts: tuple[str, ...]) -> bool:
    return len(verdicts) == 2 and set(verdicts) <= {"", *VERDICTS}
