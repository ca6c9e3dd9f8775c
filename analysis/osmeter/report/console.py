"""A document's text and tables in the terminal. Every command prints its tables through this."""

import shutil
import textwrap
from typing import Literal

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from osmeter.errors import printable
from osmeter.report.document import Banner, Block, Bullets, Cell, Paragraph, Section, Table

_STYLES = {"plain": "", "good": "green", "warning": "yellow", "bad": "red", "muted": "dim"}
_PIPED_WIDTH = 160
_GAP = 2
_NARROWEST_WRAPPED = 14  # a column of text is not squeezed below this


def print_sections(sections: list[Section], unfold: bool = False) -> None:
    """Pictures are left out, and so are folded tables unless `unfold` is set."""
    console = Console(width=shutil.get_terminal_size((_PIPED_WIDTH, 0)).columns)
    for number, section in enumerate(each for top in sections for _, each in top.walk()):
        if number:
            console.print()
        if section.title and not isinstance(section.blocks[0], Banner | Table):
            _print_text(console, f"{section.title}:", "bold")
        for above, block in zip([None, *section.blocks], section.blocks, strict=False):
            if above and (isinstance(above, Table) or isinstance(block, Table)):
                console.print()
            _print_block(console, block, unfold)


def _print_block(console: Console, block: Block, unfold: bool) -> None:
    match block:
        case Banner():
            _print_text(console, f"{block.headline}.", f"bold {_STYLES[block.tone]}")
            _print_text(console, block.text)
        case Paragraph():
            _print_text(console, f"{block.lead} {block.text}".strip(), _STYLES[block.tone])
        case Bullets():
            for item in block.items:
                _print_text(console, "- " + f"{item.lead} {item.text}".strip(), _STYLES[item.tone])
        case Table() if block.folded and not unfold:
            _print_text(console, f"{block.caption} are listed by --all.", "dim")
        case Table():
            _print_text(console, block.caption, "bold")
            _print_grid(block, console.width)
            for row in (row for row in block.rows if row.note):
                _print_text(console, f"- {row.cells[0].text}: {row.note}.", _STYLES["warning"])


def _print_text(console: Console, text: str, style: str = "") -> None:
    # A path or a flag stays whole, so that it can be copied.
    wrapper = textwrap.TextWrapper(
        console.width, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False
    )
    for line in wrapper.wrap(printable(text)):
        console.print(Text(line, style), soft_wrap=True)


def _print_grid(table: Table, width: int) -> None:
    """A cell's aside follows it where nothing then has to wrap, and goes below it otherwise."""
    columns = _columns(table, beside=True)
    if sum(_width(cells) + _GAP for _, cells in columns) - _GAP > width:
        columns = _columns(table, beside=False)
    grid, least = Grid(box=None, pad_edge=False, padding=(0, _GAP // 2)), -_GAP
    for numeric, cells in columns:
        wraps = not numeric and _width(cells) > _NARROWEST_WRAPPED
        least += _GAP + (_NARROWEST_WRAPPED if wraps else _width(cells))
        justify: Literal["left", "right"] = "right" if numeric else "left"
        grid.add_column(cells[0], justify=justify, overflow="fold", no_wrap=not wraps)
    for row in zip(*(cells[1:] for _, cells in columns), strict=True):
        grid.add_row(*row)
    # Rich would cut digits off to fit. It is better to run past the edge.
    Console(width=max(width, least)).print(grid)


def _columns(table: Table, beside: bool) -> list[tuple[bool, list[Text]]]:
    """For each, whether it is numeric, and its heading and cells."""
    columns = []
    for place, column in enumerate(table.columns):
        heading, cells = Text(printable(column.title)), [row.cells[place] for row in table.rows]
        columns.append((column.numeric, [heading, *(_cell(cell, not beside) for cell in cells)]))
        if beside and any(cell.aside for cell in cells):
            columns.append((False, [Text(), *(Text(printable(c.aside), "dim") for c in cells)]))
    return columns


def _cell(cell: Cell, with_aside: bool) -> Text:
    aside = f"\n{printable(cell.aside)}" if with_aside and cell.aside else ""
    return Text.assemble((printable(cell.text), _STYLES[cell.tone]), (aside, "dim"))


def _width(cells: list[Text]) -> int:
    return max(cell_len(line) for cell in cells for line in cell.plain.split("\n"))
