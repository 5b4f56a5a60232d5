"""Finds the header of a delimited file or a workbook, and yields the named columns of each row below it."""

import csv
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.notices import Message

KINDS = (".csv", ".tsv", ".xlsx")
WORKBOOK_KINDS = (".xlsx", ".xlsm", ".xls", ".ods")
_SEPARATORS = ("\t", ",", ";", "|")
_HEADER_WITHIN = 50
# People leave off the last cells of a table that they type. In a wider one, a short row is a broken row.
_TYPED_WIDTH = 12
_LINES_IN_A_CELL = 1000
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "\\": "\\"}
# Only on a line that is surely psql's, since "sucre\blé" may have been typed.
_COPY_ESCAPES = {**_ESCAPES, "b": "\b", "f": "\f", "v": "\v"}

Records = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Layout:
    # Each column's header names, the preferred one first.
    columns: Mapping[str, Sequence[str]]
    required: Sequence[str]
    hint: str
    # Gives the header of a file that has none, from its first row.
    implied_header: Callable[[list[str]], Sequence[str] | None] = field(default=lambda _: None)
    # The columns in which a bad byte is an error. With `exact_if`, that is only on rows that fill in that column.
    exact: Collection[str] = ()
    exact_if: str = ""
    # Whether a further column is read too, under its own name.
    is_spare: Callable[[str], bool] = field(default=lambda _: False)

    def locate(self, header: Iterable[str]) -> dict[str, int]:
        names = [normal(cell) for cell in header]
        found = {}
        for column, accepted in self.columns.items():
            present = [name for name in map(normal, accepted) if name in names]
            if present:
                found[column] = names.index(present[0])
        for name in filter(self.is_spare, names):
            if names.index(name) not in found.values():
                found[name] = names.index(name)
        return found

    def missing(self, path: Path | str, found: Iterable[str]) -> WorkbenchError:
        lacking = [self.columns[column][0] for column in self.required if column not in found]
        return WorkbenchError(Message(self.hint).after(f"{path} has no {' or '.join(lacking)} column."))

    def fits(self, header: Iterable[str]) -> bool:
        return set(self.required) <= self.locate(header).keys()


@dataclass(frozen=True)
class Table:
    path: Path
    layout: Layout
    places: Mapping[str, int]
    header: Sequence[str]
    records: Records
    # A workbook has neither.
    separator: str = ""
    header_line: int = 0

    @property
    def decimal_comma(self) -> bool:
        return self.separator == ";"

    def rows(self, misshapen: Callable[[str], None] | None = None) -> Iterator[tuple[int, dict[str, str]]]:
        """A row that does not fit the header is an error, or is passed to `misshapen`. Columns never shift."""
        width = len(self.header)
        named = max(index for index, name in enumerate(self.header) if name.strip()) + 1
        telling = next(iter(self.places.values()))
        for line, cells in self.records:
            if not any(map(str.strip, cells)) or cells[0].startswith("```"):
                continue
            too_long = len(cells) > width or any(map(str.strip, cells[named:]))
            too_short = len(cells) < named and named > _TYPED_WIDTH
            if too_long or too_short:
                message = f"{self.path}, line {line}: the row has {len(cells)} fields and the header has {named}"
                if misshapen is None:
                    raise WorkbenchError(f"{message}. Put quotes around a value that holds the separator.")
                misshapen(message)
                continue
            cells += [""] * (width - len(cells))
            if cells[telling] != self.header[telling]:  # Files that were joined repeat their header.
                yield line, self._decoded(line, {column: cells[place].strip() for column, place in self.places.items()})

    def _decoded(self, line: int, row: dict[str, str]) -> dict[str, str]:
        is_used = not self.layout.exact_if or row[self.layout.exact_if]
        for column, cell in row.items():
            if not text.has_bad_byte(cell):
                continue
            if is_used and column in self.layout.exact:
                raise text.undecodable(f"{self.path}, line {line}", cell)
            row[column] = text.mended(cell)
        return row


