"""An experiment's tables of predictions and of measurements."""

from osmeter.bundle.rows import SummaryRow
from osmeter.derive.stats.interval import FEWEST_ROUNDS
from osmeter.params import format_params
from osmeter.report import wording
from osmeter.report.compose.verdict import TONES, reason_text
from osmeter.report.disturbances import is_disturbed
from osmeter.report.document import Block, Bullets, Cell, Column, Paragraph, Row, Table
from osmeter.report.prediction import predicted
from osmeter.report.results import Results, ShownStatus

_SHORT_TABLE_ROWS = 12


def status_cell(results: Results, row: SummaryRow) -> Cell:
    status = results.shown_status(row)
    also = "disturbed" if status != "disturbed" and is_disturbed(row) else ""
    return Cell(status, also, TONES[status])


def _name_cell(results: Results, row: SummaryRow) -> Cell:
    return Cell(results.labels.title(row), wording.params_text(row.params))


def _median_cell(row: SummaryRow) -> Cell:
    return Cell(wording.median_text(row), wording.cycles_text(wording.median_cycles(row)))


def _numeric(*titles: str) -> list[Column]:
    return [Column(title, numeric=True) for title in titles]


def _prediction_row(results: Results, row: SummaryRow) -> Row | None:
    guess = predicted(results, row)
    if not guess.basis:
        return None
    digits = guess.digits(row.unit)

    def cell(value: float | None) -> Cell:
        if not value:
            return Cell("" if value is None else "0")
        cycles = value * results.core_hz / 1e9 if results.core_hz and row.unit == "ns" else None
        aside = wording.cycles_text(wording.rough_number(cycles, digits)) if cycles else ""
        return Cell(wording.rough(value, row.unit, digits), aside)

    ratio = ""
    if guess.total and row.value:
        ratio = f"{wording.ratio_text(row, wording.exact(guess.total), digits=2)} ×"
    parts = [cell(guess.hardware), cell(guess.software), cell(guess.total)]
    return Row([_name_cell(results, row), *parts, _median_cell(row), Cell(ratio)], guess.basis)


def prediction_table(results: Results, rows: list[SummaryRow], name: str, of: str) -> list[Block]:
    """For the headline rows, and those that the user predicted. Figures draw in the others."""
    chosen = [row for row in rows if row.headline or row.key[1:] in results.notes.predictions]
    lines = [_prediction_row(results, row) for row in chosen or rows[:_SHORT_TABLE_ROWS]]
    titles = ("Base hardware", "Software overhead", "Predicted", "Measured", "Measured ÷ predicted")
    columns = [Column("Operation"), *_numeric(*titles)]
    table = Table(f"{name}-predicted", f"{of}: predictions.", columns, list(filter(None, lines)))
    return [table.without_empty_columns()] if table.rows else []


def _measured_table(
    results: Results, rows: list[SummaryRow], name: str, caption: str, folded: bool = False
) -> Table:
    notes = [wording.own_note(row) if folded or row.status == "ok" else "" for row in rows]
    if len(rows) > 1 and notes[0] and len(set(notes)) == 1:
        caption, notes = f"{caption} Every row: {wording.sentence(notes[0])}", [""] * len(rows)
    lines = []
    for row, note in zip(rows, notes, strict=True):
        cells = [
            _name_cell(results, row),
            _median_cell(row),
            Cell(wording.interval_text(row), wording.interval_cycles(row)),
            Cell(wording.spread_text(row), wording.spread_cycles(row)),
            Cell(str(row.rounds or "")),
            status_cell(results, row),
        ]
        lines.append(Row(cells, note))
    numbers = _numeric("Median", "95% interval", "Mean ± SD", "Rounds")
    if any(row.low is None for row in rows):
        caption += f" An interval needs {FEWEST_ROUNDS} rounds."
    columns = [Column("Operation"), *numbers, Column("Status")]
    return Table(name, caption, columns, lines, folded).without_empty_columns()


def _in_order(rows: list[SummaryRow]) -> list[SummaryRow]:
    """Rows that differ only in a number are put together, with that number rising."""
    kinds: dict[str, dict[str, list[SummaryRow]]] = {}
    for row in rows:
        words = format_params({k: v if isinstance(v, str) else "" for k, v in row.params.items()})
        kinds.setdefault(row.metric, {}).setdefault(words, []).append(row)
    groups = (group for by_words in kinds.values() for group in by_words.values())
    return [
        row for group in groups for row in sorted(group, key=lambda r: sorted(r.params.items()))
    ]


def _reasons(results: Results, rows: list[SummaryRow]) -> list[Paragraph]:
    about: dict[tuple[ShownStatus, str], list[SummaryRow]] = {}
    for row in rows:
        if row.status != "ok":
            about.setdefault((row.status, wording.own_note(row)), []).append(row)
    return [
        Paragraph(
            reason_text(results.labels, group, note),
            f"{status.capitalize()}:",
            TONES[status],
        )
        for (status, note), group in about.items()
    ]


def measurement_blocks(results: Results, rows: list[SummaryRow], name: str, of: str) -> list[Block]:
    """A short table, the reason for each gap, and all the rows folded away if there are many."""
    measured = _in_order([row for row in rows if row.value is not None])
    shown = measured
    if len(measured) > _SHORT_TABLE_ROWS:
        shown = [row for row in measured if row.headline] or measured[:_SHORT_TABLE_ROWS]
    blocks: list[Block] = []
    if shown:
        blocks.append(_measured_table(results, shown, f"{name}-measured", f"{of}: measurements."))
    if len(shown) < len(measured):
        caption = f"{of}: all {len(measured):,} measurements."
        blocks.append(_measured_table(results, measured, f"{name}-all", caption, folded=True))
    if reasons := _reasons(results, rows):
        blocks.append(Bullets(reasons))
    return blocks
