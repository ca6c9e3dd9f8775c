"""What each column of a table is for, and which of several columns or rows is the measured one."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

from osmeter.tables.cells import is_figure, is_placeholder, looks_like_figure, unit_of
from osmeter.tables.sheet import Row
from osmeter.tables.terms import SIZE, parse_terms
from osmeter.tables.unit_names import WrittenUnit, parse_unit, units_in, without_units


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(words.split())})s?(?![a-z])", re.IGNORECASE)


MEASURED = _any_of(r"meas(?:ured?|urement)? actual observed experimental expr empirical achieved")
PREDICTED = _any_of(
    r"predict\w* pred estimat\w* est expect\w* theor\w* guess\w* hardware hw software sw base "
    r"baseline spec datasheet reference ref published ideal target paper rated advertised"
)
REPEATS = _any_of(r"(?:trial|run|sample|iteration|repetition|round(?!.?trip)|attempt)(?:\W?\d+)?")
WITH_SPREAD = re.compile(r"(?i)(?<=\w) ?(?:±|\+/?-|[(\[] ?(?:sd|std|standard|\u03c3))[^()]*\)?")
_CENTRAL = _any_of(r"mean average avg ave median p50 result value real our")
_QUANTITY = _any_of(r"time latency cost overhead bandwidth throughput performance duration size")
_SIDE_FIGURE = _any_of(
    r"sd std stdev stddev dev de(?:v|riv)\w+ variance var error err \u03c3 ± ci cv uncertainty "
    r"min minimum max(?:imum)?(?!.(?:bandw|through)) low high lower upper best worst p(?!50)\d\d "
    r"percentile % percent diff difference delta gap spread margin jitter confidence"
)
_COUNT = _any_of(r"n no count id index row ratio #")
_TOTAL = _any_of(r"total elapsed overall sum")
_NAME = _any_of(
    r"operation op name metric experiment benchmark test category item task type kind variant "
    r"quantity section group component statistic"
)
_NOTE = _any_of(r"note comment remark source method\w* description status host machine date why")
_UNIT = re.compile(r"(?:\w+ )?units?(?: of \w+)?\W*", re.IGNORECASE)
_ROLES = (MEASURED, PREDICTED, REPEATS, _CENTRAL, _SIDE_FIGURE, _TOTAL)
_COUNTED = {"arg", "call", "reader", "process", "thread", "contention"}


class Columns(NamedTuple):
    names: list[int]
    sizes: list[int]  # of the file, the buffer or the message; one at most
    figures: list[int]  # predictions too
    units: list[int]
    notes: list[int]  # text that is not part of the name


class Claim(NamedTuple):
    """A column's or a row's, to hold the measured figure of its subject."""

    subject: Hashable
    rank: int  # negative when it surely does not
    unit: WrittenUnit | None
    plain: bool = True  # it has a figure, and no word that is not understood


@lru_cache(maxsize=4096)
def subject_of(label: str) -> str:
    """What a label is about: `loopback` of `Measured loopback time (ms)`."""
    rest = without_units(WITH_SPREAD.sub("", label))
    for words in () if "timer" in parse_terms(rest).meanings else _ROLES:
        rest = words.sub(" ", rest)
    bare = re.sub(r"(?i)bandwidth|throughput|size|time|overhead", " ", rest)
    telling = parse_terms(bare).meanings or parse_terms(rest).meanings & {"timer", "block size"}
    return rest if telling else bare


@lru_cache(maxsize=4096)
def is_header_cell(cell: str) -> bool:
    """Whether a cell is mostly made of the words that head columns."""
    rest = without_units(cell)
    for words in (*_ROLES, _QUANTITY, _COUNT, _NAME, _NOTE, _UNIT):
        rest = words.sub(" ", rest)
    other = is_placeholder(cell) or looks_like_figure(cell) or parse_unit(cell)
    return rest != cell and len(re.findall(r"[^\W\d]{3,}", rest)) <= 1 and not other


@lru_cache(maxsize=4096)
def rank(label: str) -> int:
    label = WITH_SPREAD.sub("", label).casefold()
    measured, central = bool(MEASURED.search(label)), bool(_CENTRAL.search(label))
    predicted, repeats = PREDICTED.search(label) or _NOTE.search(label), REPEATS.search(label)
    if _SIDE_FIGURE.search(label) or (predicted and (not measured or "/" in without_units(label))):
        return -1
    if (measured or central) and not (repeats and repeats[0][-1].isdigit()):
        return 3 + 4 * measured + 2 * central - bool(predicted or re.search("median|p50", label))
    if (units_in(label) and label != "ratio") or _QUANTITY.search(label):
        return 0 if repeats and "per" not in label else 2
    return -1 if (_COUNT.search(label) or repeats) and not re.search(r"\d", label) else 0


@lru_cache(maxsize=16)
def rank_columns(headers: tuple[str, ...]) -> list[int]:
    """A total sums its parts, `ns` goes with the cycles to its left, and a mean beats trials."""
    parts = any(rank(h) < 0 and (PREDICTED.search(h) or REPEATS.search(h)) for h in headers)
    ranks = []
    for left, header in zip(["", *headers], headers, strict=False):
        follows = rank(header) == 2 and (PREDICTED.search(left) or parse_unit(header))
        converted = follows and any(unit.cycles for unit in units_in(left))
        summed = parts and _TOTAL.search(header) and not MEASURED.search(header)
        claim = -1 if summed else rank(left if converted else header)
        trials = headers.count(header) > 1 and any(map(_CENTRAL.search, set(headers) - {header}))
        ranks.append(min(claim, 0) if trials and not converted else claim)
    return ranks


def preferred(claims: Sequence[Claim]) -> list[list[int]]:
    """For each subject, the places of its best claims. A time that is written beats cycles."""
    subjects: dict[Hashable, dict[int, Claim]] = {}
    for place, claim in enumerate(claims):
        if claim.rank >= 0:
            subjects.setdefault(claim.subject, {})[place] = claim
    chosen = []
    for rivals in subjects.values():
        others = {p: c for p, c in rivals.items() if not (c.unit and c.unit.cycles)}
        timed = any(c.plain and c.unit and c.unit.base == "ns" for c in others.values())
        rivals = others if timed else rivals
        best = max(claim.rank for claim in rivals.values())
        chosen.append([place for place, claim in rivals.items() if claim.rank == best])
    return chosen


def find_columns(headers: Sequence[str], rows: Sequence[Row]) -> Columns:
    written = (filter(None, (row.cell(c) for row in rows)) for c in range(len(headers)))
    cells = [[cell for cell in column if not is_placeholder(cell)] for column in written]
    texts, figures, units = [], [], []
    for column, header in enumerate(headers):
        if _UNIT.fullmatch(header) or (cells[column] and all(map(parse_unit, cells[column]))):
            units.append(column)
        elif _holds_figures(header, cells[column]):
            figures.append(column)
        elif cells[column]:
            texts.append(column)
    counts = [column for column in figures[:-1] if is_count(headers[column])]
    numbered = figures[:1] == [0] and figures[1:] and not texts and rank(headers[0]) <= 0
    if numbered and all(cell.isdecimal() or not is_figure(cell) for cell in cells[0]):
        counts = sorted({0, *counts})
    figures = [column for column in figures if column not in counts]
    sizes = [c for c in figures if 0 <= rank(headers[c]) < 3 and _sized(headers[c], cells[c])]
    blocks = [c for c in sizes if "block" in headers[c].casefold()]  # only 4 KiB is ours
    odd = [c for c in blocks if not all(re.match(r"4(?:096)?(?![\d.])", s) for s in cells[c])]
    sizes = [*odd, *(c for c in sizes if c not in blocks)][:1] if sizes != figures else []
    # Right of the figures, text is a note unless it is headed as a name or is wholly understood.
    terms = {column: list(map(parse_terms, cells[column])) for column in texts}
    plain = [c for c in texts if _NAME.search(headers[c]) or not _NOTE.search(headers[c])]
    telling = [c for c in texts if any(t.meanings or t.filler for t in terms[c])]
    beyond = [c for c in texts if texts[0] < min(figures, default=0) < c]
    beyond = [column for column in beyond if not _NAME.search(headers[column])]
    vague = [c for c in beyond if any(t.unknown for t in terms[c])]
    names = [c for c in telling if c in plain and c not in vague] or telling[:1] or plain[:1]
    figures, notes = [c for c in figures if c not in sizes], [c for c in texts if c not in names]
    return Columns(sorted(names + counts), sizes, figures, units, notes)


def _holds_figures(header: str, cells: list[str]) -> bool:
    figures = sum(map(is_figure, cells))
    if MEASURED.search(header) or PREDICTED.search(header):
        return figures > 0 or not any(parse_terms(cell).meanings for cell in cells)
    return figures > len(cells) / 2 or (figures > 0 and rank(header) != 0)


def _sized(header: str, cells: list[str]) -> bool:
    bases = {unit.base for unit in (*units_in(header), *filter(None, map(unit_of, cells)))}
    return bases == {"B"} or (not bases and "size" in header.casefold())


def is_count(header: str) -> bool:
    """A column such as `Number of arguments`, whose numbers are part of each row's name."""
    terms = parse_terms(without_units(header))
    counted = set() if terms.numbers else terms.meanings  # `2 args` heads a column of times
    plural = re.search(r"(?i)[^s]s\b|arg|para|#|num|count|\bno?\b", header) and rank(header) <= 0
    return "stride" in counted or bool(counted and counted <= _COUNTED and plural)


