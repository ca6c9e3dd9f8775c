"""Reads someone's curve of load latency against buffer size, in any form that a table may have."""

import re
import statistics
from dataclasses import dataclass, field
from pathlib import Path

from osmeter.crosscheck_tools.recognition import read_tool_output
from osmeter.decoding import decode, read_bytes
from osmeter.errors import BadInput
from osmeter.readings import Unused
from osmeter.tables.cells import NoFigure, looks_like_figure, parse_cell
from osmeter.tables.formats.detection import sheets_of_binary, sheets_of_text
from osmeter.tables.numerals import AmbiguousNumber, Convention, find_convention
from osmeter.tables.sheet import Row, Sheet, make_row
from osmeter.tables.terms import parse_terms
from osmeter.tables.unit_names import WrittenUnit, units_in_label
from osmeter.units import Unit, format_quantity

MAX_POINTS = 2000
_SLOWEST_FIRST_NS = 1000  # a table of sizes and times that has none quicker is about files
_LARGEST_L1_BYTES = 192 * 1024


@dataclass(frozen=True)
class _Quantity:
    name: str
    unit: Unit
    least: float
    most: float
    header: str  # its words, without the unit


_SIZE = _Quantity(
    "size", "B", 64, 2**40, r"((array|buffer|working ?set|memory|footprint|size) ?)*(in)?"
)
_LATENCY = _Quantity(
    "latency",
    "ns",
    0.01,
    1e6,
    r"((mean|average|avg|median|measured|memory|access|load|per|latency|time) ?)*(in)?",
)


@dataclass(frozen=True)
class _Column:
    quantity: _Quantity
    index: int
    unit: WrittenUnit | None


@dataclass
class CurveFile:
    source: str
    points: dict[int, float] = field(default_factory=dict)  # ns, by bytes
    unused: list[Unused] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_curve(path: Path) -> CurveFile | None:
    """None for a file that is no curve. Raises BadInput if it is unreadable or ambiguous."""
    data = read_bytes(path)
    try:
        source, sheets = _sheets(data)
        curves = [curve for sheet in sheets if (curve := _read_sheet(source, sheet))]
        if len(curves) > 1:
            raise BadInput("it holds several curves. Save each in a file of its own.")
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error
    return curves[0] if curves else None


def _sheets(data: bytes) -> tuple[str, list[Sheet]]:
    if workbook := sheets_of_binary(data):
        return workbook
    text = decode(data)
    if read_tool_output(text):
        return "", []
    source, sheets = sheets_of_text(text)
    if source != "pasted text":
        return source, sheets
    # That reader looks for a name on each line. Here wide gaps part the cells, or else any do.
    lines = (line.strip("# ") for line in text.split("\n"))
    cells = (re.split(r" {2,}" if "  " in line else " ", line, maxsplit=9) for line in lines)
    return source, [Sheet([make_row(f"line {n}", row) for n, row in enumerate(cells, start=1)])]


