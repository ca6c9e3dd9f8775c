"""What was read from someone's file, in the terminal."""

from osmeter.params import row_name
from osmeter.readings import Figure, LevelFigure, Reading
from osmeter.report.console import print_sections
from osmeter.report.document import Block, Bullets, Cell, Column, Paragraph, Row, Section, Table
from osmeter.report.wording import count
from osmeter.units import format_quantity, scale_for, shown_unit

_TITLES = ("Where", "Host", "Written", "Metric", "Value", "Status", "Note")


def _value(figure: Figure) -> str:
    if isinstance(figure, LevelFigure):
        return format_quantity(figure.value, figure.unit)
    factor, symbol = scale_for(figure.value, shown_unit(figure))
    spread = f" ± {figure.spread / factor:.3g}" if figure.spread else ""
    return f"{figure.value / factor:.6g}{spread} {symbol}"


def _row(figure: Figure) -> Row:
    level = (figure.status, figure.note) if isinstance(figure, LevelFigure) else ("", "")
    name = row_name(figure.metric, figure.params)
    return Row([*map(Cell, (figure.where, figure.host, figure.text, name, _value(figure), *level))])


def print_reading(reading: Reading) -> None:
    """The figures, all that was assumed, and each row that was not used."""
    unused = f", {len(reading.unused)} not used" if reading.unused else ""
    opening = f"Read as {reading.source}: {count(len(reading.rows), 'figure')}{unused}."
    blocks: list[Block] = [Paragraph(opening)]
    if reading.rows:
        columns = [Column(title, numeric=title == "Value") for title in _TITLES]
        blocks.append(Table("", "", columns, [*map(_row, reading.rows)]).without_empty_columns())
    counts = ", ".join(f"{name} {number:.12g}" for name, number in reading.counts.items())
    lists = {
        "Notes": [*filter(None, [counts]), *reading.notes, *reading.assumptions()],
        "Not used": [f"{row.where}, '{row.text}': {row.reason}" for row in reading.unused],
    }
    sections = (Section(t, "", [Bullets([*map(Paragraph, s)])]) for t, s in lists.items() if s)
    print_sections([Section("", "", blocks), *sections])
