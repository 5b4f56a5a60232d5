"""Values as spreadsheets, databases and people write them. An unclear one raises CellError; none is guessed."""

import ast
import json
import re
import unicodedata
from datetime import date, datetime, timedelta
from decimal import Decimal, InvalidOperation
from typing import Any

from workbench import limits
from workbench.files import text

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")
_EXPONENT = re.compile(r"[0-9](?:[.,][0-9]+)?[eE]\+?[0-9]{1,3}")
_MISSING = frozenset({"", "nan", "null", "none"})
_SPLIT_TAGS = re.compile(r",|[;|\s]\s*(?=[a-z]{2}:)")
_ARRAY_ITEM = re.compile(r'\s*(?:"((?:[^"\\]|\\.)*)"\s*|([^,"]*))(?:,|\Z)', re.DOTALL)
_MONTH_FORMATS = ("%Y-%m", "%m-%Y", "%b-%Y", "%B-%Y", "%Y-%b", "%b-%y", "%B-%y")
_DATE_FORMATS = ("%Y-%m-%d", "%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y")
_DAY_FORMATS = ("%d-%b-%y", "%d-%B-%y", "%Y%m%d")
_FIRST_OF_MONTH_FORMATS = ("%d-%m-%Y", "%m-%d-%Y", "%d-%m-%y", "%m-%d-%y", "%d-%b-%y")


class CellError(ValueError):
    """What is wrong with one value. The reader adds the file and the line."""


def shown(value: Any) -> str:
    return repr(value)[:60]


def defused(value: str) -> str:
    """Text that no spreadsheet takes for a formula. `plain` undoes it."""
    return f"'{value}" if value.startswith(FORMULA_STARTS) or value.lstrip().startswith(FORMULA_STARTS) else value


def plain(value: str) -> str:
    return value[1:] if value[:1] == "'" and defused(value[1:]) == value else value


def decoded(value: str) -> str:
    if text.has_bad_byte(value):
        raise CellError(f"{shown(value)} holds a byte that is not valid in this encoding. {text.ENCODING_HINT}")
    return value


def barcode(value: Any) -> str:
    if isinstance(value, str) and value.isascii() and value.isdigit():
        return value
    if isinstance(value, (bool, list, dict)):
        raise CellError(f"{shown(value)} is not a barcode. Expected digits, as text.")
    if isinstance(value, float) and abs(value) >= 1e15:
        value = f"{value:.5E}"
    spelled = "" if value is None else unicodedata.normalize("NFKC", str(value)).strip()
    if _EXPONENT.fullmatch(spelled):
        raise CellError(
            f"the barcode {spelled} has lost its digits: a spreadsheet damaged the column by turning it into numbers. "
            "Start again from the original file, and import that column as text."
        )
    # Ways in which people keep a barcode text, and the tail that a float column leaves.
    match = re.fullmatch(r"""'([0-9]+)|="([0-9]+)"|([0-9]{1,15})[.,]0+""", spelled)
    return next(filter(None, match.groups())) if match else text.mended(spelled)


def number(column: str, value: Any, decimal_comma: bool = False) -> Decimal:
    """Any number, infinite and fractional too. `decimal_comma` says that the file may use one."""
    spelled = unicodedata.normalize("NFKC", str(value)).strip()
    if isinstance(value, str):
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", spelled) and ("." in spelled or decimal_comma):
            raise CellError(
                f"{spelled} is ambiguous: its mark could separate thousands or decimals. "
                "Save the column as whole numbers without separators."
            )
        if grouped := re.fullmatch(r"[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", spelled):
            spelled = spelled.replace(grouped[1], "")
    try:
        return Decimal(spelled.replace(",", "."))
    except InvalidOperation:
        raise CellError(f"{column} is {shown(value)}, not a number. Write a whole number, such as 12.") from None


def is_count(value: Decimal) -> bool:
    return value.is_finite() and 0 <= value <= limits.COUNT and value == value.to_integral_value()


def seed(value: Any, decimal_comma: bool = False) -> int:
    if type(value) is int and 0 <= value <= limits.COUNT:
        return value
    if str(value).strip().lower() in _MISSING:
        return 0
    count = number("unique_scans_n", value, decimal_comma)
    if not is_count(count):
        raise CellError(not_a_seed(value))
    return int(count)


def not_a_seed(value: Any) -> str:
    return f"unique_scans_n is {shown(value)}. Expected a whole number from 0 to {limits.COUNT:,}."


