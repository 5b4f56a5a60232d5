"""Values as spreadsheets, databases and people write them. An unclear one raises CellError; none is guessed."""

import ast
import json
import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal, InvalidOperation
from typing import Any

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files import text

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")
_EXPONENT = re.compile(r"(?P<mantissa>[0-9](?:[.,][0-9]+)?)[eE]\+?(?P<exponent>[0-9]{1,3})")
_KEPT_AS_TEXT = re.compile('\'[0-9]+|="[0-9]+"')
# 10,000,001 in any country's marks, perhaps with .00. India groups by two, but for the last three digits.
_GROUPED = re.compile(r"(?P<whole>[0-9]{1,3}(?P<mark>[,. '’])(?:[0-9]{2,3}(?P=mark))*[0-9]{3})(?:(?!(?P=mark))[.,]0+)?")
_WITH_DECIMALS = re.compile(r"(?P<whole>[0-9]+)[.,]0+")
# 4 006381 333931 or 0-36000-29145-2. Eight digits take no hyphens, since they could be a date.
_AS_PRINTED = re.compile(r"[0-9]+(?: [0-9]+)+|(?=.{13})[0-9]+(?:-[0-9]+)+")
_PRINTED_LENGTHS = (8, 12, 13, 14)
# A spreadsheet keeps so many digits of a number, and makes up the rest.
_SPREADSHEET_DIGITS = 15
_MISSING = frozenset({"", "nan", "null", "none"})
_SPLIT_TAGS = re.compile(r",|[;|\s]\s*(?=[a-z]{2}:)")
_ARRAY_ITEM = re.compile(r'\s*(?:"((?:[^"\\]|\\.)*)"\s*|([^,"]*))(?:,|\Z)', re.DOTALL)
_QUOTED_ITEM = re.compile(r"""("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')\s*,?""")
_MONTH_FORMATS = ("%Y-%m", "%m-%Y", "%b-%Y", "%B-%Y", "%Y-%b", "%b-%y", "%B-%y")
_DATE_FORMATS = ("%Y-%m-%d", "%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y")
_DAY_FORMATS = ("%d-%b-%y", "%d-%B-%y", "%Y%m%d")
_DAY_FIRST, _MONTH_FIRST = ("%d-%m-%Y", "%d-%m-%y"), ("%m-%d-%Y", "%m-%d-%y")
_YEARS = range(1990, 2200)
# A spreadsheet keeps a date as a number of days since this one.
_DAY_ZERO = date(1899, 12, 30)
_MIDNIGHT = re.compile(r"[T ](?:0?0:00|12:00(?=[:0]* ?AM))(?::00(?:\.0+)?)?(?: ?AM|Z|\+00(?::?00)?)?$")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_OTHER_SPELLINGS = {"sept": "sep"}


class CellError(WorkbenchError, ValueError):
    """What is wrong with one value. The reader adds the file and the line."""


def shown(value: Any) -> str:
    return repr(value)[:60]


def defused(value: str) -> str:
    """Text that no spreadsheet takes for a formula. `plain` undoes it."""
    if value.startswith(FORMULA_STARTS) or value.lstrip().startswith(FORMULA_STARTS):
        return f"'{value}"
    return value


def plain(value: str) -> str:
    unmarked = value.removeprefix("'")
    return unmarked if defused(unmarked) == value else value


def prose(value: Any) -> str:
    """A name or a text, from a JSON value."""
    return text.mended(str(value))


