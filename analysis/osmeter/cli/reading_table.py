"""What was read from someone's file, in the terminal."""

import shutil
import sys
import textwrap

from rich.console import Console
from rich.table import Table
from rich.text import Text

from osmeter.errors import printable
from osmeter.params import format_params
from osmeter.readings import Figure, LevelFigure, Reading
from osmeter.units import format_quantity, scale_for


def _width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 160


def _paragraph(text: str, indent: str = "") -> None:
    print(textwrap.fill(printable(text), _width(), initial_indent=indent, subsequent_indent="  "))


def _value(figure: Figure) -> str:
    if isinstance(figure, LevelFigure):
        return format_quantity(figure.value, figure.unit)
    factor, symbol = scale_for(figure.value, figure.unit)
    spread = f" ± {figure.spread / factor:.3g}" if figure.spread else ""
    return f"{figure.value / factor:.6g}{spread} {symbol}"


def print_reading(reading: Reading) -> None:
    unused = f", {len(reading.unused)} not used" if reading.unused else ""
    _paragraph(f"Read as {reading.source}: {len(reading.rows)} figure(s){unused}.")
    columns = {
        "Where": [row.where for row in reading.rows],
        "Host": [row.host for row in reading.rows],
        "Written": [row.text for row in reading.rows],
        "Metric": [f"{row.metric} {format_params(row.params)}" for row in reading.rows],
        "Value": [_value(row) for row in reading.rows],
        "Status": [row.status if isinstance(row, LevelFigure) else "" for row in reading.rows],
        "Note": [row.note if isinstance(row, LevelFigure) else "" for row in reading.rows],
    }
    shown = {name: cells for name, cells in columns.items() if any(cells)}
    table = Table(box=None, pad_edge=False, padding=(0, 1))
    for name in shown:
        table.add_column(name, overflow="fold", justify="right" if name == "Value" else "left")
    for cells in zip(*shown.values(), strict=True):
        table.add_row(*(Text(printable(cell)) for cell in cells))
    if shown:
        print()
        Console(width=_width(), highlight=False, emoji=False).print(table)
    print_caveats(reading)


def print_caveats(reading: Reading) -> None:
    """All that was assumed, and each row that was not used."""
    counts = ", ".join(f"{name} {count:.12g}" for name, count in reading.counts.items())
    sections = {
        "Notes:": [*filter(None, [counts]), *reading.notes, *reading.assumptions()],
        "Not used:": [f"{row.where}, '{row.text}': {row.reason}" for row in reading.unused],
    }
    for title, lines in sections.items():
        if lines:
            print(f"\n{title}")
        for line in lines:
            _paragraph(line, "- ")
