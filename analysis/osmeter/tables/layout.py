"""Finds the tables in a sheet: their titles, their headers and their bodies."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest

from osmeter.tables.cells import is_placeholder
from osmeter.tables.columns import is_count, is_figure, is_header_cell
from osmeter.tables.sheet import Row, Sheet
from osmeter.tables.terms import parse_terms
from osmeter.tables.unit_names import parse_unit, units_in_label

_TITLE_LINES = 3
_FOOTER = re.compile(r"\W*(?:table \d|note|units?\b|(?:all )?\w+ (?:are )?in )", re.IGNORECASE)


@dataclass
class Table:
    titles: list[str] = field(default_factory=list)  # nearest first
    headers: list[str] = field(default_factory=list)
    body: list[Row] = field(default_factory=list)
    preamble: list[Row] = field(default_factory=list)  # lone lines above it


def find_tables(sheet: Sheet) -> list[Table]:
    rows = [row for row in sheet.rows if row.filled]
    tables = [Table()]
    for row, below in zip(rows, _next_with_figures(rows), strict=True):
        table = tables[-1]
        if counted := _counted_header(row):
            tables.append(_start_table(table, counted))
        elif table.headers and not table.body and _continues_header(table.headers, row):
            table.headers = _stack(table.headers, row.cells)
        elif _is_header(row, below, first=not table.headers):
            tables.append(_start_table(table, row))
        else:
            table.body.append(row)
    for table in tables:
        if not table.headers:
            while table.body and len(table.body[0].filled) == 1 and _is_title(table.body[0]):
                table.titles.insert(0, table.body.pop(0).text)
    found = [table for table in tables if table.body]
    if len(found) == 1:
        found[0].titles += _take_footers(found[0])
    for table in found:
        table.titles += [sheet.title] if sheet.title else []
    return [part for table in found for part in _side_by_side(table)]


def continue_headers(tables: list[Table]) -> list[str]:
    """A table that goes on over a page may not repeat its headers. Says where that was assumed."""
    places = []
    for above, table in pairwise(tables):
        width = max((len(row.cells) for row in table.body), default=0)
        if not table.headers and width == len(above.headers) > 2:
            table.headers = above.headers
            places.append(table.body[0].where)
    return places


def _counted_header(row: Row) -> Row | None:
    """`Arguments | 0 | 1 | 2` heads a column for each count."""
    noun, *cells = row.cells
    if len(cells) < 3 or not all(map(str.isdecimal, cells)) or not is_count(noun):
        return None
    counts = list(map(int, cells))
    if counts[0] > 1 or counts != sorted(set(counts)):
        return None
    return Row(row.where, ["", *(f"{count} {noun}" for count in counts)])


def _side_by_side(table: Table) -> list[Table]:
    """A long table is often set in halves, each under the same headers."""
    first = next(filter(None, table.headers), None)
    starts = [column for column, header in enumerate(table.headers) if header == first]
    spans = [slice(*ends) for ends in zip(starts, [*starts[1:], None], strict=False)]
    halves = {tuple(filter(None, table.headers[span])) for span in spans}
    if len(spans) < 2 or len(halves) > 1 or len(halves.pop()) < 2 or starts[0]:
        return [table]
    return [
        Table(
            table.titles,
            table.headers[span],
            [replace(row, cells=row.cells[span]) for row in table.body if any(row.cells[span])],
            table.preamble,
        )
        for span in spans
    ]


def has_figures(row: Row) -> bool:
    return len(row.filled) > 1 and any(map(is_figure, row.cells))


def _next_with_figures(rows: list[Row]) -> list[Row | None]:
    following: list[Row | None] = []
    nearest = None
    for row in reversed(rows):
        following.append(nearest)
        nearest = row if has_figures(row) else nearest
    return following[::-1]


def _is_header(row: Row, below: Row | None, first: bool) -> bool:
    if has_figures(row) or not any(row.cells[1:]):
        return False
    above_figures = [
        cell
        for column, cell in enumerate(row.cells)
        if below and cell and not is_placeholder(cell) and is_figure(below.cell(column))
    ]
    if any(map(is_header_cell, above_figures)) or sum(map(is_header_cell, row.filled)) > 1:
        return True
    # Without any usual word, a later header must look unlike a row whose figures are prose.
    opens = first or not row.cells[0] or is_header_cell(row.cells[0])
    return bool(above_figures) and opens and (len(row.filled) > 1 or first)


def _continues_header(upper: list[str], row: Row) -> bool:
    if has_figures(row) or not any(row.cells[1:]):
        return False
    units = [cell for cell in row.filled if parse_unit(cell.strip("()[]"))]
    if units and not parse_terms(row.cells[0]).meanings:
        return True
    repeats_or_blank = row.cells[0] in ("", upper[0])
    fills_gap = not upper[0] and is_header_cell(row.cells[0])
    heads = len(row.filled) > 1 or is_header_cell(row.filled[0])
    return (repeats_or_blank or fills_gap) and heads and not any(map(is_placeholder, row.filled))


def _stack(upper: list[str], lower: list[str]) -> list[str]:
    """Joins two header rows. An upper cell also covers the blank ones to its right."""
    stacked, spanning = [], ""
    for top, bottom in zip_longest(upper, lower, fillvalue=""):
        spanning = top or spanning
        below = f"({bottom})" if parse_unit(bottom) else "" if is_placeholder(bottom) else bottom
        stacked.append(f"{spanning} {below}".strip() if below and below != top else top)
    return stacked


def _start_table(previous: Table, header: Row) -> Table:
    """The lone lines just above a header belong to the table that it starts."""
    lines: list[Row] = []
    while previous.body and len(previous.body[-1].filled) == 1:
        lines.append(previous.body.pop())
    titles = [line.text for line in lines[:_TITLE_LINES]]
    if not previous.body and not lines:
        titles = [" ".join(previous.headers), *previous.titles]
    return Table(titles, header.cells, preamble=lines[::-1])


def _is_title(row: Row) -> bool:
    return bool(parse_terms(row.text).unknown or units_in_label(row.text)[0])


def _take_footers(table: Table) -> list[str]:
    footers = []
    while table.body and len(table.body[-1].filled) == 1 and _FOOTER.match(table.body[-1].text):
        footers.append(table.body.pop().text)
    return footers
