"""An experiment's predictions: how each was reached, and how the measurement compares."""

from osmeter.bundle.rows import SummaryRow
from osmeter.report import wording
from osmeter.report.compose.measurements import median_cell, name_cells, numeric
from osmeter.report.compose.prose import led
from osmeter.report.document import Block, Bullets, Cell, Column, Row, Span, Table, marked_up
from osmeter.report.prediction import predicted
from osmeter.report.results import Results
from osmeter.units import shown_unit

_CLOSE = 1.1


def main_rows(results: Results, rows: list[SummaryRow]) -> list[SummaryRow]:
    """The headline rows and those that the user predicted, or else the first with a figure."""
    chosen = [
        row
        for row in rows
        if (row.headline and row.status != "skipped") or row.key[1:] in results.notes.predictions
    ]
    return chosen or [row for row in rows if row.value is not None][:1]


def _named(results: Results, row: SummaryRow) -> Span:
    return Span("", "em", (Span(results.labels.label(row)),))


def prediction_prose(results: Results, rows: list[SummaryRow], advice: bool) -> list[Block]:
    items = []
    for row in main_rows(results, rows):
        guess = predicted(results, row)
        if guess.total is not None:
            total = wording.rough(guess.total, shown_unit(row), guess.digits(row.unit))
            items.append(
                marked_up(_named(results, row), f": {total}. {guess.basis}", *guess.reason)
            )
        elif guess.basis:
            why = guess.basis if advice else wording.without_advice(guess.basis)
            items.append(marked_up(_named(results, row), f". {wording.sentence(why)}"))
    return led([Bullets(items)] if items[1:] else [*items], "Prediction.")


def miss(results: Results, row: SummaryRow) -> float | None:
    """Measured over predicted, where both are above zero."""
    total = predicted(results, row).total
    return row.value / total if total and row.value and min(total, row.value) > 0 else None


def _two_digits(ratio: float) -> str:
    """A prediction is good for no more."""
    return wording.ratio_text(wording.exact(ratio), wording.exact(1), digits=2)


def against_prediction(results: Results, row: SummaryRow) -> str:
    ratio = miss(results, row)
    if ratio is None or (row.low is not None and row.low <= 0):
        return ""
    if 1 / _CLOSE < ratio < _CLOSE:
        return "close to the prediction"
    if ratio < 1:
        return f"{wording.rough_number(100 * ratio, 2)}% of the prediction"
    return f"{_two_digits(ratio)} times the prediction"


def result_sentences(results: Results, rows: list[SummaryRow], tabled: bool) -> list[str | Span]:
    """Where no table gives a row's spread and note, its sentence does."""
    parts: list[str | Span] = []
    for row in main_rows(results, rows):
        if row.value is None:
            continue
        spread = wording.with_unit(row, wording.spread_text(row))
        note = wording.own_note(row) if row.status == "ok" else ""
        asides = [] if tabled else [spread and f"mean {spread}", note]
        aside = "; ".join(filter(None, [*asides, "suspect" * (row.status == "suspect")]))
        figure = wording.median_text(row) + (f" ({aside})" if aside else "")
        text = ", ".join(filter(None, (figure, against_prediction(results, row))))
        parts += [" ", _named(results, row), f": {text}."]
    return parts


def _prediction_row(results: Results, row: SummaryRow, name: Cell) -> Row | None:
    guess = predicted(results, row)
    if guess.total is None:
        return None
    digits = guess.digits(row.unit)

    def cell(value: float | None) -> Cell:
        if not value:
            return Cell("" if value is None else "0")
        cycles = value * results.core_hz / 1e9 if results.core_hz and row.unit == "ns" else None
        aside = wording.cycles_text(wording.rough_number(cycles, digits)) if cycles else ""
        return Cell(wording.rough(value, shown_unit(row), digits), aside)

    ratio = f"{_two_digits(found)} ×" if (found := miss(results, row)) else ""
    parts = [cell(guess.hardware), cell(guess.software), cell(guess.total)]
    return Row([name, *parts, median_cell(results, row), Cell(ratio)])


def prediction_table(results: Results, rows: list[SummaryRow], name: str, of: str) -> list[Block]:
    chosen = main_rows(results, rows)
    named = zip(chosen, name_cells(results, chosen), strict=True)
    lines = [line for row, cell in named if (line := _prediction_row(results, row, cell))]
    titles = ("Base hardware", "Software overhead", "Predicted", "Measured", "Measured ÷ predicted")
    columns = [Column("Operation"), *numeric(*titles)]
    table = Table(f"{name}-predicted", f"{of}: predictions.", columns, lines)
    return [table.without_empty_columns()] if lines else []
