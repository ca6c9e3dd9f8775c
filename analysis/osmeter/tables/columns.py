"""What each column of a table is for, judged by its header and by what it holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from osmeter.tables.cells import is_placeholder, looks_like_figure
from osmeter.tables.sheet import Row
from osmeter.tables.terms import parse_terms
from osmeter.tables.unit_names import leading_unit, parse_unit, units_in_label


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(words.split())})s?(?![a-z])", re.IGNORECASE)


_MEASURED = _any_of(r"measured meas measurement actual observed experimental empirical achieved")
_CENTRAL = _any_of(r"mean average avg median p50 result value real our")
_MEDIAN = _any_of(r"median p50")
_QUANTITY = _any_of(r"time latency cost overhead bandwidth throughput performance duration size")
_PREDICTED = _any_of(
    r"predict\w* pred estimat\w* est expect\w* theor\w* guess\w* hardware hw software sw base "
    r"baseline spec datasheet reference ref published ideal target paper"
)
_SIDE_FIGURE = _any_of(
    r"sd std stdev stddev dev deviation variance var error err \u03c3 ± ci cv margin uncertainty "
    r"min minimum max maximum low high lower upper best worst p(?!50)\d\d percentile % percent "
    r"diff difference delta gap spread"
)
_COUNT = _any_of(r"n no count trial run sample iteration round repetition id index row ratio #")
_REPEATS = _any_of(r"count trial run sample iteration repetition")
_TOTAL = _any_of(r"total elapsed")
_NAME = _any_of(
    r"operation op name metric experiment benchmark test category item task type kind variant "
    r"quantity section group component"
)
_NOTE = _any_of(r"note comment remark source method\w* description status host machine date why")
_UNIT = re.compile(r"(?:\w+ )?units?(?: of \w+)?\W*", re.IGNORECASE)
_SWEPT = re.compile(r"(?i)(?:(?:file|array|buffer|working.set) ?)?size(?: ?[(\[]\w+[)\]])?")
HEADER_WORDS = (_MEASURED, _CENTRAL, _QUANTITY, _PREDICTED, _SIDE_FIGURE, _COUNT, _NAME, _NOTE)


@dataclass(frozen=True)
class Columns:
    names: list[int]
    figures: list[int]  # all that hold numbers, predictions too
    measured: list[int]  # several when they are alike, or each has its own qualifier
    units: list[int]
    notes: list[int]  # text that is not part of the name
    sweep: int | None = None  # of sizes, which tell the rows apart where no name does

    def unit_column(self, measured: int) -> int | None:
        to_the_right = (column for column in self.units if column > measured)
        return next(to_the_right, self.units[-1] if self.units else None)


def is_header_cell(cell: str) -> bool:
    """Whether a cell is mostly made of the words that head columns."""
    if is_placeholder(cell) or looks_like_figure(cell):
        return False
    rest = units_in_label(cell)[1]
    for words in HEADER_WORDS:
        rest = words.sub(" ", rest)
    if _UNIT.fullmatch(cell):
        return True
    return rest != cell and len(re.findall(r"[^\W\d]{3,}", rest)) <= 1 and not parse_unit(cell)


def is_measured(text: str) -> bool:
    return bool(_MEASURED.search(text))


def qualifier_of(header: str) -> str:
    """What is left to qualify a name: `loopback` of `Measured loopback bandwidth (MB/s)`."""
    rest = units_in_label(header)[1]
    for words in (_MEASURED, _CENTRAL, _QUANTITY):
        rest = words.sub(" ", rest)
    return " ".join(re.findall(r"[^\W_]+", rest)) if parse_terms(rest).meanings else ""


def _rank(header: str) -> int:
    """How surely a column holds the measured figure; negative when it surely does not."""
    if _SIDE_FIGURE.search(re.sub(r"(?i)(mean|average|avg)\W*(±|\+/?-).*", r"\1", header)):
        return -1
    if (_PREDICTED.search(header) or _NOTE.search(header)) and not is_measured(header):
        return -1
    central = 2 * bool(_CENTRAL.search(header)) - bool(_MEDIAN.search(header))
    if _MEASURED.search(header):
        return 6 + central
    if central:
        return 3 + central
    if (units_in_label(header)[0] and header.casefold() != "ratio") or _QUANTITY.search(header):
        return 2
    return -1 if _COUNT.search(header) and not re.search(r"\d", header) else 0


def find_columns(headers: Sequence[str], rows: Sequence[Row]) -> Columns:
    width = max([len(headers), *(len(row.cells) for row in rows)])
    headers = [*headers, *[""] * (width - len(headers))]
    texts, figures, units = [], [], []
    for column, header in enumerate(headers):
        cells = [c for row in rows if (c := row.cell(column)) and not is_placeholder(c)]
        if _UNIT.fullmatch(header) or (cells and all(map(parse_unit, cells))):
            units.append(column)
        elif _holds_figures(header, cells):
            figures.append(column)
        elif cells:
            texts.append(column)
    counts = [column for column in figures[:-1] if is_count(headers[column])]
    figures = [column for column in figures if column not in counts]
    names = _name_columns(texts, figures, headers, rows)
    sweep = next((c for c in figures[:-1] if not names and _SWEPT.fullmatch(headers[c])), None)
    measured = _measured([column for column in figures if column != sweep], headers)
    notes = [column for column in texts if column not in names]
    return Columns(sorted(names + counts), figures, measured, units, notes, sweep)


def _holds_figures(header: str, cells: list[str]) -> bool:
    figures = sum(map(is_figure, cells))
    if _MEASURED.search(header) or _PREDICTED.search(header):
        return figures > 0 or not any(parse_terms(cell).meanings for cell in cells)
    return bool(cells) and figures >= len(cells) / 2


def is_figure(cell: str) -> bool:
    """`2 arguments`, `1st call` and `1. Fork` also start with a digit, but are names."""
    if not looks_like_figure(cell):
        return False
    words = re.sub(r"^\W*[\d.,]+\)? ?", "", cell)
    return not (words[:1].isalpha() and parse_terms(cell).meanings) or bool(leading_unit(words)[0])


def is_count(header: str) -> bool:
    """A column such as `Number of arguments`, whose numbers are part of each row's name."""
    terms = parse_terms(header)
    counted = set() if terms.numbers else terms.meanings  # `2 args` heads a column of times
    plural = re.search(r"(?i)s\b|#|num|count", header)
    nouns = {"arg", "reader", "process", "thread", "contention"}
    return bool(counted and counted <= nouns and plural and _rank(header) <= 0)


def _name_columns(
    texts: list[int], figures: list[int], headers: list[str], rows: Sequence[Row]
) -> list[int]:
    def telling(column: int) -> bool:
        parsed = [parse_terms(row.cell(column)) for row in rows if row.cell(column)]
        beyond_figures = figures and min(texts) < min(figures) < column
        if beyond_figures and not _NAME.search(headers[column]):
            return all(terms.meanings and not terms.unknown for terms in parsed)
        return any(terms.meanings or terms.filler for terms in parsed)

    plain = [c for c in texts if _NAME.search(headers[c]) or not _NOTE.search(headers[c])]
    return list(filter(telling, plain)) or list(filter(telling, texts))[:1] or texts[:1]


def _measured(figures: list[int], headers: list[str]) -> list[int]:
    ranks = {column: _rank(headers[column]) for column in figures}
    if any(_REPEATS.search(headers[column]) and ranks[column] < 0 for column in figures):
        # Beside a count of iterations, a total is that of them all.
        ranks |= {column: -1 for column in figures if _TOTAL.search(headers[column])}
    best = max([0, *ranks.values()])
    return [
        column
        for column, rank in ranks.items()
        if rank == best or (rank >= 0 and best < 6 and qualifier_of(headers[column]))
    ]
