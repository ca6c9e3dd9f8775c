"""Tables of rows: the course's, beside the predictions, and the full one."""

from collections import Counter
from dataclasses import replace

from osmeter.bundle.rows import SummaryRow
from osmeter.derive.stats.interval import FEWEST_ROUNDS
from osmeter.params import format_params
from osmeter.report import wording
from osmeter.report.document import Cell, Column, Row, Table
from osmeter.report.prediction import predicted
from osmeter.report.results import Results
from osmeter.report.status import status_cell
from osmeter.units import shown_unit

_SHORT_TABLE_ROWS = 12
_PARTS = ("Base hardware", "Software overhead")


def numeric(*titles: str, minor: bool = False) -> list[Column]:
    return [Column(title, numeric=True, minor=minor) for title in titles]


def name_cells(results: Results, rows: list[SummaryRow]) -> list[Cell]:
    """Among others of its metric, a headline row says which it is."""
    labels, others = results.labels, Counter(row.metric for row in rows if not row.headline)
    which = (labels.worded(row) or wording.params_text(row.params) for row in rows)
    return [
        Cell(labels.label(row), text if labels.headline(row) and others[row.metric] else "")
        for row, text in zip(rows, which, strict=True)
    ]


def median_cell(results: Results, row: SummaryRow) -> Cell:
    ticks = wording.median_ticks(row, results.counter_hz)
    counts = wording.cycles_text(wording.median_cycles(row)), ticks and f"{ticks} ticks"
    return Cell(wording.median_text(row), ", ".join(filter(None, counts)))


def course_table(
    results: Results, rows: list[SummaryRow], name: str, caption: str, parts: bool = True
) -> Table:
    """Each row's prediction, with or without its two `parts`, and its measurement."""
    lines, any_own = [], False
    for row, named in zip(rows, name_cells(results, rows), strict=True):
        guess = predicted(results, row)
        any_own |= guess.own
        hardware, software, total = (guess.text(part, shown_unit(row)) for part in guess[:3])
        details = wording.interval_text(row), wording.spread_text(row), wording.median_cycles(row)
        cells = [
            named,
            *(Cell(text if parts else "", tone="muted") for text in (hardware, software)),
            Cell(total + (" †" if guess.own else "")),
            Cell(wording.median_text(row)),
            *(Cell(text, tone="muted") for text in details),
            Cell(wording.median_ticks(row, results.counter_hz), tone="muted"),
            status_cell(row, results.checks_of(row)),
        ]
        lines.append(Row(cells))
    columns = [
        Column("Operation"),
        *numeric(*_PARTS, minor=True),
        *numeric("Predicted", "Measured"),
        *numeric("95% interval", "Mean ± SD", "Cycles", "Ticks", minor=True),
        Column("Status"),
    ]
    if any(row.sd is not None for row in rows):
        caption += " The interval, mean and SD are in the measurement's unit."
    caption += " † The authors' own prediction." if any_own else ""
    return Table(name, caption, columns, lines).without_empty_columns()


def _with_notes(table: Table, rows: list[SummaryRow]) -> Table:
    """Why a row is not ok is said after its table, unless that is folded away."""
    notes = [wording.own_note(row) if table.folded or row.status == "ok" else "" for row in rows]
    if len(rows) > 1 and notes[0] and len(set(notes)) == 1:
        return replace(table, caption=f"{table.caption} Every row: {wording.sentence(notes[0])}")
    lines = [replace(line, note=note) for line, note in zip(table.rows, notes, strict=True)]
    return replace(table, rows=lines)


def _full_table(
    results: Results, rows: list[SummaryRow], name: str, caption: str, folded: bool
) -> Table:
    lines = []
    for row, named in zip(rows, name_cells(results, rows), strict=True):
        cells = [
            named,
            median_cell(results, row),
            Cell(wording.interval_text(row), wording.interval_cycles(row)),
            Cell(wording.spread_text(row), wording.spread_cycles(row)),
            Cell(str(row.rounds or "")),
            status_cell(row, results.checks_of(row)),
        ]
        lines.append(Row(cells))
    if any(row.low is None for row in rows):
        caption += f" An interval needs {FEWEST_ROUNDS} rounds."
    numbers = numeric("Median", "95% interval", "Mean ± SD", "Rounds")
    table = Table(name, caption, [Column("Operation"), *numbers, Column("Status")], lines, folded)
    return _with_notes(table.without_empty_columns(), rows)


def _measured(rows: list[SummaryRow]) -> list[SummaryRow]:
    """Rows that differ only in a number are put together, with that number rising."""
    kinds: dict[str, dict[str, list[SummaryRow]]] = {}
    for row in (row for row in rows if row.value is not None):
        words = format_params({k: v if isinstance(v, str) else "" for k, v in row.params.items()})
        kinds.setdefault(row.metric, {}).setdefault(words, []).append(row)
    groups = (group for by_words in kinds.values() for group in by_words.values())
    return [
        row for group in groups for row in sorted(group, key=lambda r: sorted(r.params.items()))
    ]


def _few(results: Results, rows: list[SummaryRow]) -> list[SummaryRow]:
    if len(rows) <= _SHORT_TABLE_ROWS:
        return rows
    chosen = [row for row in rows if row.headline or row.key[1:] in results.notes.predictions]
    return chosen or rows[:_SHORT_TABLE_ROWS]


def paper_table(results: Results, rows: list[SummaryRow], name: str, of: str) -> Table:
    measured = _measured(rows)
    few = _few(results, measured)
    caption = f"{of}." if few == measured else f"{of}: {len(few)} of {len(measured):,} rows."
    table = course_table(results, few, f"{name}-measured", caption, parts=False)
    if all((line.cells[-1].text, line.cells[-1].aside) == ("ok", "") for line in table.rows):
        lines = [Row(line.cells[:-1]) for line in table.rows]
        table = replace(table, columns=table.columns[:-1], rows=lines)
    return _with_notes(table, few)


def audit_tables(
    results: Results, rows: list[SummaryRow], name: str, of: str, short: bool = True
) -> list[Table]:
    """A `short` table, and all the rows if that is not all."""
    measured = _measured(rows)
    few = _few(results, measured) if short else []
    tables = [_full_table(results, few, f"{name}-measured", f"{of}: measurements.", False)]
    if len(few) < len(measured):
        caption = f"{of}: all {wording.count(len(measured), 'measurement')}."
        folded = len(measured) > _SHORT_TABLE_ROWS
        tables.append(_full_table(results, measured, f"{name}-all", caption, folded))
    return [table for table in tables if table.rows]
