"""Opening, decoding and safely replacing files.

A byte that is not valid in the encoding is carried along inside this folder, and never leaves it. Where it could change
a result, as in a tag, it is an error. In prose, such as a note, it becomes U+FFFD. A reader only says which is which.
"""

import gzip
import os
import re
import secrets
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from workbench import limits
from workbench.errors import UsageError, WorkbenchError
from workbench.files import rights
from workbench.notices import Message

_BAD_BYTE = re.compile("[\ud800-\udfff]")
_BOM = "\ufeff"


def of_encoding(cause: str) -> Message:
    """With the advice for a file that is in another encoding."""
    command = "Or name its encoding with --encoding, such as cp1252 or utf-16."
    return Message(cause, remedy="Save the file as UTF-8.", command=command)


def kind(path: Path) -> str:
    """The extension that tells the format, under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def expand(paths: Iterable[str | Path], kinds: tuple[str, ...]) -> list[Path]:
    """Files as given, and each folder's files of these kinds."""
    found: list[Path] = []
    for path in map(Path, paths):
        if not path.is_dir():
            found.append(path)
            continue
        # Editors and Excel leave hidden and lock files beside the real ones.
        inside = sorted(file for file in path.iterdir() if kind(file) in kinds and file.name[0] not in ".~")
        if not inside:
            raise WorkbenchError(f"The folder {path} has no {', '.join(kinds)} file. Check the path.")
        found += inside
    return found


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the ways in which a file can be unreadable into one message."""
    try:
        yield
    except FileNotFoundError:
        raise WorkbenchError(f"{path} does not exist. Check the path.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise WorkbenchError(f"{path} is not a whole gzip file ({error}). Download or compress it again.") from None
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {error.strerror or error}. Check the path and its rights.") from None
    except UnicodeError as error:
        raise WorkbenchError(of_encoding(f"Cannot decode {path}: {error}.")) from None


@contextmanager
def opened(path: Path, encoding: str) -> Iterator[TextIO]:
    opener = gzip.open if gzipped(path) else open
    with reading(path), opener(path, "rt", encoding=encoding, errors="surrogateescape") as file:
        yield file


def lines(path: Path, encoding: str, is_prose: Callable[[str], bool] = lambda _: False) -> Iterator[str]:
    for number, line in enumerate(raw_lines(path, encoding), 1):
        if has_bad_byte(line) and not is_prose(line):
            raise undecodable(f"{path}, line {number}", line.strip())
        yield mended(line)


def raw_lines(path: Path, encoding: str) -> Iterator[str]:
    with opened(path, encoding) as file:
        for number, line in enumerate(iter(lambda: file.readline(limits.LINE_LENGTH + 1), ""), 1):
            yield checked_line(path, number, line)


def checked_line(path: Path, number: int, line: str) -> str:
    if len(line) > limits.LINE_LENGTH:
        raise WorkbenchError(
            f"{path}, line {number}: longer than the limit of {limits.LINE_LENGTH:,} characters. "
            "Check that the file has one record a line."
        )
    return line.removeprefix(_BOM)


def document(path: Path, encoding: str) -> str:
    return mended(raw_document(path, encoding))


def raw_document(path: Path, encoding: str) -> str:
    with opened(path, encoding) as file:
        text = file.read(limits.DOCUMENT_LENGTH + 1)
    if len(text) > limits.DOCUMENT_LENGTH:
        raise WorkbenchError(f"{path} is longer than the limit of {limits.DOCUMENT_LENGTH:,} characters. Split it.")
    return text.removeprefix(_BOM)


def content(path: Path) -> bytes:
    with reading(path):
        return gzip.decompress(path.read_bytes()) if gzipped(path) else path.read_bytes()


def verbatim(path: Path, encoding: str) -> str:
    """For a file that is to be patched. `verbatim_bytes` gives back every byte as it was."""
    return content(path).decode(encoding, "surrogateescape")


def verbatim_bytes(text: str, encoding: str) -> bytes:
    return text.encode(encoding, "surrogateescape")


def typed(text: str, what: str) -> str:
    """Text from a terminal or a program, which can hold bad bytes too."""
    if has_bad_byte(text):
        raise UsageError(f"{what} holds a byte that is not valid text.", remedy="Type it again.")
    return text


def has_bad_byte(text: str) -> bool:
    return not text.isascii() and _BAD_BYTE.search(text) is not None


def mended(text: str) -> str:
    """For names and notes, where a bad byte changes no result."""
    return text if text.isascii() else _BAD_BYTE.sub("\ufffd", text)


def undecodable(where: str, text: str) -> WorkbenchError:
    return WorkbenchError(of_encoding(f"{where}: {text[:80]!r} holds a byte that is not valid in this encoding."))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only once the block has succeeded."""
    draft = path.parent / f".{path.name}.{secrets.token_hex(4)}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            rights.copy_rights(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WorkbenchError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from None


def write(path: Path, content: str | bytes) -> Path:
    with replacing(path) as draft:
        draft.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
