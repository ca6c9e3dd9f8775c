"""Tables under osmeter's own names: a bundle's summary.csv, and a draft that the user finished."""

from osmeter.errors import BadInput
from osmeter.readings import Reading, Unused
from osmeter.tables.entries import Entry
from osmeter.tables.interpretation import Interpreter
from osmeter.tables.names import Name
from osmeter.tables.numerals import find_convention
from osmeter.tables.sheet import Sheet

_NEEDED = {"metric", "params", "value", "unit"}
_NUMERIC = ("value", "low", "high", "mean", "sd", "cycles")


def summary_records(sheet: Sheet) -> dict[str, dict[str, str]]:
    """Each row by its place and column name. Empty when the sheet is some other table."""
    for index, row in enumerate(sheet.rows):
        headers = [cell.casefold() for cell in row.cells]
        if {"metric", "params", "round"} <= set(headers) or {"against", "ours"} <= set(headers):
            raise BadInput("it is a bundle's rounds or checks. Give its summary.csv or its folder.")
        if set(headers) >= _NEEDED:
            body = (r for r in sheet.rows[index + 1 :] if r.filled and r.cells != row.cells)
            return {r.where: {h: r.cell(column) for column, h in enumerate(headers)} for r in body}
    return {}


def read_summary(source: str, sheet: Sheet, clock_hz: float | None) -> Reading:
    records = summary_records(sheet)
    cells = [fields.get(column, "") for fields in records.values() for column in _NUMERIC]
    interpreter = Interpreter(find_convention([cells], sheet.separator), clock_hz)
    reading = Reading(source=f"summary, {source}", rows=[])
    for where, fields in records.items():
        found = interpreter.read(_entry(where, fields, "value"))
        if isinstance(found, Unused):
            (reading.unused if fields["metric"] else reading.passed_over).append(found)
            continue
        ends = [interpreter.read(_entry(where, fields, end)) for end in ("low", "high")]
        if None not in (values := [end.value for end in ends]):
            found.low, found.high = values
        found.host = fields.get("host", "")
        reading.rows.append(found)
    if reading.passed_over:
        reading.notes.append(f"Lines left out for having no metric: {len(reading.passed_over)}.")
    return reading


def _entry(where: str, fields: dict[str, str], column: str) -> Entry:
    name, status = f"{fields['metric']} {fields['params']}", fields.get("status", "").casefold()
    doubt = ": ".join(filter(None, [f"its status is {status}", fields.get("note")]))
    doubt = "" if status in ("", "ok") else doubt
    unit = "B/s" if fields["unit"] == "b/s" else fields["unit"]
    cell = fields.get(column, "")
    cell = f"{cell} {unit}" if cell[-1:].isdigit() else cell
    return Entry(where, cell, [name.strip()], Name(name), doubt=doubt, passed_over=bool(doubt))
