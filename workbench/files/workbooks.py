"""Excel workbooks, read as text and written so that text stays text."""

import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import fastexcel
import polars as pl
import xlsxwriter

from workbench.errors import WorkbenchError
from workbench.files import text

_MAX_ROWS = 1_048_575
# Of a drop-down's choices together, in characters; and of a form's column, in pixels.
_LONGEST_LIST, _WIDEST = 255, 330
# A spreadsheet keeps 15 digits of a number and makes up the rest.
_TOO_LONG = r"^[0-9]{16,}$"


def sheets(path: Path) -> list[Iterator[list[str]]]:
    with text.reading(path):
        content = path.read_bytes()
    try:
        book = fastexcel.read_excel(content)
        return [map(list, _sheet(book, name).iter_rows()) for name in book.sheet_names]
    except fastexcel.FastExcelError as error:
        cause = str(error).splitlines()[0]
        raise WorkbenchError(f"{path} is not a readable workbook ({cause}). Save it again as .xlsx or .csv.") from None


def _sheet(book: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    frame = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars().fill_null("")
    for place, column in enumerate(frame.columns):
        for row in frame[column].str.contains(_TOO_LONG).arg_true().head(1):
            stored = book.load_sheet(name, header_row=None, skip_rows=row, n_rows=1).to_polars()
            if stored.dtypes[place].is_numeric():
                # As Excel shows it, which is the form that the reader of barcodes refuses.
                frame[row, column] = f"{float(frame[row, column]):.5E}"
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
