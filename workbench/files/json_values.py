"""JSON with located errors and a limit on nesting, whole or as a stream of values."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files import text

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_CHUNK = 1 << 20


def load(path: Path, encoding: str) -> Any:
    return parse(text.document(path, encoding), path, 1)


def parse(source: str, path: Path, line: int) -> Any:
    try:
        return _shallow(json.loads(source), source, path, line)
    except (ValueError, RecursionError) as error:
        raise _refusal(error, path, line) from None


def stream(path: Path, encoding: str) -> Iterator[tuple[int, Any]]:
    """Each value with its line: the items of a top-level array, or values that follow each other, as in JSON Lines."""
    with text.opened(path, encoding) as file:
        buffer, at, line, ended, started, in_array = "", 0, 1, False, False, False
        while True:
            start = _BETWEEN.match(buffer, at).end()  # type: ignore[union-attr]
            line += buffer.count("\n", at, start)
            at = start
            if at < len(buffer) and buffer[at] == ("]" if in_array else "[") and (in_array or not started):
                in_array, started, at = not in_array, True, at + 1
                continue
            if ended and at == len(buffer):
                if in_array:
                    raise WorkbenchError(f"{path} ends inside its JSON array. Download or export it again.")
                return
            try:
                value, end = _DECODER.raw_decode(buffer, at)
            except (ValueError, RecursionError) as error:
                # A value cut by the buffer's end fails on the buffer's last line; any other failure is final.
                if ended or not isinstance(error, json.JSONDecodeError) or buffer.find("\n", error.pos) >= 0:
                    raise _refusal(error, path, line - buffer.count("\n", 0, at)) from None
                if len(buffer) - at > limits.LINE_LENGTH:
                    raise WorkbenchError(
                        f"{path}, line {line}: a JSON value or line is longer than the limit of "
                        f"{limits.LINE_LENGTH:,} characters. Save one product a line, or a plain array of products."
                    ) from None
                pending = len(buffer) - at
                more = file.read(min(max(_CHUNK, pending), limits.LINE_LENGTH + 1 - pending))
                buffer, at, ended = buffer[at:] + more, 0, not more
                continue
            source = buffer[at:end]
            yield line, _shallow(value, source, path, line)
            line, at, started = line + source.count("\n"), end, True


def _shallow(value: Any, source: str, path: Path, line: int) -> Any:
    if source.count("[") + source.count("{") <= limits.JSON_DEPTH:
        return value
    level: list[Any] = [[value]]
    for _ in range(limits.JSON_DEPTH + 1):
        level = [
            item
            for parent in level
            for item in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(item, (dict, list))
        ]
        if not level:
            return value
    raise _refusal(RecursionError(), path, line)


def _refusal(error: Exception, path: Path, line: int) -> WorkbenchError:
    if isinstance(error, RecursionError):
        return WorkbenchError(
            f"{path}, line {line}: JSON nesting is deeper than the limit of {limits.JSON_DEPTH} levels. Check the file."
        )
    cause, hint = str(error), "Mend it, or export it again."
    if isinstance(error, json.JSONDecodeError):
        line, cause = line + error.lineno - 1, error.msg
        if text.has_bad_byte(near := error.doc[error.pos : error.pos + 2]) or "\0" in near:
            hint = text.ENCODING_HINT
    return WorkbenchError(f"{path}, line {line}: not valid JSON ({cause}). {hint}")