def sweep_header(row: Row) -> list[str]:
    """`Arguments | 0 | 1 | 2` and `File size (MB) | 4 | 16` head a column for each."""
    noun, points = without_units(row.cell(0)), list(filter(None, row.cells[1:]))
    cells = [with_size_unit(cell, row.cell(0)) for cell in row.cells[1:]]
    counts = [int(point) for point in points if point.isdecimal() and len(point) < 9]
    if counts == [*range(1, max(len(counts), 3) + 1)] and is_header_cell(points[-1]):
        return [f"Trial {cell}" if cell.isdecimal() else cell for cell in row.cells]
    counted = is_count(noun) and len(counts) == len(points) and counts == sorted(counts)
    about = parse_terms(noun).meanings <= {"size", "file", "memory", "payload"}
    sized = about and 0 <= rank(noun) < 3 and all(map(SIZE.fullmatch, filter(None, cells)))
    distinct = len(set(points)) == len(points) > 1 and not re.search(r"\d", noun)
    heads = distinct and (sized or (counted and (counts[0] <= 2 or "stride" in noun.casefold())))
    return ["", *(cell and f"{noun} {cell}" for cell in cells)] if heads else []


def with_size_unit(cell: str, header: str) -> str:
    unit = re.search(r"(?i)(?<![a-z])(?:[kmgt]i?b|(?:\w{4})?bytes?|b)\b", header)
    if cell and re.search(r"(?i)(?<![a-z])l(?:o?g|n)(?![a-z])", header):  # an exponent is no size
        known = re.search(r"(?i)log\W?_?2", header) and re.fullmatch(r"\d\d?", cell)
        return f"{2 ** int(cell)} {unit[0]}" if unit and known else cell
    return f"{cell} {unit[0]}" if unit and cell[-1:].isdigit() else cell
