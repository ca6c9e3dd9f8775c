"""Finds the tables in a sheet: their titles, their headers and their bodies."""

import re
from dataclasses import dataclass, field, replace
from itertools import dropwhile, pairwise, takewhile, zip_longest

from osmeter.tables.cells import is_figure, is_placeholder
from osmeter.tables.columns import REPEATS, is_header_cell, rank, sweep_header
from osmeter.tables.sheet import CAPTION, END_OF_TABLE, HEADING, Row, Sheet, is_prose, is_title
from osmeter.tables.terms import parse_terms
from osmeter.tables.unit_names import parse_unit, units_in

_TITLE_LINES = 3
_SPANS_TRIALS = re.compile(rf"(?i){REPEATS.pattern}|measurements|results|values|times")
MARK = re.compile(r"[*†‡§]+|(?<!10)\^[a-z\d](?!\d)|\([A-RT-Za-r]\)")
_FOOTER = re.compile(rf"(?i){MARK.pattern}|\W*(?:note|units?\b|(?:all )?\w+ (?:are )?in )")
_PART_OF_SECTION = re.compile(r"(?i)(?:\w+ )?(?:method|predict|estimat|result|analys)\w*:?")


@dataclass
class Table:
    headers: list[str] = field(default_factory=list)
    body: list[Row] = field(default_factory=list)
    above: list[Row] = field(default_factory=list)  # the lone lines since the table before
    titles: list[str] = field(default_factory=list)  # nearest first


def is_lone(row: Row) -> bool:
    """A title, a sentence or a group's name, rather than a row of cells."""
    return len(set(row.filled)) == 1 and not has_figures(row)


def has_figures(row: Row) -> bool:
    return any(map(is_figure, row.cells[len(row.filled) < 2 :]))


def find_tables(sheet: Sheet) -> list[Table]:
    """The last has no body. It holds the lines below the others."""
    rows = [row for row in sheet.rows if row.filled or row is END_OF_TABLE]
    tables = [Table()]
    lines: list[Row] = []
    for place, row in enumerate(rows):
        table, below = tables[-1], next(filter(has_figures, rows[place + 1 : place + 9]), None)
        swept = sweep_header(row) if below else []
        worded = any(row.cells[1:]) and not any(map(is_placeholder, row.cells[1:]))
        worded = worded and not has_figures(row)
        if row is END_OF_TABLE:
            tables.append(Table())
            continue
        stacks = table.headers and not (table.body or lines)
        if stacks and (swept or (worded and _continues(table, row))):
            table.headers = _stack(table.headers, swept or row.cells)
        elif swept or (worded and _is_header(row, below, not table.headers, bool(lines))):
            above = [] if table.body else [*table.above, Row("", [" ".join(table.headers)])]
            tables.append(Table(swept or row.cells, above=above + lines))
        elif is_lone(row):
            lines.append(row)
            continue
        elif not (table.headers or table.body) or any(is_title(line.text) for line in lines):
            tables.append(Table(table.headers, [row], table.above * (not table.body) + lines))
        else:
            table.body += [*lines, row]
        lines = []
    tables = [*(table for table in tables if table.body), Table(above=lines)]
    _give_titles(tables, sheet.titles)
    return [_lined_up(part) for table in tables for part in _side_by_side(table)]


def _give_titles(tables: list[Table], outer: list[str]) -> None:
    """A caption between two tables goes the way that the last table's does."""
    captions_below = any(CAPTION.match(row.text) for row in tables[-1].above[:2])
    for before, table in pairwise([Table(), *tables]):
        lines = [row.text for row in table.above if row.text]
        footers = MARK if table.body else _FOOTER
        while before.body and lines and (footers.match(lines[0]) or lines[0].startswith("^")):
            before.titles.append(lines.pop(0))
        closes = before.body and (captions_below or lines[_TITLE_LINES:])
        if closes and lines and CAPTION.match(lines[0]):
            before.titles.insert(0, lines.pop(0))
        near = list(takewhile(lambda line: not HEADING.match(line), lines[::-1][:_TITLE_LINES]))
        starts = [*filter(CAPTION.match, near), *filter(is_prose, near)]
        table.titles += near[: near.index(starts[0]) + 1] if starts else near
    outline: list[tuple[int, str]] = []
    marked = any(HEADING.match(row.text) for table in tables for row in table.above)
    for table in tables:
        for row in table.above:
            if level := _level(row.text, marked):
                outline = [(level, row.text), *(h for h in outline if h[0] < level)]
        table.titles += [*(text for _, text in outline if text not in table.titles), *outer]


