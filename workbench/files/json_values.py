"""JSON with located errors and a limit on nesting, whole or as a stream of values."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files import text

_DECODER = json.JSONDecoder()
_SIGN = re.compile(r"[^\s,\ufeff]")
_CHUNK = 1 << 20
# JSON can also spell out half a letter, which is as bad as a bad byte.
_HALF_A_LETTER = re.compile(r"\\u[dD][89a-fA-F]")
# From the keys that lead to a value, whether it is prose.
IsProse = Callable[[tuple[str, ...]], bool]


class BadByte(ValueError):
    """It holds the text that has one."""


def load(path: Path, encoding: str, is_prose: IsProse = lambda _: False) -> Any:
    source = text.raw_document(path, encoding)
    try:
        return _decoded(parse(source, path, 1), source, is_prose)
    except BadByte as error:
        raise text.undecodable(str(path), str(error)) from None


def of_line(line: bytes, is_prose: IsProse) -> Any:
    """For a line of UTF-8 whose reader goes on without it if it is damaged. Raises ValueError then."""
    source = line.decode("utf-8", "surrogateescape").strip()
    return _decoded(json.loads(source), source, is_prose)


def _decoded(value: Any, source: str, is_prose: IsProse) -> Any:
    def walk(item: Any, keys: tuple[str, ...]) -> Any:
        if isinstance(item, dict):
            return {walk(key, keys): walk(inner, (*keys, key)) for key, inner in item.items()}
        if isinstance(item, list):
            return [walk(inner, keys) for inner in item]
        if not isinstance(item, str) or not text.has_bad_byte(item):
            return item
        if not (keys and is_prose(keys)):
            raise BadByte(item)
        return text.mended(item)

    if text.has_bad_byte(source) or _HALF_A_LETTER.search(source):
        return walk(value, ())
    return value


def parse(source: str, path: Path, line: int) -> Any:
    try:
        return _shallow(json.loads(source), source, path, line)
    except (ValueError, RecursionError) as error:
        raise _refusal(error, path, line) from None


def stream(path: Path, encoding: str) -> Iterator[tuple[int, Any]]:
    """Each value with its line: the items of a top-level array, or values that follow each other, as in JSON Lines."""
    with text.opened(path, encoding) as file:
        reader = _Reader(path, file)
        in_array = reader.takes("[")
        while reader.has_more():
            if in_array and reader.takes("]"):
                in_array = False
            else:
                yield reader.value()
        if in_array:
            raise WorkbenchError(f"{path} ends inside its JSON array. Download or export it again.")


@dataclass
class _Reader:
    """It holds only a window of the file."""

    path: Path
    file: TextIO
    window: str = ""
    at: int = 0
    line: int = 1

    def has_more(self) -> bool:
        """Moves on to the next sign that is not a space or a comma."""
        while not (sign := _SIGN.search(self.window, self.at)):
            self._move(len(self.window))
            if not self._read_more():
                return False
        self._move(sign.start())
        return True

    def takes(self, sign: str) -> bool:
        found = self.has_more() and self.window[self.at] == sign
        if found:
            self._move(self.at + 1)
        return found

    def value(self) -> tuple[int, Any]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.window, self.at)
                break
            except (ValueError, RecursionError) as error:
                # A value cut by the window's end fails on the window's last line; any other failure is final.
                maybe_cut = isinstance(error, json.JSONDecodeError) and self.window.find("\n", error.pos) < 0
                if not (maybe_cut and self._read_more()):
                    raise _refusal(error, self.path, self.line - self.window.count("\n", 0, self.at)) from None
        line, source = self.line, self.window[self.at : end]
        self._move(end)
        return line, _shallow(value, source, self.path, line)

    def _move(self, to: int) -> None:
        self.line += self.window.count("\n", self.at, to)
        self.at = to

    def _read_more(self) -> bool:
        pending = len(self.window) - self.at
        if pending > limits.LINE_LENGTH:
            raise WorkbenchError(
                f"{self.path}, line {self.line}: a JSON value or line is longer than the limit of "
                f"{limits.LINE_LENGTH:,} characters. Save one product a line, or a plain array of products."
            )
        # Doubling keeps the repeated tries at a long value cheap.
        more = self.file.read(min(max(_CHUNK, pending), limits.LINE_LENGTH + 1 - pending))
        if more:
            self.window, self.at = self.window[self.at :] + more, 0
        return bool(more)


def _shallow(value: Any, source: str, path: Path, line: int) -> Any:
    if source.count("[") + source.count("{") <= limits.JSON_DEPTH:
        return value
    level: list[Any] = [[value]]
    for _ in range(limits.JSON_DEPTH + 1):
        level = [item for parent in level for item in _items(parent) if isinstance(item, (dict, list))]
        if not level:
            return value
    raise _refusal(RecursionError(), path, line)


def _items(container: dict[str, Any] | list[Any]) -> Iterable[Any]:
    return container.values() if isinstance(container, dict) else container


def _refusal(error: Exception, path: Path, line: int) -> WorkbenchError:
    if isinstance(error, RecursionError):
        return WorkbenchError(
            f"{path}, line {line}: JSON nesting is deeper than the limit of {limits.JSON_DEPTH} levels. Check the file."
        )
    cause = str(error)
    if isinstance(error, json.JSONDecodeError):
        line, cause = line + error.lineno - 1, error.msg
        if text.has_bad_byte(near := error.doc[error.pos : error.pos + 2]) or "\0" in near:
            return WorkbenchError(text.of_encoding(f"{path}, line {line}: not valid JSON ({cause})."))
    return WorkbenchError(f"{path}, line {line}: not valid JSON ({cause}).", remedy="Mend it, or export it again.")
