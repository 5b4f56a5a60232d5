"""Additions to a text file, written as a unified diff that leaves its other bytes alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from workbench.files import text

_CONTEXT = 3


class EditedFile:
    """Lines are numbered from 1. It knows its edits, so it needs no difflib, which is slow on 100,000 lines."""

    def __init__(self, path: Path, encoding: str) -> None:
        content = text.verbatim(path, encoding)
        self._old: list[str] = re.findall(r"[^\n]*\n|[^\n]+", content)
        self._newline = "\r\n" if 2 * content.count("\r\n") > content.count("\n") else "\n"
        self._changed: dict[int, str] = {}
        self._inserted: dict[int, list[str]] = {}
        self._appended: list[str] = []

    def commonest(self, pattern: str, otherwise: str) -> str:
        """What a pattern's group most often holds: the way in which this file writes something."""
        found = Counter(re.findall(pattern, "".join(self._old), re.MULTILINE))
        return str(max(found, key=found.__getitem__, default=otherwise))

    def extend_line(self, number: int, items: Sequence[str]) -> None:
        """Add to a line's list, which commas separate."""
        line = self._line(number)
        body = line.rstrip("\r\n")
        self._changed[number] = ", ".join([body.rstrip(", \t"), *items]) + line.removeprefix(body)

    def insert_after(self, number: int, line: str) -> None:
        self._end_line(number)
        self._inserted.setdefault(number, []).append(line + self._newline)

    def append_paragraph(self, lines: Sequence[str]) -> None:
        self._end_line(len(self._old))
        if self._appended or self._old[-1].strip():
            self._appended.append(self._newline)
        self._appended += [line + self._newline for line in lines]

    def diff(self, name: str) -> str:
        edited = self._changed.keys() | self._inserted.keys()
        if self._appended:
            edited.add(len(self._old))
        if not edited:
            return ""
        parts = [f"--- a/{name}\t\n+++ b/{name}\t\n"]
        added = 0
        for span in self._hunks(sorted(edited)):
            marked = [pair for number in span for pair in self._marked(number)]
            new_length = sum(mark != "-" for mark, _ in marked)
            parts.append(f"@@ -{span.start},{len(span)} +{span.start + added},{new_length} @@\n")
            added += new_length - len(span)
            for mark, line in marked:
                parts.append(mark + line)
                if not line.endswith("\n"):
                    parts.append("\n\\ No newline at end of file\n")
        return "".join(parts)

    def _line(self, number: int) -> str:
        return self._changed.get(number, self._old[number - 1])

    def _end_line(self, number: int) -> None:
        """A file's last line may lack its end, and needs one before another can follow."""
        if not self._line(number).endswith("\n"):
            self._changed[number] = self._line(number) + self._newline

    def _hunks(self, edited: Sequence[int]) -> list[range]:
        """The edited lines with their context. Those that meet are joined."""
        spans: list[range] = []
        for number in edited:
            # `patch` wants as much context before a change as after it, and an insertion comes after its line.
            first = number - _CONTEXT if number in self._changed else number - _CONTEXT + 1
            start, stop = max(first, 1), min(number + _CONTEXT, len(self._old)) + 1
            if spans and start <= spans[-1].stop:
                start = spans.pop().start
            spans.append(range(start, stop))
        return spans

    def _marked(self, number: int) -> Iterator[tuple[str, str]]:
        if number in self._changed:
            yield "-", self._old[number - 1]
            yield "+", self._changed[number]
        else:
            yield " ", self._old[number - 1]
        for line in self._inserted.get(number, ()):
            yield "+", line
        if number == len(self._old):
            for line in self._appended:
                yield "+", line
