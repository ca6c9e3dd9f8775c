"""CSV and TSV.

csv.Sniffer is misled by title lines and decimal commas, so the separator is the one that parts the
most lines into a name and a figure.
"""

import csv
import re
from collections.abc import Iterator

from osmeter.errors import BadInput
from osmeter.tables.cells import looks_like_figure
from osmeter.tables.sheet import MAX_CELL_CHARACTERS, Row, Sheet, make_row

_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_LINES = 300


def read_sheet(text: str) -> Sheet | None:
    """None when no separator makes a table of the text."""
    lines = text.split("\n")
    if declared := _DECLARED.match(text):
        return Sheet(list(_rows(lines, declared[1]))[1:], separator=declared[1])
    sample = lines[:_SAMPLE_LINES]
    scores = {mark: _score(sample, mark) for mark in "\t;," if mark in text}
    if not any(scores.values()) and _is_spaced_csv(sample):
        return Sheet(list(_rows(lines, " ")), separator=" ")
    separator = max(scores, key=lambda mark: scores[mark], default="")
    # A comma also turns up in prose and in thousands, so it must part more lines than gaps do.
    figures, gaps = (sum(bool(re.search(p, s)) for s in sample) for p in (r"\d", r"\w {3,}\d"))
    needed = {",": max(figures / 3, gaps), ";": gaps}.get(separator, 0)
    if not separator or scores[separator] <= needed:
        return None
    rows = list(_rows(lines, separator))
    return Sheet(_close_gaps(rows) if separator == "\t" else rows, separator=separator)


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    quote = "'" if all(re.match(r"'.*'\W", line + "\n") for line in lines[:5] if line) else '"'
    reader = csv.reader(
        (line + "\n" for line in lines),
        delimiter=separator,
        quotechar=quote if quote != separator else None,
        skipinitialspace=separator != " ",
    )
    line = 1
    try:
        for cells in reader:
            if sum(cell.count("\n") for cell in cells) > 2 and _holds_rows(cells, separator):
                raise BadInput(f"line {line} opens a quote that it does not close. Close it.")
            yield make_row(f"line {line}", cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"line {line} is not CSV ({error}). Look for an unclosed quote.") from error


def _holds_rows(cells: list[str], separator: str) -> bool:
    """Whether a quoted cell holds what look like further rows of the table."""
    inner = [line for cell in cells for line in cell.split("\n")[1:] if line]
    return all(separator in line for line in inner)


def _score(lines: list[str], separator: str) -> int:
    """Lines that split into a name and a figure, or into figures under as many headers."""
    score = header_width = 0
    for line in lines:
        unquoted = re.sub(r'"[^"]*"', lambda quoted: quoted[0].replace(separator, " "), line)
        cells = [
            cell.strip(" '\"")[:MAX_CELL_CHARACTERS] for cell in unquoted.split(separator, 100)
        ]
        figures = sum(map(looks_like_figure, cells))
        named = any(re.search(r"[^\W\d]", c) and not looks_like_figure(c) for c in cells)
        header_width = header_width if figures or not named else len(cells)
        # In `fork: 120,5 us` the comma is a decimal mark.
        cut = separator == "," and re.match(r'[^,"]*[\s;:=]\W?\d+,\d', line)
        fits = len(cells) == header_width or (named and not cut)
        score += bool(len(cells) > 1 and figures and fits)
    return score


def _is_spaced_csv(lines: list[str]) -> bool:
    """As R writes tables: single spaces part the cells, and quotes hold longer ones together."""
    widths = {re.sub(r'"[^"]*"', "", line).count(" ") for line in lines if line}
    return len(widths) == 1 and widths != {0} and any(line.count('"') > 1 for line in lines)


def _close_gaps(rows: list[Row]) -> list[Row]:
    """Someone who lines columns up by hand types as many tabs as it takes."""
    table = [row for row in rows if len(row.filled) > 1]
    ends = {max(i for i, cell in enumerate(row.cells) if cell) for row in table}
    widths, counts = ({len(r.cells) for r in table}, {len(r.filled) for r in table})
    if len(ends) == 1 or len(widths) == 1 or len(counts) > 1:
        return rows
    return [Row(row.where, row.filled) for row in rows]
