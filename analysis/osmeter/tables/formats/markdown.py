"""Tables drawn with bars: Markdown, Org, and the boxes that programs print."""

import html
import re

from osmeter.tables.cells import looks_like_figure
from osmeter.tables.formats.latex_text import plain_text
from osmeter.tables.sheet import MAX_CELL_CHARACTERS, Sheet, make_row

_BAR = re.compile(r"(?<!\\)[|│┃║]")
_RULE = re.compile(r"[-=+:|\s\u2500-\u257f]*")
_MARKUP = (
    (re.compile(r"<sup>(\S{1,3})</sup>"), r"^\1"),
    (re.compile(r"<br ?/?>"), " "),
    (re.compile(r"</?[a-z]+(?: [^<>]*)?>|~~.*?~~|\[\^\w+\]"), ""),
    (re.compile(r"\[([^\[\]]*)\]\([^()]*\)"), r"\1"),
    (re.compile(r"\$[^$]+\$"), lambda maths: plain_text(maths[0])),
    (re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3})(?=[^\s*_])(.*?[^\s\\])\1(?!\w)"), r"\2"),
    (re.compile("`"), ""),
    (re.compile(r"\\(\W)"), r"\1"),
)


def has_table(text: str) -> bool:
    """Whether bars part figures from their names, rather than turning up inside CSV cells."""
    for line in text.split("\n"):
        first, *others = _BAR.split(line, maxsplit=100)
        if not others or re.search(r'[\t;,]\W?\d|"', first[:MAX_CELL_CHARACTERS]):
            continue
        if _RULE.fullmatch(line) or any(looks_like_figure(_plain(cell)) for cell in others):
            return True
    return False


def read_sheet(text: str) -> Sheet:
    rows = []
    framed: bool | None = None
    for number, line in enumerate(text.split("\n"), start=1):
        line = line.strip().removeprefix("> ")
        if _RULE.fullmatch(line) or line.startswith(("```", "~~~", "<!--")):
            framed = framed if line else None
            continue
        cells = _BAR.split(line)
        if len(cells) > 1:
            # In a table without outer bars, a bar at the start follows a blank cell.
            framed = not cells[0] if framed is None else framed
            cells = cells[framed and not cells[0] : len(cells) - (framed and not cells[-1])]
        rows.append(make_row(f"line {number}", map(_plain, cells)))
    return Sheet(rows)


def _plain(cell: str) -> str:
    cell = cell.strip()[: 2 * MAX_CELL_CHARACTERS]
    for markup, replacement in _MARKUP:
        cell = markup.sub(replacement, cell)
    return html.unescape(cell)
