"""Excel workbooks, read as text and written so that text stays text."""

import contextlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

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
# A spreadsheet keeps 15 digits of a number and makes up the rest.
_TOO_LONG = r"^[0-9]{16,}$"


_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]{1,7})([0-9]{1,10})["'](?:[^>]*[^/>])?>""")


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
        for name in (name for name in book.namelist() if name.lower().endswith(".xml")):
            column, row = b"", 0
            for cell in _CELL.finditer(book.read(name)):
                column, row = (
                    max(column, cell[1].upper(), key=lambda letters: (len(letters), letters)),
                    max(row, int(cell[2])),
                )
            if (
                row * sum((letter - 64) * 26**place for place, letter in enumerate(reversed(column)))
                > limits.WORKBOOK_CELLS
            ):
                raise WorkbenchError(
                    f"{path} reaches column {column.decode()} and row {row:,}, past the limit of "
                    f"{limits.WORKBOOK_CELLS:,} cells. Delete any stray cell far from the table, or save it as .csv."
                )


def _sheet(book: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    frame = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars().fill_null("")
    long = [place for place, column in enumerate(frame) if column.str.contains(_TOO_LONG).any()]
    # Read as truth values, a number gives one and text gives none, which tells them apart cell by cell.
    numbers = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean").to_polars() if long else frame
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
        look = {"text_wrap": True, "valign": "top", "bottom": 4} if choices else {}
        bold, as_text = book.add_format({"bold": True}), book.add_format({"num_format": "@"} | look)
        to_fill = book.add_format({"num_format": "@", "bg_color": "#FFF8DC"} | look)
        number = book.add_format({"num_format": "#,##0"} | look) if choices else None
        for name, frame in frames.items():
            if frame.height > _MAX_ROWS:
                raise WorkbenchError(f"A sheet holds {_MAX_ROWS:,} rows at most. Lower --limit, or save as .csv.")
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1 if choices else 0)
            for place, column in enumerate(frame):
                sheet.write_string(0, place, column.name, bold)
                own = (choices or {}).get(column.name)
                for row, value in enumerate(column, 1):
                    if isinstance(value, str) and value:
                        sheet.write_string(row, place, value, as_text if own is None else to_fill)
                    else:
                        sheet.write(row, place, value, number if own is None else to_fill)
                if own and frame.height and len(",".join(own)) <= _LONGEST_LIST and "," not in "".join(own):
                    sheet.data_validation(1, place, frame.height, place, {"validate": "list", "source": list(own)})
            sheet.autofit(_WIDEST) if choices else sheet.autofit()
            for place in (frame.get_column_index(name) for name in choices or () if name in frame):
                sheet.set_column(place, place, 14)
    return content.getvalue()
