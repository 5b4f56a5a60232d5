"""The workbench's messages end with a remedy, which is often a flag or a command. A curator can use neither."""

import re
from typing import Any

_ELSEWHERE = "Whoever runs the desk can look into it."
# A flag that follows a quotation mark is a user's own text, such as a cell of a sheet.
_COMMAND = r"(?:(?<!\S)--[a-z]{2}[a-z-]*|`workbench [^`]*`)"
_CLAUSE = re.compile(rf"(?:; |, or |, which )(?:(?!; |, or )[^.()\n])*?{_COMMAND}[^.;()\n]*")
_SENTENCE_END = re.compile(r"(?<=\.) ")
_FIELDS = ("error", "message", "warnings", "banners")


def for_a_curator(answer: dict[str, Any]) -> dict[str, Any]:
    changed = dict(answer)
    for field in answer.keys() & _FIELDS:
        if isinstance(answer[field], str):
            changed[field] = without_commands(answer[field])
        else:
            changed[field] = [without_commands(text) for text in answer[field]]
    return changed


def without_commands(message: str) -> str:
    """The cause stays, and so does any remedy that needs no terminal."""
    return "\n".join(_line(line) for line in _CLAUSE.sub("", message).split("\n"))


def _line(line: str) -> str:
    first, *later = _SENTENCE_END.split(line)
    kept = [sentence for sentence in later if not re.search(_COMMAND, sentence)]
    if len(kept) < len(later):
        kept.append(_ELSEWHERE)
    return " ".join([first, *kept])
