"""A document's words and tables in the terminal. Pictures are left out."""

import shutil
import sys
import textwrap

from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from osmeter.errors import printable
from osmeter.report.document import Banner, Block, Bullets, Cell, Document, Paragraph, Table

_STYLES = {"plain": "", "good": "green", "warning": "yellow", "bad": "red", "muted": "dim"}
_NARROWEST_LABEL = 20


def print_document(document: Document, unfold: bool = False) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 140
    console = Console(width=width, highlight=False, markup=False, emoji=False)
    for number, (_, section) in enumerate(document.walk()):
        if number:
            console.print()
        if not isinstance(section.blocks[0], Banner | Table):
            console.print(Text(f"{section.title}:", "bold"))
        for place, block in enumerate(section.blocks):
            if place and isinstance(block, Table):
                console.print()
            _print_block(console, block, unfold)


def _print_block(console: Console, block: Block, unfold: bool) -> None:
    match block:
        case Banner():
            _print_words(console, f"{block.headline}.", f"bold {_STYLES[block.tone]}")
            _print_words(console, block.text)
        case Paragraph():
            _print_words(console, f"{block.lead} {block.text}".strip())
        case Bullets():
            for item in block.items:
                _print_words(console, "- " + f"{item.lead} {item.text}".strip())
        case Table() if block.folded and not unfold:
            _print_words(console, f"{block.caption} are listed by --all.", "dim")
        case Table():
            _print_table(console, block)


def _print_words(console: Console, words: str, style: str = "") -> None:
    lines = textwrap.fill(
        printable(words), console.width, subsequent_indent="  ", break_on_hyphens=False
    )
    console.print(Text(lines, style), soft_wrap=True)


def _print_table(console: Console, table: Table) -> None:
    """A cell's aside follows it where the table has room for that, and goes below it where not."""
    columns = [[row.cells[n] for row in table.rows] for n in range(len(table.columns))]
    asides = [max(len(cell.aside) for cell in cells) for cells in columns]
    figures = sum(max(len(cell.text) for cell in cells) + 2 for cells in columns[1:])
    beside = _NARROWEST_LABEL + figures + sum(n + 2 for n in asides if n) <= console.width
    grid = Grid(box=None, pad_edge=False, padding=(0, 1))
    wraps = not any(column.numeric for column in table.columns)
    for place, (column, aside) in enumerate(zip(table.columns, asides, strict=True)):
        no_wrap = bool(place) and not wraps
        grid.add_column(
            column.title,
            justify="right" if column.numeric else "left",
            overflow="fold",
            no_wrap=no_wrap,
        )
        if beside and aside:
            grid.add_column(no_wrap=no_wrap)
    for row in table.rows:
        parts = (_parts(c, beside, bool(n)) for c, n in zip(row.cells, asides, strict=True))
        grid.add_row(*(text for texts in parts for text in texts))
    _print_words(console, table.caption.rstrip(".") + ":", "bold")
    console.print(grid)
    for row in table.rows:
        if row.note:
            _print_words(console, f"- {row.cells[0].text}: {row.note}.", _STYLES["warning"])


def _parts(cell: Cell, beside: bool, has_asides: bool) -> list[Text]:
    text = Text.assemble((printable(cell.text), _STYLES[cell.tone]))
    aside = Text(printable(cell.aside), "dim")
    if beside:
        return [text, aside] if has_asides else [text]
    return [Text("\n").join([text, aside]) if cell.aside else text]
