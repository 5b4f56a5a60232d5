"""Verdicts, which ingredients have, and answers, which products have. Each has its own order of caution.

A verdict on wheat flour is `avoid`, so the answer for a biscuit is `avoid`. An ingredient can lack a verdict, which is
None. A product always has an answer, which may be `unknown`.
"""

from enum import StrEnum


class Verdict(StrEnum):
    OK = "ok"
    LIMIT = "limit"
    AVOID = "avoid"

    # It prints as the plain word in a user's lists and dictionaries too.
    __repr__ = str.__repr__


class Answer(StrEnum):
    """From the least cautious. `unknown` stands above `limit`, since what we do not know may be an `avoid`."""

    OK = "ok"
    LIMIT = "limit"
    UNKNOWN = "unknown"
    AVOID = "avoid"

    __repr__ = str.__repr__


VERDICTS = tuple(Verdict)
CAUTIOUS = (Verdict.LIMIT, Verdict.AVOID)
# No verdict blocks an answer, so it is more cautious than ok, and less so than a warning.
CAUTION: dict[str | None, int] = {Verdict.OK: 0, None: 1, Verdict.LIMIT: 2, Verdict.AVOID: 3}

ANSWERS = tuple(Answer)
ANSWER_CAUTION: dict[str, int] = {answer: place for place, answer in enumerate(ANSWERS)}
