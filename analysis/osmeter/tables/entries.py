"""Each measured cell of a table, with all that the table says about it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from osmeter.readings import Unused
from osmeter.tables.cells import NoFigure, is_placeholder, looks_like_figure
from osmeter.tables.columns import Columns, find_columns, is_measured, qualifier_of
from osmeter.tables.layout import Table
from osmeter.tables.names import DOMAINS, Name, UnknownName, identify
from osmeter.tables.sheet import Row
from osmeter.tables.terms import parse_terms
from osmeter.tables.unit_names import WrittenUnit, parse_unit, units_in_label

_TRIAL = re.compile(
    r"(?:(?:trial|run|round|sample) ?)?#?\d*"
    r"|(?:mean|average|avg|median|min\w*|max\w*|sd|std\w*|standard|var\w*)\.?(?: dev\w*)?[.:]?",
    re.IGNORECASE,
)
_PREDICTED_TITLE = re.compile(r"predict|estimat", re.IGNORECASE)
_CAPTION_NUMBER = re.compile(r"^\W*table [\d.]+", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    row: Row
    cell: str
    header: str
    names: list[str]  # the row's own name first, then its group and its section
    qualifier: str = ""  # from the header, when each measured column is another operation
    surroundings: list[str] = field(default_factory=list)
    units: tuple[WrittenUnit, ...] = ()  # those of the nearest place that states any
    unit_source: str = ""  # that place
    problem: str = ""
    size: str = ""  # in a sweep, the file's or buffer's, with its unit


@dataclass(frozen=True)
class Contents:
    entries: list[Entry]
    unused: list[Unused]
    figure_columns: list[list[str]]  # predictions too: they show how the file writes numbers


def read_contents(table: Table) -> Contents:
    data = [row for row in table.body if len(row.filled) > 1]
    columns = find_columns(table.headers, data)
    entries: list[Entry] = []
    unused = [_stray(row) for row in table.preamble if _mentions_figure(row.text)]
    inherited = [""] * len(columns.names)
    section: Row | None = None
    average = _average_of_trials(data, columns)
    for row, below in zip(table.body, [*table.body[1:], None], strict=True):
        if average and row is not average:
            reason = f"the average, in {average.where}, is used instead"
            unused.append(Unused(where=row.where, text=row.text, reason=reason))
            continue
        if _is_heading(row, columns):
            section = row
            inherited = [row.cell(column) for column in columns.names]
            if not _leads(row, below):
                unused.append(_stray(row))
            continue
        names = [_name_cell(row, column, table) for column in columns.names]
        inherited = _inherit(names, inherited)
        nearest_first = [*filter(None, reversed(inherited)), *([section.text] if section else [])]
        entries += _entries(row, nearest_first, table, columns)
    cells = ([row.cell(column) for row in data] for column in columns.figures)
    return Contents(entries, unused, [list(filter(looks_like_figure, each)) for each in cells])


def _average_of_trials(data: list[Row], columns: Columns) -> Row | None:
    """Where each column is an operation and each row a trial, the row that sums them up."""
    if not all(_TRIAL.fullmatch(row.cell(0)) for row in data) or set(columns.names) - {0}:
        return None
    for word in ("mean|average|avg", "median"):
        found = [row for row in data if re.match(word, row.cell(0), re.IGNORECASE)]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def _mentions_figure(line: str) -> bool:
    terms = parse_terms(_CAPTION_NUMBER.sub("", line))
    return bool(terms.numbers and terms.meanings)


def _stray(row: Row) -> Unused:
    return Unused(where=row.where, text=row.text, reason="it has no figure in a measured column")


def _is_heading(row: Row, columns: Columns) -> bool:
    return len(set(row.filled)) == 1 and row.cells.index(row.filled[0]) <= min(
        columns.names, default=0
    )


def _leads(heading: Row, below: Row | None) -> bool:
    """Whether a row without figures heads those below, rather than lacking a figure of its own."""
    title = units_in_label(heading.text)[1]
    terms = parse_terms(title)
    if below is None or terms.unknown:
        return False
    name = units_in_label(below.filled[0])[1]
    if terms.meanings <= DOMAINS:
        return True
    if _is_sibling(title, name):
        return False
    try:
        added = identify(Name(name, [title])).meanings - parse_terms(name).meanings
    except NoFigure as reason:
        return not isinstance(reason, UnknownName)
    return bool(added & terms.meanings)


def _is_sibling(title: str, name: str) -> bool:
    """`Fork` above `Pthread` is a whole name, and changes nothing in the one below."""
    try:
        upper, lower = identify(Name(title)), identify(Name(name))
        return upper.key != lower.key == identify(Name(name, [title])).key
    except NoFigure:
        return False


def _name_cell(row: Row, column: int, table: Table) -> str:
    cell = row.cell(column)
    if is_placeholder(cell) or cell in ('"', "''"):
        return ""
    if cell.isdecimal() and column < len(table.headers):
        return f"{cell} {table.headers[column]}"
    return cell


def _inherit(names: list[str], above: list[str]) -> list[str]:
    """A blank cell repeats the one above it, as far as the first cell that is filled."""
    first = next((index for index, name in enumerate(names) if name), 0)
    return above[:first] + names[first:]


def _entries(row: Row, names: list[str], table: Table, columns: Columns) -> Iterator[Entry]:
    headers = Row("", table.headers)
    if not columns.measured:
        found = ", ".join(f"'{headers.cell(column)}'" for column in columns.figures)
        problem = f"no column holds measured figures{', only ' + found if found else ''}"
        yield Entry(row, "", "", names, problem=problem)
    filled = [c for c in columns.measured if row.cell(c) and not is_placeholder(row.cell(c))]
    notes = list(filter(_is_understood, map(row.cell, columns.notes)))
    for column in filled or columns.measured[:1]:
        header = headers.cell(column)
        unit_column = columns.unit_column(column)
        unit_cell = "" if unit_column is None else row.cell(unit_column).strip("()[]")
        name_headers = [headers.cell(name) for name in columns.names]
        places = [*names, header, *name_headers, *table.titles]
        unit_source = next((place for place in places if units_in_label(place)[0]), "")
        side_by_side = len(columns.measured) > 1 or columns.sweep is not None
        yield Entry(
            size="" if columns.sweep is None else _size(row, headers, columns.sweep),
            row=row,
            cell=_with_unit(row.cell(column), unit_cell),
            header=header,
            names=names,
            qualifier=qualifier_of(header) if side_by_side else "",
            surroundings=[*notes, header, *name_headers, *table.titles],
            units=units_in_label(unit_source)[0],
            unit_source=unit_source,
            problem=_misaligned(row, table, column) or _predicted_title(table, row),
        )


def _is_understood(note: str) -> bool:
    """`over NFS` says which row is meant. `slower than threads`, `no NFS` and `> L3` do not."""
    terms = parse_terms(note)
    return not (terms.unknown or terms.asides or terms.numbers or re.search("[<>≤≥]", note))


def _size(row: Row, headers: Row, column: int) -> str:
    unit = re.search(r"[(\[](\w+)[)\]]", headers.cell(column))
    return _with_unit(row.cell(column), unit[1] if unit else "")


def _with_unit(cell: str, unit_cell: str) -> str:
    """A unit in the cell itself is nearer than the one in the unit column."""
    bare = looks_like_figure(cell) and not cell.rstrip("*†) ")[-1:].isalpha()
    return f"{cell} {unit_cell}" if bare and unit_cell and not is_placeholder(unit_cell) else cell


def _misaligned(row: Row, table: Table, column: int) -> str:
    if row.remark and column < len(table.headers) - 1:
        return "it has fewer figures than the header has columns; write - for each that is missing"
    if row.cell(column).isdecimal() and re.fullmatch(r"0\d\d", row.cell(column + 1)):
        return "a comma seems to have cut its figure in two; put quotes around that cell"
    extra = [cell for cell in row.cells[len(table.headers) :] if cell] if table.headers else []
    digits = "".join("d" if cell.isdecimal() else " " for cell in row.cells)
    split_number = "dd" in digits and any(map(parse_unit, extra))
    if split_number or any(map(looks_like_figure, extra)):
        return "it has more cells than the header; put quotes around a cell that holds a comma"
    return ""


def _predicted_title(table: Table, row: Row) -> str:
    """The nearest title that tells which it is, unless the headers or the row do."""
    own = " ".join([*table.headers, row.text])
    if _PREDICTED_TITLE.search(own) or is_measured(own):
        return ""
    for title in table.titles:
        if _PREDICTED_TITLE.search(title) and not is_measured(title):
            return f"its table is of predictions: '{title}'"
        if is_measured(title) or re.search(r"(?i)\bresults?\b", title):
            break
    return ""
