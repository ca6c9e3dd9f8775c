"""Reads a file of someone's results: a table in any usual form, or a tool's output."""

import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from osmeter.crosscheck_tools.recognition import read_tool_output, readers
from osmeter.decoding import decode, read_bytes
from osmeter.errors import BadInput
from osmeter.readings import Figure, Reading, Unused
from osmeter.tables import summary
from osmeter.tables.cells import is_figure, looks_like_figure
from osmeter.tables.duplicates import settled
from osmeter.tables.entries import UNCLEAR_COLUMN, read_entries
from osmeter.tables.formats.detection import sheets_of_binary, sheets_of_text
from osmeter.tables.interpretation import Interpreter
from osmeter.tables.layout import find_tables, is_lone
from osmeter.tables.numerals import UNSETTLED, find_convention
from osmeter.tables.sheet import Sheet, check_length, is_title
from osmeter.tables.terms import parse_terms
from osmeter.tables.unit_names import is_cpu_clock

_CORE_CLOCK = "clock.rate", {"clock": "core"}
_NOT_OURS = re.compile("osmeter (?:measures nothing|does not measure)|is in no table")


def read_table(path: Path, clock_hz: float | None = None) -> Reading:
    """`clock_hz` turns cycles into time; without it, a clock rate that the table states does.

    Raises BadInput if the file is unreadable or ambiguous.
    The reading has no rows when the file's names are known but none of its figures can be used.
    """
    return checked(settled(read_figures(path, clock_hz)), path)


def read_figures(path: Path, clock_hz: float | None = None) -> Reading:
    """Each figure by itself, so that several may still claim one row."""
    data = read_bytes(path)
    try:
        found = sheets_of_binary(data)
        if found is None:
            text = decode(data)
            if tool_output := read_tool_output(text):
                return tool_output
            found = sheets_of_text(text)
        reading = _read_sheets(*found, clock_hz)
        if clock_hz is None and any(unused.unit == "cycles" for unused in reading.unused):
            return _read_sheets(*found, stated_clock(reading))
        return reading
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error


def checked(reading: Reading, path: Path) -> Reading:
    """Raises BadInput where the file as a whole needs mending."""
    draft = "Or fill in the draft that `osmeter inspect FILE --draft OUT.csv` writes."
    for unused in reading.unused:
        if UNSETTLED in unused.reason:
            raise BadInput(f"{path}: {unused.where}: {unused.reason}")
        if UNCLEAR_COLUMN in unused.reason and not reading.rows:
            advice = "Put 'Measured' in the header of just that column."
            raise BadInput(f"{path}: {unused.reason}. {advice} {draft}")
    if not reading.rows and all(_NOT_OURS.search(unused.reason) for unused in reading.unused):
        example = "".join(f" For example: '{u.text[:80]}', {u.where}." for u in reading.unused[:1])
        raise BadInput(
            f"{path}: no row names an operation that osmeter measures and gives its figure."
            f"{example} Give a table with rows like 'System call, 110 ns', a latency curve under "
            f"the header 'size_bytes,latency_ns', or the output of {', '.join(readers())}. {draft}"
        )
    return reading


def stated_clock(reading: Reading) -> float | None:
    """The core clock that the table itself gives, if it gives just one that a CPU could have."""
    clocks = {r.value for r in reading.rows if (r.metric, r.params) == _CORE_CLOCK}
    return min(clocks) if len(clocks) == 1 and is_cpu_clock(min(clocks)) else None


def _read_sheets(source: str, sheets: list[Sheet], clock_hz: float | None) -> Reading:
    separator = sheets[0].separator if sheets else ""
    for sheet in sheets:
        if summary.summary_records(sheet):
            return summary.read_summary(source, sheet, clock_hz)
    reading = Reading(source=source, rows=[])
    parts = [find_tables(sheet) for sheet in sheets]
    for above, below in pairwise(part[0] for part in parts):  # a table may go on over a page
        alike = len(below.headers) == len(above.headers) > 2
        if alike and any(above.headers) and not any(below.headers):
            below.headers = above.headers
            reading.notes.append(f"The table at {below.body[0].where} takes the headers above it.")
    tables = [table for part in parts for table in part]
    cells = (cell for table in tables for row in table.body for cell in row.cells)
    check_length(sum(map(looks_like_figure, cells)), things="figures")
    entries = [entry for table in tables for entry in read_entries(table)]
    columns = defaultdict(list)
    for entry in entries:
        columns[tuple(entry.labels[-1:]) if entry.labels[1:] else ()].append(entry.cell)
    interpreter = Interpreter(find_convention(columns.values(), separator), clock_hz)
    for entry in entries:
        result = interpreter.read(entry)
        if isinstance(result, Figure):
            reading.rows.append(result)
        else:
            (reading.passed_over if entry.passed_over else reading.unused).append(result)
    lines = {row.where: row.text for t in tables for row in t.above + t.body if is_lone(row)}
    for where, text in lines.items():
        about = parse_terms(text).numbers and parse_terms(text).meanings
        if (about or is_figure(text)) and not is_title(text):
            reading.unused.append(Unused(where=where, text=text, reason="it is in no table"))
    if interpreter.used_convention and (evidence := interpreter.convention.evidence):
        reading.notes.append(f"In figures such as 1,234 and 1.234, {evidence}.")
    return reading
