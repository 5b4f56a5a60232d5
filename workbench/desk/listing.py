"""A list's rows, of which only a page is ever made. `Row` is in static/types.d.ts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.desk.searching import matches

PAGE = 25
Row = dict[str, Any]


@dataclass(frozen=True)
class Listing:
    total: int
    # The rows from one place up to another.
    rows: Callable[[int, int], list[Row]]
    about: str = ""
    # Which of some keys, tags or barcodes it lists.
    among: Callable[[Sequence[str]], set[str]] = lambda _: set()

    @classmethod
    def of(cls, rows: Sequence[Row], search: str, about: str = "") -> "Listing":
        kept = list(rows)
        if search.strip():
            kept = [row for row in rows if matches(search, *_texts(row))]
        tags = {row[column] for row in kept for column in ("key", "tag")}
        return cls(len(kept), lambda start, stop: kept[start:stop], about, tags.intersection)

    def followed_by(self, more: Sequence[Row]) -> "Listing":
        def rows(start: int, stop: int) -> list[Row]:
            own = self.rows(start, min(stop, self.total)) if start < self.total else []
            return [*own, *more[max(start - self.total, 0) : max(stop - self.total, 0)]]

        return Listing(self.total + len(more), rows, self.about, self.among)

    def page(self, wanted: int) -> dict[str, Any]:
        pages = max(math.ceil(self.total / PAGE), 1)
        page = min(wanted, pages - 1)
        rows = self.rows(page * PAGE, (page + 1) * PAGE)
        return {"rows": rows, "total": self.total, "page": page, "pages": pages, "about": self.about}


def row(kind: str, tag: str, name: str, condition: str | None = None, **more: Any) -> Row:
    """One tag can have a row for each condition."""
    if condition:
        return {"key": f"{tag} {condition}", "kind": kind, "tag": tag, "name": name, "condition": condition, **more}
    return {"key": tag, "kind": kind, "tag": tag, "name": name, **more}


def _texts(row: Row) -> list[str]:
    """Those that a curator sees, and in `also`, the rest of what the row stands for."""
    hidden = ("key", "kind", "queue", "scope", "why")
    return [value for column, value in row.items() if isinstance(value, str) and column not in hidden]
