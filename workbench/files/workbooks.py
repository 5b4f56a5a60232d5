"""Excel workbooks, read as text and written so that text stays text."""

import contextlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import fastexcel
import polars as pl
import xlsxwriter

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files import text

_MAX_ROWS = 1_048_575
_MOST_UNPACKED = 1 << 30
# Of a drop-down's choices together, in characters; and of a form's column, in pixels.
_LONGEST_LIST, _WIDEST = 255, 330
_WIDTH_TO_FILL = 14
_FORM_LOOK = {"text_wrap": True, "valign": "top", "bottom": 4}
# A spreadsheet keeps 15 digits of a number and makes up the rest.
_TOO_LONG = r"^[0-9]{16,}$"
_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["'](?P<column>[A-Za-z]{1,7})(?P<row>[0-9]{1,10})["'](?:[^>]*[^/>])?>""")


def sheets(path: Path) -> list[Iterator[list[str]]]:
    with text.reading(path):
        content = path.read_bytes()
    _refuse_vast(path, content)
    try:
        book = fastexcel.read_excel(content)
        return [map(list, _sheet(book, name).iter_rows()) for name in book.sheet_names]
    except fastexcel.FastExcelError as error:
        cause = str(error).splitlines()[0]
        raise WorkbenchError(f"{path} is not a readable workbook ({cause}). Save it again as .xlsx or .csv.") from None


def _refuse_vast(path: Path, content: bytes) -> None:
    """Its reader lays out every cell up to the furthest, and ends the whole process if it cannot."""
    with contextlib.suppress(zipfile.BadZipFile, zlib.error, EOFError), zipfile.ZipFile(io.BytesIO(content)) as book:
        if sum(part.file_size for part in book.infolist()) > _MOST_UNPACKED:
            raise WorkbenchError(f"{path} unpacks to more than {_MOST_UNPACKED >> 20:,} MB. Save it as .csv.")
        for name in book.namelist():
            if not name.lower().endswith(".xml"):
                continue
            column, row = _furthest(book.read(name))
            if row * _column_number(column) > limits.WORKBOOK_CELLS:
                raise WorkbenchError(
                    f"{path} reaches column {column} and row {row:,}, past the limit of "
                    f"{limits.WORKBOOK_CELLS:,} cells. Delete any stray cell far from the table, or save it as .csv."
                )


def _furthest(sheet: bytes) -> tuple[str, int]:
    """The last column and the last row that hold a cell."""
    columns, last_row = set(), 0
    for cell in _CELL.finditer(sheet):
        columns.add(cell["column"])
        last_row = max(last_row, int(cell["row"]))
    return max((letters.decode().upper() for letters in columns), key=_column_number, default=""), last_row


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters:
        number = number * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    return number


def _sheet(book: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    frame = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars().fill_null("")
    long = [place for place, column in enumerate(frame) if column.str.contains(_TOO_LONG).any()]
    if not long:
        return frame
    # Read as truth values, a number gives one and text gives none, which tells them apart cell by cell.
    numbers = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean").to_polars()
    for place in long:
        column = frame.to_series(place)
        rows = (column.str.contains(_TOO_LONG) & numbers.to_series(place).is_not_null()).arg_true()
        # As Excel shows it, which is the form that the reader of barcodes refuses.
        frame.replace_column(place, column.scatter(rows, [f"{float(each):.5E}" for each in column.gather(rows)]))
    return frame


def build(frames: Mapping[str, pl.DataFrame], choices: Mapping[str, Sequence[str]] | None = None) -> bytes:
    """With `choices`, it is a form: those columns are to be filled in, from a drop-down where they have choices."""
    content = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    with xlsxwriter.Workbook(content, options) as book:
        styles = _styles(book, is_form=bool(choices))
        for name, frame in frames.items():
            if frame.height > _MAX_ROWS:
                raise WorkbenchError(
                    f"A sheet holds {_MAX_ROWS:,} rows at most.", remedy="Save it as .csv.", command="Or lower --limit."
                )
            sheet = book.add_worksheet(name)
            for place, column in enumerate(frame):
                _write_column(sheet, place, column, styles, to_fill=column.name in (choices or {}))
            if choices:
                _lay_out_form(sheet, frame, choices)
            else:
                sheet.freeze_panes(1, 0)
                sheet.autofit()
    return content.getvalue()


def _styles(book: xlsxwriter.Workbook, is_form: bool) -> dict[str, Any]:
    looks: dict[str, dict[str, Any]] = {"text": {"num_format": "@"}, "number": {}}
    if is_form:
        looks |= {"number": {"num_format": "#,##0"}, "to fill": {"num_format": "@", "bg_color": "#FFF8DC"}}
        looks = {name: look | _FORM_LOOK for name, look in looks.items()}
    looks["header"] = {"bold": True}
    return {name: book.add_format(look) for name, look in looks.items() if look}


def _write_column(sheet: Any, place: int, column: pl.Series, styles: Mapping[str, Any], to_fill: bool) -> None:
    text_style, number_style = styles["text"], styles.get("number")
    if to_fill:
        text_style = number_style = styles["to fill"]
    sheet.write_string(0, place, column.name, styles["header"])
    for row, value in enumerate(column, 1):
        if isinstance(value, str) and value:
            sheet.write_string(row, place, value, text_style)
        else:
            sheet.write(row, place, value, number_style)


def _lay_out_form(sheet: Any, frame: pl.DataFrame, choices: Mapping[str, Sequence[str]]) -> None:
    sheet.freeze_panes(1, 1)
    sheet.autofit(_WIDEST)
    for place, name in enumerate(frame.columns):
        if name not in choices:
            continue
        sheet.set_column(place, place, _WIDTH_TO_FILL)
        # A drop-down is stored as one text with commas.
        offered = choices[name]
        fits = len(",".join(offered)) <= _LONGEST_LIST and "," not in "".join(offered)
        if offered and fits and frame.height:
            sheet.data_validation(1, place, frame.height, place, {"validate": "list", "source": list(offered)})
