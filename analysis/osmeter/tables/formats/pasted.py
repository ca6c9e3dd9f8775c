"""Text copied from a report or a terminal, where only spaces and line ends part the cells."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from osmeter.tables.cells import BOUND, PLACEHOLDER, PLUS_MINUS, is_figure
from osmeter.tables.columns import REPEATS, is_header_cell, rank, sweep_header
from osmeter.tables.sheet import END_OF_TABLE, Row, Sheet, is_prose, is_title, make_row, tidy
from osmeter.tables.terms import SIZE, parse_terms
from osmeter.tables.unit_names import leading_unit

_LONGEST_LINE = 1000
_NUMBER = r"[.,]?\d[\d.,']*(?<![.,])(?:[eE][-+]?\d+| ?[x×] ?10\^-?\d+)?"
_START = re.compile(rf"(?:(?:{BOUND}|[~≈]) ?|-)?{_NUMBER}|{PLACEHOLDER}(?= |$)", re.IGNORECASE)
_JOINED = re.compile(rf"(?: ?(?:{PLUS_MINUS}|/) ?|-| to |~| (?=0\d\d\b)){_NUMBER}%?| ?\([^()]*\)")
_CELL = re.compile(r"\S+(?: \S+)*")
_LEADER = re.compile(r"(?<=\D)(?::|\s=|\.{3,}|\s->|\s→)[\s:=]*(?=[~≈<>]? ?[.\d])")
_NEXT_NAME = re.compile(r"[,;] +(?=[^\W\d][^,;:=]{0,60}[:=])")
_COLUMN_START = re.compile(
    r"(?i) (?=(?:(?<!base )(?<!ed )(?:hardware|hw|software|sw)|base|estimat\w+|est|predict\w+|min"
    r"|expected|measure\w+|actual|(?<!measured )(?:mean|average|avg|median)|std\w*|sd|max"
    r"|standard|trials?|(?<!standard )error|units?|notes?|comments?)\b(?![^(]*\)))"
    r"|(?:(?<=\))|(?<=size)|(?<=_bytes)|(?<=arguments)|(?<=processes)) (?![(\[]|of |in )"
)
_NAMES_ROWS = re.compile(r"(?i)operation|name|variant|type|kind|case|test|detail|item")
_UNPLACED = "it has fewer figures than the header has columns; write - for each that is missing"


class _Span(NamedTuple):
    """Text between wide gaps."""

    start: int
    end: int
    text: str = ""


_Line = tuple[int, list[_Span]]


def read_sheet(text: str) -> Sheet:
    lines = _lines(text)
    rows: list[Row] = []
    place = figure_columns = 0
    while place < len(lines):
        where, spans = f"line {lines[place][0]}", lines[place][1]
        if block := _aligned_block(lines, place):
            rows += [END_OF_TABLE, *_aligned_rows(block), END_OF_TABLE]
            figure_columns = 0
        elif headers := _header(spans):
            names = [*takewhile(_NAMES_ROWS.fullmatch, headers)] or headers[:1]
            figure_columns = len(headers) - len(names)
            rows.append(make_row(where, [*[*names, ""][:2], *headers[len(names) :]]))
        else:
            rows.append(_by_figures(where, spans, figure_columns))
            figure_columns = figure_columns or len(sweep_header(rows[-1])[2:])
        place += len(block) or 1
    for above, row in pairwise(rows):  # a narrow cell wraps, and leaves `(thread)` on the next line
        if above.filled[1:] and re.fullmatch(r"\([^()]*\)|[a-z][a-z ()]{0,20}", row.text):
            named = int(bool(above.cell(1)) and not is_figure(above.cell(1)))
            above.cells[named] = f"{above.cells[named]} {row.text}"
            row.cells.clear()
    return Sheet(rows)


def _clauses(text: str) -> Iterator[tuple[int, str]]:
    """Each line by its number. `fork: 140 us, pthread: 15 us` counts as two."""
    for number, whole in enumerate(text.split("\n"), start=1):
        line = whole[:_LONGEST_LINE]
        parts = _NEXT_NAME.split(line)
        named = [parse_terms(_LEADER.split(part)[0]) for part in parts if _LEADER.search(part)]
        several = len(named) == len(parts) and all(w.meanings - w.foreign for w in named)
        yield from ((number, part) for part in (parts if several else [line]))


def _lines(text: str) -> list[_Line]:
    """Word and some PDF viewers put each cell on a line of its own; those are joined."""
    joined: list[tuple[int, str]] = []
    in_header = False
    for number, line in _clauses(text):
        line = re.sub(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}\b)", "'", line)
        line = re.sub(r"\s", " ", line.lstrip("\f").expandtabs())  # a no-break space is no gap
        plain = tidy(line)
        if plain != "-" and not plain.strip('-=_+ `"'):
            continue
        # A bullet is no indent, which would put the name in the group above it.
        line = _LEADER.sub("  ", re.sub(r"^( *)[-*•] +(?=\S)", r"\1", line).replace('"', " "))
        terms, alone = parse_terms(plain), "  " not in line.rstrip()
        heads = alone and is_header_cell(plain) and terms.meanings == terms.foreign
        if joined and ((heads and in_header) or (alone and _split_figures(plain)[1] == [plain])):
            joined[-1] = (joined[-1][0], f"{tidy(joined[-1][1])} {plain}")
        else:
            joined.append((number, plain if is_title(plain) else line))
        in_header = heads
    spans = ([_Span(*cell.span(), tidy(cell[0])) for cell in _CELL.finditer(s)] for _, s in joined)
    return [(n, found) for (n, _), found in zip(joined, spans, strict=True) if found]


def _is_data(spans: list[_Span]) -> bool:
    return len(spans) > 1 and any(is_figure(span.text) for span in spans)


def _aligned_block(lines: list[_Line], start: int) -> list[_Line]:
    """A line of headers and the rows below it, where wide gaps part the cells."""
    end, first = start, [span.text for span in lines[start][1]]
    opens = first[1:] and (not _is_data(lines[start][1]) or _heads_sweep(first))
    for place in range(start + 1, len(lines) if opens else 0):
        (number, spans), texts = lines[place], [span.text for span in lines[place][1]]
        wraps = number == lines[place - 1][0] + 1 and len(texts) < len(first)
        below = [s for n, s in lines[place + 1 : place + 2] if n == number + 1 and texts[1:]]
        worded = [[cell.text for cell in s] for s in (spans, *below) if not _is_data(s)]
        titled = not _is_data(spans) and any(sum(map(is_header_cell, w)) > 1 for w in worded)
        heads = _heads_sweep(texts) or titled
        apart = len(texts) == 1 and (len(texts[0].split()) > 6 or is_title(texts[0]))
        if apart or place - end > 12 or (end > start and heads and not wraps):
            break
        if _is_data(spans) or (end > start and (texts[1:] or (wraps and end == place - 1))):
            end = place
    return lines[start : end + 1] if end > start else []


def _heads_sweep(cells: list[str]) -> bool:
    return bool(sweep_header(Row("", cells)) or (cells[2:] and sweep_header(Row("", ["", *cells]))))


def _aligned_rows(block: list[_Line]) -> Iterator[Row]:
    """Columns are where cells overlap. A row with two cells in one column is in doubt."""
    top, body = [block[0][1]], block[1:]
    data = [spans for _, spans in body if _is_data(spans)]
    left = min(spans[0].end for spans in data)
    while not _is_data(spans := body[0][1]):
        group = not spans[1:] and parse_terms(spans[0].text).meanings
        named = spans[0].start < left and (group or any(line[0].start < left for line in top))
        if named and (group or not all(is_header_cell(s.text) for s in spans[1:] or spans)):
            break
        top.append(body.pop(0)[1])
    # Where blank lines part the rows, the lines between them are one row, whose cells wrap.
    follow = {number + 1 for number, _ in body}
    named_rows = [n for n, spans in body if _is_data(spans) and spans[0].start < left]
    spaced = 2 * len(follow.intersection(named_rows)) < len(named_rows) > 1
    corner = [""] if top[0][0].start >= left else []
    in_order = len(top) == 1 and {len(s) for _, s in body} - {1} == {len(corner) + len(top[0])}
    heads = [span for span in top[-1] if not REPEATS.fullmatch(span.text.partition(" ")[0])]
    columns: list[_Span] = []
    for span in sorted(span for spans in (heads, *data) for span in spans):
        start = columns.pop() if columns and span.start < columns[-1].end else span
        columns.append(_Span(start.start, max(start.end, span.end)))
    if len(columns) < len(corner) + len(top[0]):  # a wide cell joined two
        columns = [_Span(0, left)] * len(corner) + top[0]
    headers = corner + [span.text for span in top[0]] if in_order else _headers(top, columns)
    rows = [Row(f"line {block[0][0]}", headers)]
    margins = {spans[0].start for _, spans in body if len(spans) == 1 and not spaced}
    for (_, above), (number, spans) in pairwise([body[0], *body]):
        if spans[0].start in margins and spans[0].start < above[0].start < spans[0].start + 6:
            rows.append(Row("", ["-"]))  # the indent ends, and with it the group
        if not (spaced and number in follow and len(spans) < len(headers)):
            rows.append(Row(f"line {number}", [""] * len(headers)))
        places = range(len(spans)) if in_order else [_nearest(span, columns) for span in spans]
        for place, span in zip(places, spans, strict=True):
            rows[-1].cells[place] += f" {span.text}"
        if len(set(places)) < len(spans):
            rows[-1] = replace(rows[-1], doubt="its cells do not line up with the headers")
    return (make_row(row.where, row.cells, row.doubt) for row in rows)


def _headers(top: list[list[_Span]], columns: list[_Span]) -> list[str]:
    """Above headers that repeat, as in `Mean SD Mean SD`, each title spans the nearest."""
    headers = [""] * len(columns)
    for spans, below in pairwise([*top, []]):
        spanning = len({span.text for span in below}) < len(below) > len(spans) + 1
        pairs = [(c, spans[_nearest(columns[c], spans)]) for c in range(1, len(columns))]
        for column, span in pairs if spanning else [(_nearest(s, columns), s) for s in spans]:
            headers[column] += f" {span.text}"
    return headers


def _nearest(span: _Span, others: list[_Span]) -> int:
    overlaps = [min(span.end, other.end) - max(span.start, other.start) for other in others]
    return overlaps.index(max(overlaps))


def _header(spans: list[_Span]) -> list[str]:
    """The column headers, if that is what a line holds."""
    text = " ".join(span.text for span in spans).removeprefix("# ")
    parts = [span.text for span in spans] if spans[1:] else _COLUMN_START.split(text)
    other = _split_figures(text)[1] or re.match(r"(?i)\W*units?\b", text) or is_title(text)
    worded = not (other or is_prose(parts[-1])) and all(map(is_header_cell, parts[1:]))
    parts = [part for part in parts if not re.match("(?i)unit|note|comment", part)]
    return [""] * (rank(parts[0]) not in (0, 2)) + parts if worded and parts[1:] else []


def _by_figures(where: str, spans: list[_Span], figure_columns: int) -> Row:
    """Two cells of names, then the figures. An indented name belongs to the group above it."""
    line = " ".join(span.text for span in spans)
    name, figures, tail = _split_figures(line)
    if len(figures) < (1 if name else 2) or is_title(line) or (name + tail).split()[10:]:
        return make_row(where, [line])
    if name and figure_columns == 1 and re.fullmatch(r"\d{1,3}(?: \d{3})+\D*", " ".join(figures)):
        figures = [" ".join(figures)]
    # With no header, `Fork - 90us` and `Sequential read 4KB 90us` each have one figure.
    in_name = figures[0] == "-" or (SIZE.fullmatch(figures[0]) and not SIZE.fullmatch(figures[-1]))
    expected = figure_columns or (1 if name and in_name and not figures[2:] else len(figures))
    surplus = len(figures) - expected
    name = " ".join([name, *figures[: max(surplus, 0)]]).strip()
    figures = [*[""] * -surplus, *figures[max(surplus, 0) :]]
    figures[-1] += tail
    lead = [span.text for span in spans[:2]]
    names = ["", name] if spans[0].start > 1 and not is_figure(name) else [name, ""]
    names = lead if lead[1:] and " ".join(lead) == name else names
    unplaced = surplus < 0 or (tail and spans[2:] and not figure_columns)
    return make_row(where, [*names, *figures], _UNPLACED if unplaced else "")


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