def normal(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def read(path: Path, encoding: str, layout: Layout) -> Table:
    if text.kind(path) in WORKBOOK_KINDS:
        return _workbook(path, layout)
    lines = enumerate(text.raw_lines(path, encoding), 1)
    head = list(islice(lines, _HEADER_WITHIN))
    if not any(line.strip() for _, line in head):
        raise WorkbenchError(f"{path} is empty. {layout.hint}")
    csv.field_size_limit(limits.LINE_LENGTH)
    candidates = [
        (number, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
        for number, line in head
        for separator in _SEPARATORS
    ]
    # A file with no header has it implied, on a line 0.
    implied = [
        (0, separator, list(layout.implied_header(cells) or ()))
        for number, separator, cells in candidates
        if number == 1
    ]
    for number, separator, header in candidates + implied:
        if layout.fits(header):
            below = chain(head[number:], lines)
            table = _table(path, layout, header, _records(path, below, separator, len(header)))
            return replace(table, separator=separator, header_line=number)
    nearest = max((layout.locate(header) for _, _, header in candidates), key=len)
    _, first_line = head[0]
    if "\0" in first_line or text.has_bad_byte(first_line):
        raise WorkbenchError(text.of_encoding(layout.missing(path, nearest).message))
    raise layout.missing(path, nearest)


def _table(path: Path, layout: Layout, header: list[str], records: Records) -> Table:
    places = layout.locate(header)
    names = [normal(cell) for cell in header]
    for place in places.values():
        if names.count(names[place]) > 1:
            raise WorkbenchError(f"{path} has two columns named {names[place]}. Remove or rename one.")
    return Table(path, layout, places, header, records)


def record(
    path: Path, number: int, line: str, following: Iterator[tuple[int, str]], separator: str, width: int
) -> tuple[list[str], int]:
    """The cells of the record that starts on a line, and how many of the following lines are part of it."""
    if separator == "\t":
        return _tabbed(path, number, line, following, width)
    return _quoted(path, number, line, following, separator)


def _records(path: Path, lines: Iterator[tuple[int, str]], separator: str, width: int) -> Records:
    # Lines that were looked at and not used.
    ahead: deque[tuple[int, str]] = deque()

    def following() -> Iterator[tuple[int, str]]:
        yield from list(ahead)
        for item in lines:
            ahead.append(item)
            yield item

    while True:
        item = ahead.popleft() if ahead else next(lines, None)
        if item is None:
            return
        number, line = item
        cells, used = record(path, number, line, following(), separator, width)
        for _ in range(used):
            ahead.popleft()
        yield number, cells


def _quoted(
    path: Path, number: int, line: str, following: Iterator[tuple[int, str]], separator: str
) -> tuple[list[str], int]:
    if '"' not in line:
        return line.rstrip("\n").split(separator), 0
    reader = csv.reader(
        chain([line], (more for _, more in following)), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        return next(reader), reader.line_num - 1
    except csv.Error as error:
        raise WorkbenchError(
            f"{path}, line {number}: a quoted value does not close properly ({error}). Mend its quotes."
        ) from None


def _tabbed(
    path: Path, number: int, line: str, following: Iterator[tuple[int, str]], width: int
) -> tuple[list[str], int]:
    """Open Food Facts' export leaves quotes bare, and a spreadsheet's copy of it quotes cells. This reads both."""
    cells = line.rstrip("\n").split("\t")
    if '"' in line and any(cell[:1] == '"' and not _QUOTED.fullmatch(cell) for cell in cells):
        more: Iterator[tuple[int, str]] = islice(following, _LINES_IN_A_CELL)
        if len(cells) == width:
            # Two bare quotes in two whole rows must not make one row of them.
            more = _until_whole_row(more, width)
        with suppress(WorkbenchError):
            whole, used = _quoted(path, number, line, more, "\t")
            if len(whole) == width:
                return whole, used
    if '"' in line or "\\" in line:
        from_psql = any(cell == "\\N" or cell.startswith("{") for cell in cells)
        cells = [_tab_cell(cell, _COPY_ESCAPES if from_psql else _ESCAPES) for cell in cells]
    return cells, 0


def _until_whole_row(lines: Iterator[tuple[int, str]], width: int) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        if line.count("\t") + 1 == width:
            return
        yield number, line


def _tab_cell(cell: str, escapes: Mapping[str, str]) -> str:
    if _QUOTED.fullmatch(cell):
        return cell[1:-1].replace('""', '"')
    # The text format of psql's \copy has its own null and escapes.
    if cell == "\\N":
        return ""
    return re.sub(r"\\(.)", lambda match: escapes.get(match[1], match[0]), cell)


def _workbook(path: Path, layout: Layout) -> Table:
    from workbench.files import workbooks  # Only workbooks pay for importing their libraries.

    found: list[Table] = []
    nearest: dict[str, int] = {}
    for rows in workbooks.sheets(path):
        records = enumerate(rows, 1)
        for _, header in islice(records, _HEADER_WITHIN):
            nearest = max(nearest, layout.locate(header), key=len)
            if layout.fits(header):
                found.append(_table(path, layout, header, records))
                break
    if len(found) > 1:
        raise WorkbenchError(
            f"{path} has {len(found)} sheets with these columns. Keep one, or save it as its own file."
        )
    if not found:
        raise layout.missing(path, nearest)
    return found[0]
