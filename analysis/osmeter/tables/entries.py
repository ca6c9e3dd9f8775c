"""Each figure of a table, with all that the table says about it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from osmeter.tables import columns as headings
from osmeter.tables.cells import is_figure, is_placeholder, split_cell, unit_of
from osmeter.tables.columns import Claim, Columns, preferred, subject_of
from osmeter.tables.layout import Table, is_lone
from osmeter.tables.names import Name
from osmeter.tables.sheet import Row
from osmeter.tables.terms import SIZE, parse_terms
from osmeter.tables.titles import Titles, read_titles
from osmeter.tables.unit_names import units_in, without_units
from osmeter.tables.vocabulary import alternatives_to

UNCLEAR_COLUMN = "it is not clear which column is the measured one"
_DISOWNS = re.compile(r"(?i)^\W*(?:estimate|prediction|guess|not measured)\D*$")


@dataclass(frozen=True)
class Entry:
    where: str
    cell: str
    labels: list[str]  # as written: its row's names, outermost first, then its header
    name: Name
    unit_source: str = ""  # the nearest label or title that states a unit
    size: str = ""  # of the file, the buffer or the message
    doubt: str = ""
    passed_over: bool = False  # another column or row holds the measured figure
    from_data_sheet: bool = False


@dataclass
class _Line:
    row: Row
    names: list[str]  # its own first, then its groups
    role: str  # `Mean` or `Trial 2`, where the table lies on its side
    size: str
    swept: bool = False


def read_entries(table: Table) -> Iterator[Entry]:
    columns = headings.find_columns(table.headers, [row for row in table.body if not is_lone(row)])
    lines, titles = list(_lines(table, columns)), read_titles(table)
    names = [tuple(parse_terms(name).key for name in line.names) for line in lines]
    sizes = Counter(name for name, _ in set(zip(names, (n.size for n in lines), strict=True)))
    claims = []
    for name, line in zip(names, lines, strict=True):
        line.swept = bool(line.size) and (sizes[name] > 1 or not any(name))
        unit = next(iter(units_in(line.role)), None)
        trial = line.role[-1:].isdigit()
        claims.append(Claim((name, line.size), -1 if trial else headings.rank(line.role), unit))
    chosen = {place for places in preferred(claims) for place in places}
    for place, line in enumerate(lines):
        entries = _entries(line, table.headers, columns, titles)
        if place not in chosen:
            doubt = f"its row, '{line.role}', is not the measured one"
            entries = (replace(e, doubt=doubt, passed_over=bool(chosen)) for e in entries)
        yield from entries


def _lines(table: Table, columns: Columns) -> Iterator[_Line]:
    headers = table.headers
    cells = [[_name_cell(row.cell(c), headers[c]) for c in columns.names] for row in table.body]
    bare = {cell for row in cells for cell in row if not parse_terms(subject_of(cell)).literal}
    roles = {cell for cell in bare if headings.is_header_cell(cell) or units_in(cell)}
    roles = roles if len(roles) > 1 else set()  # alone, `Measurement` is the timer's overhead
    inherited, group, above, centred = [""] * len(columns.names), "", "", False
    for row, names in zip(table.body, cells, strict=True):
        if is_lone(row):
            inherited, group, above = names, row.text, ""
            continue
        size = "".join(headings.with_size_unit(row.cell(c), headers[c]) for c in columns.sizes)
        # A blank cell repeats the one above it, as far as the first cell that is filled.
        first = next((i for i, name in enumerate(names) if name), len(names) if size else 0)
        centred |= bool(first) and not (group or (inherited[0] and (size or any(inherited[1:]))))
        group = "" if not first and any(inherited[1:]) and inherited[0] == group else group
        inherited = inherited[:first] + names[first:]
        own = [name for name in reversed(inherited) if name and name not in roles]
        own += _continued(own[0], above) if len(own) == 1 and not group else []
        above = " ".join(reversed(own))
        doubt = row.doubt or ("it has no name" if names and not (any(inherited) or size) else "")
        if centred and first:
            doubt = "it is not clear which group it is in; write the group's name in each row"
        if any(is_figure(name) and not (SIZE.search(name) or name.isdecimal()) for name in names):
            doubt = "its figures start further left than the others; keep a cell for each name"
        size = size or next((found[0] for name in own if (found := SIZE.search(name))), "")
        role = " ".join(name for name in inherited if name in roles)
        yield _Line(replace(row, doubt=doubt), [*own, group] if group else own, role, size)


def _name_cell(cell: str, header: str) -> str:
    if is_placeholder(cell) or cell in ('"', "''"):
        return ""
    return f"{header} {cell}".strip() if cell.isdecimal() or SIZE.fullmatch(cell) else cell


def _continued(name: str, above: str) -> list[str]:
    """Pasted text loses its columns: `Round trip Remote`, and below it just `Loopback`."""
    own, upper = parse_terms(name), parse_terms(above)
    others = alternatives_to(own.meanings)
    # `Fork` is a whole name too, so there the name above must end in its like.
    like = parse_terms(above.rpartition(" ")[2]) if own.meanings & {"fork", "pthread"} else upper
    kept = " ".join(sorted(upper.meanings - others)).replace("icmp", "icmp or tcp")
    replaces = like.meanings & others and not (own.meanings <= upper.meanings or above[-1] == ")")
    return [kept] if kept and replaces and not (own.unknown or upper.unknown) else []


def _entries(line: _Line, headers: list[str], columns: Columns, titles: Titles) -> Iterator[Entry]:
    row, own = line.row, [headers[column] for column in columns.figures]
    cells = [_figure_cell(row, column, headers[column], columns) for column in columns.figures]
    claims = list(map(_claim, own, cells, headings.rank_columns(tuple(own))))
    chosen, varied = preferred(claims), len({claim.subject for claim in claims}) > 1
    corners, sizing = [headers[c] for c in columns.names], [headers[c] for c in columns.sizes]
    trials = [header for header in own if own.count(header) > 1 or "trial" in header.casefold()]
    # `over NFS` says which row is meant. `slower than threads`, `no NFS` and `> L3` do not.
    notes = [_DISOWNS.sub("estimate", row.cell(column)) for column in columns.notes]
    notes = [n for n in notes if parse_terms(n).key == parse_terms(n).meanings]
    notes = [note for note in notes if not re.search("[<>≤≥]", note)]
    for place, (header, whole) in enumerate(zip(own, cells, strict=True)):
        rivals = next((places for places in chosen if place in places), [])
        across = SIZE.search(header) if varied else None
        doubt = "" if rivals else f"its column, '{header}', is not the measured one"
        if len({claims[rival].unit for rival in rivals}) < len(rivals):
            named = " and ".join(f"'{own[rival]}'" for rival in rivals if own[rival])
            doubt = f"{UNCLEAR_COLUMN} ({named or 'there is no header line'})"
        doubt = doubt or ("its row and its column each give a size" if across and line.size else "")
        listed = is_figure(whole) or (rivals and (whole or len(chosen) == 1))
        for first, cell in split_cell("".join(line.names[:1]), whole) if listed else []:
            names = [first, *line.names[1:]]
            name = _name(names, subject_of(header), len(chosen) > 1, sizing)
            context = (*titles.marks(row.text), *notes, *name.headings, *map(subject_of, corners))
            swept = line.swept or bool(across)
            labels = [*names[1::-1], line.role, *(f"{s} {line.size}" for s in sizing), header]
            places = [*names, line.role, header, *corners, *trials, *titles.texts]
            yield Entry(
                where=row.where,
                cell=cell,
                labels=list(filter(None, labels)),
                name=replace(name, headings=context, titles=titles.naming, swept=swept),
                unit_source=next(filter(units_in, places), ""),
                size=across[0] if across else line.size or titles.file_size,
                doubt=row.doubt or titles.doubt or doubt,
                passed_over=bool(chosen) and not (rivals or row.doubt),
                from_data_sheet=titles.is_data_sheet,
            )


def _claim(header: str, cell: str, rank: int) -> Claim:
    terms = parse_terms(subject_of(header))
    subject = (*sorted(terms.meanings), *terms.numbers * bool(terms.meanings), *terms.sizes)
    unit = unit_of(cell) or next(iter(units_in(header)), None)
    return Claim(subject, rank, unit, is_figure(cell) and (not terms.unknown or "time" in header))


def _name(names: list[str], subject: str, several: bool, sizing: list[str]) -> Name:
    """A header's subject is part of the name if it tells columns apart, or is all of it."""
    names = list(map(without_units, names))
    while names[1:] and not parse_terms(names[0]).key and parse_terms(names[1]).key:
        names.pop(0)
    own, terms = " ".join([names[0], *map(subject_of, sizing)]), parse_terms(subject)
    if not parse_terms(names[0]).key or (several and terms.meanings):
        return Name(f"{own} {subject}", tuple(names[1:]))
    return Name(own, (subject, *names[1:]), by_title=not terms.unknown)


def _figure_cell(row: Row, column: int, header: str, columns: Columns) -> str:
    """A unit in the cell itself is nearer than the one in the unit column."""
    cell = row.cell(column)
    cell = re.sub(r"\((?=[\d.])", "(± ", cell) if headings.WITH_SPREAD.search(header) else cell
    nearest = [c for c in columns.units if c > column] or columns.units[-1:]
    unit = row.cell(nearest[0]).strip("()[]") if nearest else ""
    bare = is_figure(cell) and not cell.rstrip("*†) ")[-1:].isalpha()
    return f"{cell} {unit}" if bare and unit and not is_placeholder(unit) else cell