def _columns(header: Row, quantity: _Quantity) -> list[_Column]:
    columns = []
    for index, cell in enumerate(header.cells):
        units, label = units_in_label(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", "_", cell))
        words = " ".join(re.findall(r"[^\W_]+", label.casefold()))
        fits = units[0].base == quantity.unit if units else re.search(quantity.name, words)
        if fits and re.fullmatch(quantity.header, words):
            columns.append(_Column(quantity, index, units[0] if units else None))
    return columns


def _read_sheet(source: str, sheet: Sheet) -> CurveFile | None:
    for place, header in enumerate(sheet.rows):
        if (sizes := _columns(header, _SIZE)) and (latencies := _columns(header, _LATENCY)):
            body = [row for row in sheet.rows[place + 1 :] if row.filled not in ([], header.filled)]
            break
    else:
        return None
    names = (cell for row in body[:5] for cell in row.cells[: sizes[0].index])
    if any(parse_terms(name).meanings for name in names if not looks_like_figure(name)):
        return None  # rows such as `L1 cache, 32 KB, 1.2 ns` name their own levels
    columns = sizes[0], latencies[0]
    cells = [[row.cell(column.index) for row in body] for column in columns]
    convention = find_convention(cells, sheet.separator)
    curve = CurveFile(source)
    readings: dict[int, list[float]] = {}
    for row in body:
        try:
            size, ns = (_amount(row, column, convention) for column in columns)
            readings.setdefault(round(size), []).append(ns)
        except NoFigure as reason:
            curve.unused.append(Unused(where=row.where, text=row.text, reason=str(reason)))
        except AmbiguousNumber as error:
            raise AmbiguousNumber(f"{row.where}: {error}") from None
    curve.points = {size: statistics.median(readings[size]) for size in sorted(readings)}
    if len(curve.points) < 2 and all(column.unit and column.unit.factor == 1 for column in columns):
        why = "".join(f" In {row.where}, {row.reason}." for row in curve.unused[:1])
        raise BadInput(f"a curve needs two sizes or more, each with its latency.{why}")
    if len(curve.points) < 2 or min(curve.points.values()) > _SLOWEST_FIRST_NS:
        return None
    if len(sizes) + len(latencies) > 2:
        given = ", ".join(f"'{header.cell(column.index)}'" for column in sizes + latencies)
        raise BadInput(f"{header.where} has {given}. Keep one column of sizes and one of times.")
    if len(curve.points) > MAX_POINTS:
        raise BadInput(f"it has more than {MAX_POINTS:,} sizes. A few to each doubling is enough.")
    if any(len(repeats) > 1 for repeats in readings.values()):
        curve.notes.append("A size that is given more than once has the median of its latencies.")
    return curve


def _amount(row: Row, column: _Column, convention: Convention) -> float:
    quantity, cell = column.quantity, row.cell(column.index)
    written = parse_cell(cell)
    unit = written.unit or column.unit
    if unit is None or unit.base != quantity.unit or unit.cycles:
        raise NoFigure(f"'{cell}' is not a {quantity.name} in a unit such as {quantity.unit}")
    whole = quantity is _SIZE and unit.factor == 1
    if whole and Convention.needed_for(written.numeral):  # no buffer has a fraction of a byte
        convention = Convention("," if "." in written.numeral else ".")
    number = convention.value(written.numeral)
    if number is None:
        raise NoFigure(f"'{written.numeral}' is not a well-formed number")
    if written.negative or not quantity.least <= number * unit.factor <= quantity.most:
        least, most = (format_quantity(n, quantity.unit) for n in (quantity.least, quantity.most))
        raise NoFigure(f"'{cell}' is not a {quantity.name} between {least} and {most}")
    return number * unit.factor


def parse_caches(text: str) -> dict[int, int]:
    """The value of --caches, as bytes at each level."""
    column = _Column(_SIZE, 0, WrittenUnit("B", 1))
    try:
        rows = [make_row("", [part]) for part in text.split(",")]
        sizes = [round(_amount(row, column, Convention("."))) for row in rows]
    except NoFigure:
        sizes = []
    if not 1 <= len(sizes) <= 4 or min(sizes) < 1024:
        raise BadInput(
            f"'{text}' is not a list of cache sizes. Give one core's L1 data cache, L2 and any "
            "L3, like --caches 32768,1048576,33554432 or --caches 32K,1M,32M."
        )
    # lscpu lists the instruction cache second, and adds up all cores unless it is given -C.
    second_is_l1 = len(sizes) > 2 and sizes[1] <= (_LARGEST_L1_BYTES if sizes[3:] else sizes[0])
    if second_is_l1 or sizes[0] > _LARGEST_L1_BYTES:
        raise BadInput(
            f"'{text}' cannot be one core's L1 data cache, L2 and L3, in that order. Leave out "
            "the instruction cache, and take the sizes under ONE-SIZE in `lscpu -C`."
        )
    return dict(enumerate(sizes, start=1))