def barcode(value: Any) -> str:
    """Its digits, however a spreadsheet or a person dressed them. Any other text is left as it is."""
    if value is None:
        return ""
    if isinstance(value, str) and value.isascii() and value.isdigit():
        return value
    if isinstance(value, (bool, list, dict)):
        raise CellError(f"{shown(value)} is not a barcode. Expected digits, as text.")
    spelled = unicodedata.normalize("NFKC", str(value)).strip()
    if scientific := _EXPONENT.fullmatch(spelled):
        digits = _digits(scientific["mantissa"])
        # 1.0000001E+07 spells out all eight of its digits.
        if len(digits) != int(scientific["exponent"]) + 1 or len(digits) > _SPREADSHEET_DIGITS:
            raise _lost_digits(spelled)
        return digits
    if kept_as_text := _KEPT_AS_TEXT.fullmatch(spelled):
        return _digits(kept_as_text[0])
    if as_number := _GROUPED.fullmatch(spelled) or _WITH_DECIMALS.fullmatch(spelled):
        digits = _digits(as_number["whole"])
        if len(digits) > _SPREADSHEET_DIGITS:
            raise _lost_digits(spelled)
        return digits
    if _AS_PRINTED.fullmatch(spelled) and len(_digits(spelled)) in _PRINTED_LENGTHS:
        return _digits(spelled)
    return text.mended(spelled)


def _digits(spelled: str) -> str:
    return re.sub("[^0-9]", "", spelled)


def _lost_digits(spelled: str) -> CellError:
    return CellError(
        f"the barcode {spelled} has lost its digits: a spreadsheet damaged the column by turning it into numbers. "
        "Start again from the original file, and import that column as text."
    )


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
    readings = _dates(spelled, _MONTH_FORMATS + _DATE_FORMATS)
    if not readings:
        # 01/08/2026 could be 8 January, but a month that became a date is always a 1st.
        unclear = _serial(spelled) + _dates(spelled, (*_DAY_FIRST, *_MONTH_FIRST, "%d-%b-%y"))
        readings = [day for day in unclear if day.day == 1]
    found = {f"{day:%Y-%m}" for day in readings if day.year in _YEARS}
    if len(found) != 1:
        raise CellError(f"{shown(value)} is not clearly a month. Write months as YYYY-MM, in a text column.")
    return found.pop()


def days(value: str) -> dict[str, date]:
    """What a date means if days come first, and if months do. One of the two may be impossible."""
    spelled = _hyphenated(value)
    if sure := _serial(spelled) or _dates(spelled, _DATE_FORMATS + _DAY_FORMATS):
        return {"day first": sure[0], "month first": sure[0]}
    orders = {"day first": _DAY_FIRST}
    # Nobody who writes dots puts the month first.
    if "." not in value:
        orders["month first"] = _MONTH_FIRST
    found = {order: day for order, formats in orders.items() for day in _dates(spelled, formats)}
    if not found:
        raise CellError(f"{shown(value)} is not a date. Write it as YYYY-MM-DD.")
    return found


def _hyphenated(value: str) -> str:
    """Its parts, without a time of midnight, a weekday or the ending of an ordinal."""
    parts = re.split(r"[\s/.,–-]+", _MIDNIGHT.sub("", value.strip().lstrip("'")).lower())
    if parts[0].startswith(_WEEKDAYS):
        parts = parts[1:]
    return "-".join(map(_plain_part, parts))


def _plain_part(part: str) -> str:
    for ending in _ORDINAL_ENDINGS:
        if part.removesuffix(ending).isdigit() and part.endswith(ending):
            return part.removesuffix(ending)
    return _OTHER_SPELLINGS.get(part, part)


def _serial(spelled: str) -> list[date]:
    if re.fullmatch(r"[0-9]{5}", spelled):
        return [_DAY_ZERO + timedelta(int(spelled))]
    return []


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
    if value is None:
        return []
    items = _listed(value.strip()) if isinstance(value, str) else value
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
            if text.has_bad_byte(tag):
                raise CellError(text.of_encoding(f"{shown(tag)} holds a byte that is not valid in this encoding."))
            if len(tag) > limits.TAG_LENGTH:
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
        quoted, bare = match.groups()
        if quoted is not None:
            items.append(re.sub(r"\\(.)", r"\1", quoted, flags=re.DOTALL))
        elif bare.strip().upper() == "NULL":
            items.append(None)
        else:
            items.append(bare.strip())
        at = match.end()
    return items


def _literal(value: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(value)
    try:
        # NumPy prints a list without commas, which Python would read as one long tag.
        return ast.literal_eval(_QUOTED_ITEM.sub(r"\1,", value))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise CellError(f"{shown(value)} is not a list of tags. Join the tags with commas.") from None
