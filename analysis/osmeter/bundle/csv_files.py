"""The bundle's rows as CSV."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec

from osmeter.bundle.limits import MAX_ROWS, REPAIR, damaged, read_limited
from osmeter.bundle.rows import Keyed, check_numbers
from osmeter.errors import BadInput
from osmeter.params import format_params, parse_params

Row = TypeVar("Row", bound=Keyed)

# A spreadsheet would run text that starts like this as a formula, so it gets a leading quote.
_NEEDS_QUOTE = re.compile(r"'*[=+\-@\t\r]")
_TEXT_COLUMNS = {"host", "metric", "params", "against", "note"}


def columns(row_type: type[Keyed]) -> list[str]:
    return list(row_type.__struct_encode_fields__)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.9g}"
    if isinstance(value, dict):
        return format_params(value)
    return f"'{value}" if isinstance(value, str) and _NEEDS_QUOTE.match(value) else str(value)


def format_rows(row_type: type[Row], rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    # The csv module quotes a lone carriage return only if the line ending holds one.
    plain = csv.writer(text, lineterminator="\n")
    quoted = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    plain.writerow(columns(row_type))
    for row in rows:
        cells = [_cell(value) for value in msgspec.structs.astuple(row)]
        (quoted if any("\r" in cell for cell in cells) else plain).writerow(cells)
    return text.getvalue().encode()


def _fields(names: list[str], cells: list[str]) -> dict[str, object]:
    if len(cells) != len(names):
        raise ValueError(f"it has {len(cells)} cells, not {len(names)}")
    fields: dict[str, object] = {}
    for name, cell in zip(names, cells, strict=True):
        if name == "params":
            fields[name] = parse_params(cell)
        elif name in _TEXT_COLUMNS:
            fields[name] = cell[1:] if cell[:1] == "'" and _NEEDS_QUOTE.match(cell) else cell
        elif cell:
            fields[name] = cell
    return fields


def _convert(fields: dict[str, object], row_type: type[Row]) -> Row:
    row = msgspec.convert(fields, row_type, strict=False)
    check_numbers(row)
    return row


def read_rows(path: Path, row_type: type[Row]) -> list[Row]:
    content = read_limited(path)
    if content.count(b"\n") + content.count(b"\r") - content.count(b"\r\n") > MAX_ROWS:
        raise BadInput(f"{path} has more than the limit of {MAX_ROWS:,} rows.")
    names = columns(row_type)
    lines = csv.reader(io.StringIO(content.decode("utf-8-sig", "replace"), newline=""))
    try:
        if next(lines, None) != names:
            raise ValueError(f"its header is not {','.join(names)}")
        return [_convert(_fields(names, cells), row_type) for cells in lines if cells]
    except (ValueError, csv.Error, msgspec.ValidationError) as error:
        raise damaged(path, f"line {lines.line_num}: {error}", REPAIR) from error
