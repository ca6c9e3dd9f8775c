"""The rows of a comparison as tables."""

import math

from osmeter.catalog.discovery import spec_of
from osmeter.compare.comparison import Comparison
from osmeter.compare.components import ROWS_OF, components_of
from osmeter.compare.inconclusive import direction
from osmeter.compare.rows import RowComparison, Verdict
from osmeter.derive.stats.ratio import AbsoluteDifference
from osmeter.report.document import Cell, Column, Row, Table, Tone
from osmeter.report.wording import rough, rough_number, some
from osmeter.units import format_number, format_quantity, scale_for, shown_unit

_NARROW_MARGIN = 0.05
TONES: dict[Verdict, Tone] = {
    "differs": "bad",
    "inconclusive": "warning",
    "reproduced": "good",
    "ratio only": "muted",
    "not comparable": "muted",
}


def rows_table(
    comparison: Comparison, name: str, caption: str, rows: list[RowComparison], folded: bool = False
) -> Table:
    """Where the clocks differ, the times that a CPU bounds are given in cycles too."""
    in_cycles = [comparison.clocks_differ and _has_cycles(row) for row in rows]
    columns = [Column("Operation"), *(Column(title, numeric=True) for title in ("A", "B", "B / A"))]
    columns += [Column("In cycles", numeric=True)] * any(in_cycles) + [Column("Verdict")]
    lines, group = [], ""
    for row, cycles in zip(rows, in_cycles, strict=True):
        values = (format_quantity(value or 0, shown_unit(row)) for value in (row.a, row.b))
        cells = [Cell(row.label), *map(Cell, values), _ratio_cell(row)]
        cells += [_cycles_cell(row) if cycles else Cell()] * any(in_cycles)
        aside = "; ".join(remarks(comparison, row))
        cells.append(Cell(row.verdict, aside, TONES[row.verdict]))
        spec = spec_of(row.metric, row.params)
        title = spec.title if spec and folded else ""
        note = row.hint or (_suspects(comparison, row) if row.headline else "")
        lines.append(Row(cells, note, title if title != group else ""))
        group = title
    return Table(name, caption, columns, lines, folded)


def _has_cycles(row: RowComparison) -> bool:
    waits = components_of(row.metric, row.params) & {"disk", "link"}
    return row.a_cycles is not None and row.b_cycles is not None and not waits


def _decimals(ratio: float, margin: float | None) -> int:
    """Two places near 1, or three to show a narrow margin; three significant digits far from it."""
    magnitude = math.floor(math.log10(ratio))
    if magnitude in (-1, 0):
        return 3 if margin and margin < _NARROW_MARGIN else 2
    return 2 - magnitude


def ratio_text(ratio: float, margin: float | None = None) -> str:
    return format_number(ratio, _decimals(ratio, margin))


def _outwards(low: float, high: float, decimals: int, sign: str = "") -> str:
    step = 10.0**-decimals
    ends = math.floor(round(low / step, 6)) * step, math.ceil(round(high / step, 6)) * step
    return " to ".join(f"{end + 0.0:{sign},.{max(decimals, 0)}f}" for end in ends)


def _ratio_cell(row: RowComparison) -> Cell:
    if row.difference and row.difference.low is not None:
        return _difference_cell(row.difference, shown_unit(row))
    if row.ratio is None:
        return Cell("none")
    if row.low is None or row.high is None:
        return Cell(ratio_text(row.ratio))
    interval = _outwards(row.low, row.high, _decimals(row.ratio, row.margin))
    return Cell(ratio_text(row.ratio, row.margin), interval)


def _difference_cell(gap: AbsoluteDifference, unit: str) -> Cell:
    size = max(abs(gap.value), gap.margin) or 1
    factor, symbol = scale_for(size, unit)
    decimals = 1 - math.floor(math.log10(size / factor))
    value = f"{round(gap.value / factor, decimals) + 0.0:+,.{max(decimals, 0)}f} {symbol}"
    return Cell(value, _outwards((gap.low or 0) / factor, (gap.high or 0) / factor, decimals, "+"))


def _cycles_cell(row: RowComparison) -> Cell:
    a, b = row.a_cycles or 0, row.b_cycles or 0
    both = f"{_short(a)} → {_short(b)}"
    return Cell(ratio_text(b / a), both) if a > 0 and 0 < b / a < math.inf else Cell("", both)


def _short(cycles: float) -> str:
    factor, suffix = (1e6, "M") if cycles >= 1e6 else (1e3, "k") if cycles >= 1e4 else (1, "")
    return rough_number(cycles / factor) + suffix


def remarks(comparison: Comparison, row: RowComparison) -> list[str]:
    """What goes with a verdict."""
    letters = " and ".join(comparison.disturbed(row))
    said = (
        _direction(row),
        _own_margin(row, comparison.within),
        row.establishes,
        row.to_settle and f"needs {row.to_settle}",
        letters and f"{letters} disturbed",
    )
    return list(filter(None, said))


def _own_margin(row: RowComparison, within: float | None) -> str:
    """For a row that cannot be held to the user's."""
    if not within or row.verdict == "ratio only":
        return ""
    if row.difference:
        return f"margin {rough(row.difference.margin, shown_unit(row), 2)}"
    return f"margin {row.margin:.0%}" if row.margin and row.margin != within else ""


def _direction(row: RowComparison) -> str:
    if row.verdict != "differs" or row.unit not in ("ns", "B/s"):
        return ""
    larger = row.difference.value > 0 if row.difference else (row.ratio or 0) > 1
    return f"B {direction(larger, row.unit)}"


def _suspects(comparison: Comparison, row: RowComparison) -> str:
    """The differences that bear on such rows in particular, the narrowest first."""
    found = [d for d in comparison.differences if d.what in row.explained_by and d.part != "cpu"]
    found.sort(key=lambda difference: list(ROWS_OF).index(difference.part), reverse=True)
    return f"could come from {some(list(map(str, found)))}" if found else ""
