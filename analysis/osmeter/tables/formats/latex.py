"""LaTeX tables: whole documents, one tabular, or just its rows."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from osmeter.tables.formats.latex_text import plain_text
from osmeter.tables.sheet import MAX_COLUMNS, Row, Sheet, check_length, make_row, tidy

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,400}\}){0,400}\}){0,400}\}){0,400}\}"
_OPTIONS = r"(?:\s{0,9}\[[^\[\]]{0,99}\]){0,3}"
_TABLES = r"(?:tabular[x*y]?|longtable|tabu|tblr|longtblr|xltabular|NiceTabular)"
_EDGE = re.compile(rf"\\(begin|end)\{{({_TABLES})\}}")
_WITH_WIDTH = ("tabularx", "tabular*", "tabulary", "xltabular")
_ARGUMENT = re.compile(rf"{_OPTIONS}\s{{0,99}}{_GROUP}")
_TOKEN = re.compile(r"\\(?:begin|end)\b|\\tabularnewline|\\\\\*?(?: ?\[-?[\d.]+\w\w\])?|\\.|[{}&]")
_RULES = re.compile(
    r"\\(?:(?:top|mid|bottom)rule|hline|addlinespace|end(?:first)?head|end(?:last)?foot)"
    r"(?:\[[^\[\]]{0,20}\])?"
    rf"|\\(?:cmidrule|cline|hhline|noalign|label|caption){_OPTIONS}(?:\([^()]{{0,20}}\))?{_GROUP}"
)
_MULTICOLUMN = re.compile(rf"\\multicolumn\s*\{{(\d{{1,2}})\}}\s*{_GROUP}")
_MULTIROW = re.compile(
    rf"\\multirow{_OPTIONS}\s*\{{(-?)(\d{{1,2}})\}}{_OPTIONS}\s*(?:\*|{_GROUP}){_OPTIONS}"
)
_CAPTION = re.compile(rf"\\(?:sub)?caption(?:of\{{table\}}|\*)?{_OPTIONS} ?({_GROUP})")
_LEVELS = ("chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
_SECTION = rf"\\({'|'.join(_LEVELS)})\*?{_OPTIONS} ?({_GROUP})"
_FLOAT_OR_SECTION = re.compile(rf"\\(?:begin|end)\{{(?:wrap)?(?:table|figure)\*?\}}|{_SECTION}")
_LAST_SENTENCE = re.compile(r"\b([A-Z][^.\\{}\n]{0,200}[.:])(?:[^.\w]|\\\w+|\{\w+\}){0,40}\{tabul")
_DEFINITION = re.compile(rf"\\(?:(?:re)?newcommand\*?|def) ?\{{?\\([A-Za-z]+)\}}?({_GROUP})")


def has_table(text: str) -> bool:
    rows = (line for line in text.split("\n") if "&" in line)
    return bool(_EDGE.search(text)) or any(re.search(r"\\\\ *(?:\\\w+ *)?$", r) for r in rows)


def read_sheets(text: str) -> list[Sheet]:
    text = re.sub(r"(?<!\\)%.*", "", text)
    text = re.sub(r"(?s)\\begin\{comment\}.*?(?:\\end\{comment\}|$)", _blank, text)
    macros = {found[1]: found[2] for found in _DEFINITION.finditer(text) if "#" not in found[2]}
    sheets: list[Sheet] = []
    line, position, rows_read = 1, 0, 0
    bodies = list(_bodies(text)) or [(0, len(text))]
    for (start, end), titles in zip(bodies, _titles(text, bodies), strict=True):
        line, position = line + text.count("\n", position, start), start
        rows = _rows(text[start:end], line, macros)
        check_length(rows_read := rows_read + len(rows) + 1)
        sheets.append(Sheet(rows, titles))
    return sheets


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _bodies(text: str) -> Iterator[tuple[int, int]]:
    """Where each outermost table's rows start and end."""
    depth = start = 0
    for edge in _EDGE.finditer(text):
        if edge[1] == "begin" and (depth := depth + 1) == 1:
            start = edge.end()
            for _ in range(2 if edge[2] in _WITH_WIDTH else 1):
                argument = _ARGUMENT.match(text, start)
                start = argument.end() if argument else start
        elif edge[1] == "end" and depth and (depth := depth - 1) == 0:
            yield start, edge.start()
    if depth:
        yield start, len(text)


def _titles(text: str, bodies: list[tuple[int, int]]) -> Iterator[list[str]]:
    """For each table, its caption or else the sentence before it, then its sections' headings."""
    outline: list[tuple[int, str]] = []
    starts, position = [start for start, _ in bodies], 0
    for edge in [*_FLOAT_OR_SECTION.finditer(text), None]:
        end = edge.start() if edge else len(text)
        inside = starts[bisect_left(starts, position) : bisect_left(starts, end + (not edge))]
        captions = _CAPTION.findall(text, position, end) if inside else []
        # Tables in one float share its caption, or have one each.
        captions = captions * len(inside) if len(captions) == 1 else captions
        for place, start in enumerate(inside):
            own = [f"Table: {plain_text(captions[place])}"] if len(captions) == len(inside) else []
            sentence = _LAST_SENTENCE.findall(text, max(start - 500, 0), start)[-1:]
            yield [*map(tidy, own or map(plain_text, sentence)), *(title for _, title in outline)]
        if edge and edge[1]:
            level, title = _LEVELS.index(edge[1]), f"# {tidy(plain_text(edge[2]))}"
            outline = [(level, title), *(h for h in outline if h[0] < level)]
        position = end


def _split(body: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's offset and cells. Nothing inside braces or an inner environment parts them."""
    depth = row_start = cell_start = 0
    cells: list[str] = []
    for token in _TOKEN.finditer(body):
        if token[0] in ("{", "\\begin"):
            depth += 1
        elif token[0] in ("}", "\\end"):
            depth = max(depth - 1, 0)
        elif depth == 0 and token[0].startswith(("&", "\\\\", "\\tabularnewline")):
            cells.append(body[cell_start : token.start()])
            cell_start = token.end()
            if token[0] != "&":
                yield row_start, cells
                row_start, cells = token.end(), []
    yield row_start, [*cells, body[cell_start:]]


def _rows(body: str, line: int, macros: dict[str, str]) -> list[Row]:
    body = _RULES.sub(_blank, body)
    rows: list[Row] = []
    position = 0
    for offset, sources in _split(body):
        check_length(len(rows))
        first = offset + len(sources[0]) - len(sources[0].lstrip())
        line, position = line + body.count("\n", position, first), first
        cells: list[str] = []
        for source in sources[: MAX_COLUMNS + 1]:
            source = re.sub(r"\\([A-Za-z]+)", lambda m: macros.get(m[1], m[0]), source[:2000])
            span, down = _MULTICOLUMN.search(source), _MULTIROW.search(source)
            text = plain_text(_MULTIROW.sub("", _MULTICOLUMN.sub("", source)))
            # A multirow with a negative count is written in the last of its rows.
            for row in rows[len(rows) - int(down[2]) + 1 :] if down and down[1] else []:
                row.cells[len(cells) : len(cells) + 1] = [row.cell(len(cells)) or tidy(text)]
            cells += [text, *[""] * (int(span[1]) - 1 if span else 0)]
        rows.append(make_row(f"line {line}", cells))
    return rows