def month(value: str) -> str:
    """A month, or the date that a spreadsheet made of it."""
    spelled = re.sub(r"^(\d{4})(\d{2})$", r"\1-\2", _hyphenated(value))
    if serial := _serial(spelled):
        readings = [serial] * (serial.day == 1)
    else:
        # 01/08/2026 could be 8 January, but a month that became a date is always a 1st.
        firsts = [day for day in _dates(spelled, _FIRST_OF_MONTH_FORMATS) if day.day == 1]
        readings = _dates(spelled, _MONTH_FORMATS + _DATE_FORMATS) or firsts
    found = {f"{day:%Y-%m}" for day in readings if 1990 <= day.year < 2200}
    if len(found) != 1:
        raise CellError(f"{shown(value)} is not clearly a month. Write months as YYYY-MM, in a text column.")
    return found.pop()


def days(value: str) -> dict[str, date]:
    """What a date means if days come first, and if months do. One of the two may be impossible."""
    spelled = _hyphenated(value)
    if not (sure := _serial(spelled) or next(iter(_dates(spelled, (*_DATE_FORMATS, *_DAY_FORMATS))), None)):
        orders = {"day first": ("%d-%m-%Y", "%d-%m-%y"), "month first": ("%m-%d-%Y", "%m-%d-%y")}
        # Nobody who writes dots puts the month first.
        usable = [order for order in orders if order == "day first" or "." not in value]
        if found := {order: day for order in usable for day in _dates(spelled, orders[order])}:
            return found
        raise CellError(f"{shown(value)} is not a date. Write it as YYYY-MM-DD.")
    return {"day first": sure, "month first": sure}


def _hyphenated(value: str) -> str:
    spelled = re.sub(
        r"[T ](?:0?0:00|12:00(?=[:0]* ?AM))(?::00(?:\.0+)?)?(?: ?AM|Z|\+00(?::?00)?)?$", "", value.strip().lstrip("'")
    )
    spelled = re.sub(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |(?<=\d)(?:st|nd|rd|th)\b", "", spelled)
    return re.sub("(?i)sept\\b", "Sep", re.sub(r"[\s/.,–-]+", "-", spelled))


def _serial(spelled: str) -> date | None:
    """A spreadsheet keeps a date as a number of days."""
    return date(1899, 12, 30) + timedelta(int(spelled)) if re.fullmatch(r"[0-9]{5}", spelled) else None


def _dates(spelled: str, formats: tuple[str, ...]) -> list[date]:
    found = []
    for pattern in formats:
        try:
            found.append(datetime.strptime(spelled, pattern).date())
        except ValueError:
            continue
    return found


def tags(value: Any) -> list[str]:
    """A list, a PostgreSQL array, a list written out as JSON or Python, or tags joined by commas."""
    items = _listed(value.strip()) if isinstance(value, str) else [] if value is None else value
    if not isinstance(items, list):
        raise CellError(f"{shown(value)} is not a list of tags.")
    if len(items) > limits.TAGS_PER_PRODUCT:
        raise CellError(too_many_tags())
    found = [item for item in items if item is not None and item != ""]
    try:
        joined = "".join(found)
    except TypeError:
        raise CellError(f"{shown(value)} is not a list of tags: each must be text.") from None
    if text.has_bad_byte(joined) or len(joined) > limits.TAG_LENGTH:
        for tag in found:
            if len(decoded(tag)) > limits.TAG_LENGTH:
                raise CellError(too_long(tag))
    return found


def too_many_tags() -> str:
    return f"a product has more than the limit of {limits.TAGS_PER_PRODUCT:,} tags. Check the tags column."


def too_long(tag: str) -> str:
    return (
        f"the tag {tag[:40]!r}... is longer than the limit of {limits.TAG_LENGTH:,} characters. Check the tags column."
    )


def _listed(value: str) -> Any:
    if value.lower() in _MISSING:
        return []
    if value[0] == "{" and value[-1] == "}":
        return _array(value[1:-1])
    if value[0] == "[" and value[-1] == "]":
        value = value[1:-1].strip()
        if value[:1] in ("'", '"') or value.startswith(("null", "None")):
            return _literal(f"[{value}]")
    return [item.strip() for item in _SPLIT_TAGS.split(value)]


def _array(inside: str) -> list[str | None]:
    items: list[str | None] = []
    at = 0
    while at < len(inside):
        match = _ARRAY_ITEM.match(inside, at)
        if not match or inside[at] == "{":
            raise CellError(f"{shown('{' + inside)} is not a plain PostgreSQL array of tags.")
        if match[1] is not None:
            items.append(re.sub(r"\\(.)", r"\1", match[1], flags=re.DOTALL))
        else:
            items.append(None if match[2].strip().upper() == "NULL" else match[2].strip())
        at = match.end()
    return items


def _literal(value: str) -> Any:
    try:
        # NumPy prints a list without commas, which Python would read as one long tag.
        return ast.literal_eval(re.sub(r"'\s+'", "', '", value)) if value[1] in "'N" else json.loads(value)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise CellError(f"{shown(value)} is not a list of tags. Join the tags with commas.") from None
