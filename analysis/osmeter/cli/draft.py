"""A reading as a CSV file for the user to finish. tables/summary.py reads it back."""

from pathlib import Path

from osmeter.bundle.csv_files import format_rows
from osmeter.bundle.rows import Keyed
from osmeter.catalog.discovery import metric_of
from osmeter.errors import BadInput
from osmeter.params import row_name
from osmeter.readings import Figure, Reading, Unused, line_of
from osmeter.units import scale_for


class _Line(Keyed, kw_only=True):
    value: float | None
    unit: str
    where: str
    written: str
    note: str


def write_draft(reading: Reading, path: Path) -> None:
    found: list[Figure | Unused] = [*reading.rows, *reading.unused, *reading.passed_over]
    lines = map(_line, sorted(found, key=line_of))
    content = "\ufeff".encode() + format_rows(_Line, lines)  # Excel needs the mark to see UTF-8
    if path.exists() and path.read_bytes() not in (b"", content):
        raise BadInput(f"{path} exists, and may hold your edits. Delete it, or name another file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _line(found: Figure | Unused) -> _Line:
    ours = metric_of(found.metric, found.params) is not None
    # A spreadsheet would round a long number, so it is given in the unit that suits it.
    scaled = found.unit not in ("", "cycles", "ratio")
    factor, unit = scale_for(found.value or 0, found.unit) if scaled else (1, found.unit)
    return _Line(
        found.host if isinstance(found, Figure) else "",
        found.metric if ours else "",
        found.params if ours else {},
        value=found.value and found.value / factor,
        unit=unit.replace("µ", "u"),
        where=found.where,
        written=(found.text or row_name(found.metric, found.params)).replace("|", "/"),
        note="; ".join(found.remarks) if isinstance(found, Figure) else found.reason,
    )
