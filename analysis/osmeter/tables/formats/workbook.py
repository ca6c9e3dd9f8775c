"""Excel workbooks."""

import datetime
import io
import re
import warnings
import zipfile

import openpyxl

from osmeter.errors import BadInput
from osmeter.tables.numerals import Convention
from osmeter.tables.sheet import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Sheet, check_length, make_row

MAX_UNPACKED_BYTES = 32 * 1024**2
_LITERAL = re.compile(r'"([^"]*)"|\\(.)')


def read_sheets(data: bytes) -> list[Sheet]:
    try:
        _check_package(data)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            return _read(data)
    except BadInput:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise BadInput(
            f"it is a damaged workbook ({error!a}). Save it again, or as CSV."
        ) from error


def _check_package(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        if "xl/workbook.xml" not in package.namelist():
            raise BadInput("it is not an .xlsx workbook. Save its table as .xlsx, CSV or text.")
        if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES >> 20} MiB"
            raise BadInput(f"it unpacks to over {limit}. Save just the results sheet.")


def _read(data: bytes) -> list[Sheet]:
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    sheets: list[Sheet] = []
    rows_read = cells_read = 0
    for sheet in shown:
        sheet.reset_dimensions()  # writers often state them wrongly
        title = make_row("", [sheet.title]).text
        place = f"{title} " if len(shown) > 1 else ""
        rows = []
        for number, cells in enumerate(sheet.iter_rows(max_row=10 * MAX_ROWS), start=1):
            if filled := sum(cell.value is not None for cell in cells):
                check_length(cells_read := cells_read + filled, MAX_CELLS, "cells")
                check_length(rows_read := rows_read + 1)
                texts = (_text(c.value, c.number_format or "") for c in cells[: 2 * MAX_COLUMNS])
                rows.append(make_row(f"{place}row {number}", texts))
        sheets.append(Sheet(rows, [title]))
    return sheets


def _text(value: object, number_format: str) -> str:
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    # Which part of a format such as [<1000]0 "ns";0, "us" applies is not worked out.
    number_format = "" if re.search(r"\[[<>=]", number_format) else number_format.split(";")[0]
    # Each comma after the last digit shows the value a thousand times smaller.
    scaling = re.search(r"[0#](,+)(?![0#,?])", _LITERAL.sub("", number_format))
    numeral = f"{value / 1000 ** len(scaling[1] if scaling else ''):.15g}"
    # A stored number is never ambiguous, so it must not look like a grouped one.
    numeral += "0" * Convention.needed_for(numeral.lstrip("-"))
    # A format such as 0.0 "ns" shows a unit that the value lacks.
    shown = "".join(map("".join, _LITERAL.findall(number_format))).strip()
    unit = "%" if "%" in number_format else shown if re.search(r"[^\W\d]", shown) else ""
    return f"{numeral} {unit}"
