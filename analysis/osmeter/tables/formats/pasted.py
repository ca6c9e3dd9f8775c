"""Text copied from a report or a terminal, where only spaces and line ends part the cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from osmeter.tables.cells import BOUND, PLACEHOLDER, PLUS_MINUS, is_placeholder, looks_like_figure
from osmeter.tables.columns import is_header_cell
from osmeter.tables.sheet import Row, Sheet, make_row, tidy
from osmeter.tables.terms import parse_terms
from osmeter.tables.unit_names import leading_unit

_LONGEST_LINE = 1000
_NUMBER = r"[.,]?\d[\d.,']*(?<![.,])(?:[eE][-+]?\d+| ?[x×] ?10\^-?\d+)?"
_START = re.compile(rf"(?:(?:{BOUND}|[~≈]) ?|-)?{_NUMBER}|{PLACEHOLDER}(?= |$)", re.IGNORECASE)
_JOINED = re.compile(rf"(?: ?(?:{PLUS_MINUS}|/) ?|-| to |~| (?=0\d\d\b)){_NUMBER}%?| ?\([^()]*\)")
_CELL = re.compile(r"\S+(?: \S+)*")
_LEADER = re.compile(r"(?<=\D)(?::|\s=|\.{3,}|\s->|\s→)[\s:=]*(?=[~≈<>]? ?[.\d])")
_NEXT_NAME = re.compile(r"[,;] +(?=[^\W\d][^,;:=]{0,60}[:=])")
_COLUMN_START = re.compile(
    r"\b(?=(?:base|hardware|hw|software|sw|estimat\w+|est|predict\w+|expected|measured|actual|mean"
    r"|average|avg|median|std|standard|sd|stdev|stddev|min|max|error|units?|notes?|comments?)\b)",
    re.IGNORECASE,
)
_LEADS_ON = re.compile(r"(?i)(?:base|est\w*\.?|measured|standard) $")
_FOLLOWS_ON = re.compile(r"(?i)hardware|hw|software|sw|error")


@dataclass(frozen=True)
class _Span:
    text: str
    start: int
    end: int


def read_sheet(text: str) -> Sheet:
    rows: list[Row] = []
    header: list[_Span] = []
    figure_columns = 0
    for number, line in _joined_lines(text):
        where = f"line {number}"
        spans = [_Span(tidy(cell[0]), *cell.span()) for cell in _CELL.finditer(line)]
        if headings := _header(spans):
            header = spans if len(spans) > 1 else []
            headings = [h for h in headings if header or not re.match("(?i)unit|note|comment", h)]
            figure_columns = sum(not _names_rows(heading) for heading in headings[1:])
            names = [*headings[: len(headings) - figure_columns], "", ""][:2]
            rows.append(make_row(where, [*names, *headings[len(headings) - figure_columns :]]))
        elif rows and _ends_name_above(line, rows[-1]):
            named = 1 if rows[-1].cells[1] else 0
            rows[-1].cells[named] = tidy(f"{rows[-1].cells[named]} {line}")
        elif header and len(spans) > 1:
            rows.append(make_row(where, _align(spans, header, figure_columns)))
        else:
            rows.append(_by_figures(where, spans, figure_columns))
    return Sheet(rows)


def _ends_name_above(line: str, above: Row) -> bool:
    """A narrow cell wraps, and leaves `(thread)` on a line of its own below the figures."""
    bracketed = re.fullmatch(r"\s*\([^()]*\)\s*", line) and parse_terms(line).meanings
    return bool(bracketed) and any(map(looks_like_figure, above.cells[2:]))


def _clauses(text: str) -> Iterator[tuple[int, str]]:
    """Each line by its number. `fork: 140 us, pthread: 15 us` counts as two."""
    for number, whole in enumerate(text.split("\n"), start=1):
        line = whole[:_LONGEST_LINE]
        parts = _NEXT_NAME.split(line)
        named = [parse_terms(_LEADER.split(part)[0]) for part in parts if _LEADER.search(part)]
        several = len(named) == len(parts) and all(w.meanings - w.foreign for w in named)
        yield from ((number, part) for part in (parts if several else [line]))


def _joined_lines(text: str) -> list[tuple[int, str]]:
    """Word and some PDF viewers put each cell on a line of its own."""
    joined: list[tuple[int, str]] = []
    in_header = False
    for number, line in _clauses(text):
        line = re.sub(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}\b)", "'", line)
        line = re.sub(r"\s", " ", line.expandtabs())  # a no-break space parts no cells
        # A bullet is no indent, which would put the name in the group above it.
        line = _LEADER.sub("  ", re.sub(r"^( *)[-*•] +(?=\S)", r"\1", line).replace('"', " "))
        plain = tidy(line)
        if plain != "-" and not plain.strip("-=_+ `"):
            continue
        terms = parse_terms(plain)
        heads = is_header_cell(plain) and terms.meanings == terms.foreign
        name, figures, _ = _split_figures(plain)
        if joined and ((heads and in_header) or (figures and not name)):
            joined[-1] = (joined[-1][0], f"{tidy(joined[-1][1])} {plain}")
        else:
            joined.append((number, line))
        in_header = heads
    return joined


def _header(spans: list[_Span]) -> list[str]:
    """The column headers, if that is what a line holds."""
    cells = [span.text for span in spans]
    if any(looks_like_figure(c) or is_placeholder(c) for c in cells):
        return []
    if len(cells) > 1:
        return cells if any(map(is_header_cell, cells)) else []
    if _split_figures(cells[0])[1] or re.match(r"(?i)\W*units?\b", cells[0]):
        return []
    headings: list[str] = []
    for part in _COLUMN_START.split(cells[0]):
        if (headings and _LEADS_ON.search(headings[-1]) and _FOLLOWS_ON.match(part)) or (
            headings and (headings[-1].count("(") > headings[-1].count(")"))
        ):
            headings[-1] += part
        else:
            headings.append(part)
    return (
        headings
        if len(headings) > 1
        and all(map(is_header_cell, headings[1:]))
        and (not headings[0] or is_header_cell(headings[0]))
        else []
    )


def _names_rows(heading: str) -> bool:
    return bool(
        re.fullmatch(r"(?i)operation|name|variant|type|kind|case|test|detail|item", heading)
    )


def _align(spans: list[_Span], header: list[_Span], figure_columns: int) -> list[str]:
    """Two name cells, then a cell for each further column of the header."""
    columns = header[len(header) - figure_columns :]
    lead = next((i for i, s in enumerate(spans) if i and _is_value(s.text)), len(spans))
    values = spans[lead:]
    cells = [span.text for span in values]
    if len(values) < len(columns):
        cells = [""] * len(columns)
        for span in values:
            overlaps = [min(span.end, c.end) - max(span.start, c.start) for c in columns]
            nearest = overlaps.index(max(overlaps))
            cells[nearest] = f"{cells[nearest]} {span.text}"
    return [*_two_names(spans[:lead]), *cells]


def _is_value(cell: str) -> bool:
    return (
        bool(_split_figures(cell)[1])
        and not _split_figures(cell)[0]
        and not parse_terms(cell).meanings
    )


def _two_names(spans: list[_Span]) -> list[str]:
    """An indented name belongs to the group above it."""
    if len(spans) == 1:
        return ["", spans[0].text] if spans[0].start > 1 else [spans[0].text, ""]
    return [" ".join(span.text for span in spans[:-1]), spans[-1].text if spans else ""]


def _by_figures(where: str, spans: list[_Span], figure_columns: int) -> Row:
    line = " ".join(span.text for span in spans)
    name, figures, tail = _split_figures(line)
    if not name or not figures:
        return make_row(where, [line])
    if figure_columns == 1 and re.fullmatch(r"\d{1,3}(?: \d{3})+\D*", " ".join(figures)):
        figures = [" ".join(figures)]
    surplus = len(figures) - figure_columns if figure_columns else _ends_of_name(figures)
    name = " ".join([name, *figures[: max(surplus, 0)]])
    figures = [*[""] * -surplus, *figures[max(surplus, 0) :]]
    figures[-1] += tail
    lead = [span for span in spans[:2] if span.text in name]
    parted = " ".join(span.text for span in lead) == name
    names = _two_names(lead if parted else [_Span(name, spans[0].start, 0)])
    remark = "it has fewer figures than the header has columns; the first are assumed to be missing"
    return make_row(where, [*names, *figures], remark if surplus < 0 else "")


def _ends_of_name(figures: list[str]) -> int:
    """With no header, `Fork - 90us` and `Sequential read 4KB 90us` each have one figure."""
    unit = leading_unit(re.sub(r"^[\d., ]+", "", figures[0]))[0]
    return int(len(figures) == 2 and (figures[0] == "-" or bool(unit and unit.base == "B")))


def _split_figures(line: str) -> tuple[str, list[str], str]:
    """A line's name, its longest run of figures, and whatever follows those."""
    best: tuple[tuple[int, bool], int, list[str], int] = ((0, False), len(line), [], len(line))
    position = 0
    for word in re.finditer(r"\S+", line):
        if word.start() < position:
            continue
        figures, position = [], word.start()
        while (end := _figure_end(line, position)) > position:
            figures.append(line[position:end].rstrip(",;"))
            position = end + 1
        strength = (len(figures), position >= len(line))
        if figures and strength >= best[0]:
            best = (strength, word.start(), figures, position - 1)
    return line[: best[1]].strip(), best[2], line[best[3] :]


def _figure_end(line: str, start: int) -> int:
    """Where the figure that starts at `start` ends, with its unit and its ±."""
    figure = _START.match(line, start)
    if figure is None:
        return start
    end = figure.end()
    while figure[0][-1].isdecimal():
        unit, rest = leading_unit(line[end:].lstrip())
        if unit:
            end = len(line[: len(line) - len(rest)].rstrip())
        joined = _JOINED.match(line, end)
        if joined is None:
            break
        end = joined.end()
    space = line.find(" ", end)
    return len(line) if space < 0 else space
