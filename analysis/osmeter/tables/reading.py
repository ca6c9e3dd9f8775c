"""Reads a file of someone's results: a table in any usual form, or a tool's output."""

from itertools import groupby
from pathlib import Path

from osmeter.catalog.tools import tools
from osmeter.crosscheck_tools.recognition import read_tool_output
from osmeter.decoding import decode, read_bytes
from osmeter.errors import BadInput
from osmeter.readings import Figure, Reading, Unused
from osmeter.tables import summary
from osmeter.tables.duplicates import drop_duplicates
from osmeter.tables.entries import Entry, read_contents
from osmeter.tables.formats.detection import sheets_of_binary, sheets_of_text
from osmeter.tables.interpretation import Interpreter
from osmeter.tables.layout import continue_headers, find_tables
from osmeter.tables.numerals import find_convention
from osmeter.tables.sheet import Sheet
from osmeter.tables.unit_names import is_cpu_clock

_CORE_CLOCK = "clock.rate", {"clock": "core"}


def read_table(path: Path, clock_hz: float | None = None) -> Reading:
    """`clock_hz` turns cycles into time; without it, a clock rate that the table states does.

    Raises BadInput if the file is unreadable or ambiguous.
    The reading has no rows when the file's names are known but none of its figures can be used.
    """
    data = read_bytes(path)
    try:
        found = sheets_of_binary(data)
        if found is None:
            text = decode(data)
            if tool_output := read_tool_output(text):
                return tool_output
            found = sheets_of_text(text)
        reading = _read_sheets(*found, clock_hz)
        if clock_hz is None and reading.unused and (stated_hz := stated_clock(reading)):
            return _read_sheets(*found, stated_hz)
        return reading
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error


def stated_clock(reading: Reading) -> float | None:
    """The core clock that the table itself gives, if it gives one that a CPU could have."""
    clocks = [r.value for r in reading.rows if (r.metric, r.params) == _CORE_CLOCK]
    return clocks[0] if len(clocks) == 1 and is_cpu_clock(clocks[0]) else None


def _read_sheets(source: str, sheets: list[Sheet], clock_hz: float | None) -> Reading:
    separator = sheets[0].separator if sheets else ""
    for sheet in sheets:
        if records := summary.summary_records(sheet):
            convention = find_convention([summary.numeric_cells(records)], separator)
            return _reading(f"summary, {source}", list(summary.read_summary(records, convention)))
    tables = [table for sheet in sheets for table in find_tables(sheet)]
    continued = continue_headers(tables)
    contents = list(map(read_contents, tables))
    convention = find_convention((c for table in contents for c in table.figure_columns), separator)
    interpreter = Interpreter(convention, clock_hz)
    results: list[Figure | Unused] = []
    ambiguities: list[str] = []
    for table in contents:
        interpreter.start_table()
        for _, entries in groupby(table.entries, key=lambda entry: id(entry.row)):
            results += _read_row(list(entries), interpreter, ambiguities)
        results += table.unused
    reading = _reading(source, results)
    if ambiguities and not reading.rows:
        raise BadInput(f"{ambiguities[0]}.")
    if not interpreter.recognised:
        raise BadInput(_nothing_known(reading))
    used = {f.where for f in reading.rows}
    headers = (e.header for table in contents for e in table.entries if e.row.where in used)
    if named := ", ".join(f"'{header}'" for header in dict.fromkeys(filter(None, headers))):
        reading.notes.append(f"The figures are those under {named}.")
    reading.notes += [f"The table at {at} takes the headers of the one above." for at in continued]
    if interpreter.used_convention and convention.evidence:
        reading.notes.append(f"In figures such as 1,234 and 1.234, {convention.evidence}.")
    return reading


def _read_row(
    entries: list[Entry], interpreter: Interpreter, ambiguities: list[str]
) -> list[Figure | Unused]:
    """A row may give one figure in several units, or one for each of several operations."""
    results: list[Figure | Unused] = []
    for _, group in groupby(entries, key=lambda entry: entry.qualifier):
        alike = list(group)
        readings = interpreter.read_alternatives(alike)
        figures = [reading for reading in readings if isinstance(reading, Figure)]
        if (
            not any(isinstance(settled, Figure) for settled in drop_duplicates([*figures]))
            and figures
        ):
            named = (f"'{entry.header}'" for entry in alike if entry.header)
            columns = " and ".join(named) or "there is no header line"
            cause = f"it is not clear which column is the measured one ({columns})"
            ambiguities.append(f"{cause}. Put 'Measured' in the header of just that column")
            results.append(Unused(where=figures[0].where, text=alike[0].row.text, reason=cause))
        else:
            results.append(min(figures, key=lambda f: len(f.remarks)) if figures else readings[0])
    return results


def _reading(source: str, results: list[Figure | Unused]) -> Reading:
    settled = drop_duplicates(results)
    # A row of several operations may fail for one reason in each.
    unused = [*{(r.where, r.text, r.reason): r for r in settled if isinstance(r, Unused)}.values()]
    unused.sort(key=lambda row: [int(n) if n.isdecimal() else 0 for n in row.where.split()[-1:]])
    return Reading(source=source, rows=[r for r in settled if isinstance(r, Figure)], unused=unused)


def _nothing_known(reading: Reading) -> str:
    example = "".join(f" For example, {u.where} is '{u.text[:80]}'." for u in reading.unused[:1])
    return (
        f"no row names an operation that osmeter measures and gives its figure.{example} "
        "Give a table with rows like 'System call, 110 ns', a latency curve under the header "
        f"'size_bytes,latency_ns', or the output of one of {', '.join(tools())}."
    )
