"""One line of what `audit` or `check` found."""

from dataclasses import dataclass
from typing import Literal

Result = Literal["pass", "warn", "fail", "unknown"]


@dataclass(frozen=True)
class Check:
    name: str
    result: Result
    detail: str