def _level(line: str, marked: bool) -> int:
    """Of a section's heading, or 0. Where none is marked, any short line is one."""
    if heading := HEADING.match(line):
        return len(heading["hashes"] or heading["number"].split("."))
    short = len(line.split()) <= 6 and line[:1].isupper() and not (is_prose(line) or is_title(line))
    return 9 if _PART_OF_SECTION.fullmatch(line) else 8 if short and not marked else 0


def _side_by_side(table: Table) -> list[Table]:
    """A long table is often set in halves, each under the same headers."""
    starts = [column for column, header in enumerate(table.headers) if header == table.headers[0]]
    spans = [slice(*ends) for ends in zip(starts, [*starts[1:], None], strict=False)]
    halves = {tuple(filter(None, table.headers[span])) for span in spans}
    if len(spans) < 2 or len(halves) > 1 or len(halves.pop()) < 2:
        return [table]
    bodies = [[replace(r, cells=r.cells[s]) for r in table.body if any(r.cells[s])] for s in spans]
    return [replace(table, headers=table.headers[spans[0]], body=body) for body in bodies]


def _lined_up(table: Table) -> Table:
    """Copying drops merged cells. The trials' header and the corner can be put back."""
    headers = [*dropwhile(lambda header: not header, table.headers[::-1])][::-1]
    figures = ([c for c, cell in enumerate(row.cells, 1) if is_figure(cell)] for row in table.body)
    ends = {columns[-1] for columns in figures if columns}
    missing = max(ends) - len(headers) if headers and ends else 0
    trials = [column for column, header in enumerate(headers) if _SPANS_TRIALS.search(header)]
    if missing > 0 and len(trials) == 1:
        headers[trials[0] : trials[0]] = [headers[trials[0]]] * missing
    elif missing == 1 and rank(headers[0]) not in (0, 2) and not is_figure(table.body[0].cell(0)):
        headers.insert(0, "")
    uneven = "the rows are not all as long" if missing > 0 and trials and len(ends) > 1 else ""
    body = [replace(row, doubt=row.doubt or uneven or _doubt(row, headers)) for row in table.body]
    width = max([len(headers), *(len(row.cells) for row in body)])
    for left in range(len(headers) - 1):  # a header over figures spans those without their own
        if any(is_figure(row.cell(left)) and is_figure(row.cell(left + 1)) for row in body[:3]):
            headers[left + 1] = headers[left + 1] or headers[left]
    return replace(table, headers=headers + [""] * (width - len(headers)), body=body)


def _doubt(row: Row, headers: list[str]) -> str:
    extra = row.cells[len(headers) :] if headers else []
    cut = [right for left, right in pairwise(row.cells) if left.isdecimal() and right.isdecimal()]
    if any(re.fullmatch(r"0\d\d", thousands) for thousands in cut):
        return "a comma seems to have cut its figure in two; put quotes around that cell"
    if any(map(is_figure, extra)) or (cut and any(map(parse_unit, extra))):
        return "it has more cells than the header; put quotes around a cell that holds a comma"
    return ""


def _is_header(row: Row, below: Row | None, first: bool, apart: bool) -> bool:
    pairs = zip(row.cells, below.cells if below else [], strict=False)
    heads = [top for top, under in pairs if top and is_figure(under)]
    if any(map(is_header_cell, heads)) or sum(map(is_header_cell, row.filled)) > 1:
        return True
    # Without any usual word, a later header must look unlike a row whose figures are prose.
    known = all(parse_terms(cell).meanings or units_in(cell) for cell in heads)
    opens = known and (apart or not row.cells[0] or is_header_cell(row.cells[0]))
    return bool(heads) and (first or (opens and len(row.filled) > 1))


def _continues(table: Table, row: Row) -> bool:
    first, corner = row.cells[0], table.headers[0]
    if any(parse_unit(cell.strip("()[]")) for cell in row.filled):
        return not parse_terms(first).meanings
    fits = first in ("", corner) or (not corner and any(map(is_header_cell, row.filled)))
    worded = all(map(is_header_cell, row.filled[1:])) and any(map(is_header_cell, table.headers))
    fits = fits or (worded and len(row.filled) <= len(list(filter(None, table.headers))))
    return fits and (len(row.filled) > 1 or is_header_cell(row.filled[0]))


def _stack(upper: list[str], lower: list[str]) -> list[str]:
    """Joins two header rows. An upper cell also covers the blank ones to its right."""
    stacked, spanning = [], ""
    for top, bottom in zip_longest(upper, lower, fillvalue=""):
        spanning, below = top or spanning, f"({bottom})" if parse_unit(bottom) else bottom
        stacked.append(f"{spanning} {below}".strip() if below and below != top else top)
    return stacked
