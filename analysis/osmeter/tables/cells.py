"""The figure in one cell: `110ns`, `3.4 ± 0.1 ms`, `~20 Gbps`, `300 cycles (100 ns)`."""

import re
from dataclasses import dataclass, replace

from osmeter.tables.numerals import NUMERAL
from osmeter.tables.unit_names import WrittenUnit, leading_unit

ROUGHLY = r"(?:[~≈≃=+']|about|approx(?:imately|\.)?|around|ca?\.|roughly)"
BOUND = r"(?:[<>]=?|[≤≥≪≫]|under|over|up to|at (?:most|least)|(?:less|more) than)"
PLUS_MINUS = r"(?:±|\+/?-|\+ ?/ ?-)"
PLACEHOLDER = r"(?:-+|n/?a|n\.a\.?|none|null|nan|inf|tb[da]|\?+|/|not \w+|#[\w/]+[!?]?)"

_FIGURE = re.compile(rf"(?:{BOUND}|{ROUGHLY}|[-(\[]| )*[.,]?\d", re.IGNORECASE)
_PLACEHOLDER = re.compile(PLACEHOLDER, re.IGNORECASE)
_START = re.compile(rf"(?:{ROUGHLY} ?)?(\(?)(-?)({NUMERAL}) ?", re.IGNORECASE)
_SPREAD = re.compile(
    rf"[(\[,]? ?(?:{PLUS_MINUS}|(?:sd|std\.? ?(?:dev\.?)?|stdev|\u03c3) ?[=:]?) ?({NUMERAL}) ?(%?)",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"(?:[*†‡]+|(?<!10)(?<!s)\^\w{1,2}|(?<=s)\^\w|\[\^\w+\])$")
_RANGE = re.compile(r"(?:-+|~|to|\.\.+) ?[.,]?\d")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d{1,2}[./]\d{1,2}[./]\d{2,4}$|\d{1,2}[-. ]+[A-Z][a-z]{2}$")
_PER_OPERATION = re.compile(
    r"(?:/ ?|per )(?:op(?:eration)?|(?:sys)?call|iter(?:ation)?|loop|switch|fault|page|block"
    r"|read|access|load|connection|4 ?ki?b(?: block| page)?)\b\.?",
    re.IGNORECASE,
)


class NoFigure(Exception):
    """The message says why a row cannot be used."""


@dataclass(frozen=True)
class Written:
    numeral: str
    negative: bool = False
    unit: WrittenUnit | None = None
    spread: str = ""
    spread_unit: WrittenUnit | None = None
    spread_in_percent: bool = False
    comment: str = ""  # words after the figure, which may qualify the row's name


def looks_like_figure(cell: str) -> bool:
    return bool(_FIGURE.match(cell))


def is_placeholder(cell: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(cell))


def parse_cell(cell: str) -> Written:
    """Raises NoFigure unless the cell holds exactly one figure."""
    if _DATE.match(cell):
        raise NoFigure(f"'{cell}' is a date; a spreadsheet may have made it from a number")
    if re.match(rf"{BOUND} ?[.,]?\d", cell, re.IGNORECASE):
        raise NoFigure(f"'{cell}' is a bound, not a figure")
    first, rest = _one_figure(cell, _FOOTNOTE.sub("", cell).strip())
    if _RANGE.match(rest):
        raise NoFigure(f"'{cell}' is a range; give one figure")
    if looks_like_figure(rest.lstrip("/,;| ")):
        return _same_in_other_unit(cell, first, rest)
    return first


def _one_figure(cell: str, text: str) -> tuple[Written, str]:
    start = _START.match(text)
    if start is None:
        raise NoFigure(f"'{cell}' is not a figure" if cell else "the measured cell is empty")
    unit, rest = leading_unit(text[start.end() :])
    spread_unit = None
    if spread := _SPREAD.match(rest):
        spread_unit, rest = leading_unit(rest[spread.end() :].strip())
        rest = rest.lstrip(")] ")
    elif start[1]:
        raise NoFigure(f"'{cell}' is in brackets, which may mean a negative figure or a guess")
    elif unit is None and not start[0].endswith(" "):
        rest = re.sub(r"^\(\d{1,3}\) ?", "", rest)  # the uncertain digits of 1.23(4)
    if unit is None and spread_unit is None:
        unit, rest = leading_unit(rest)
    unit = unit or spread_unit
    rest = _PER_OPERATION.sub("", rest).strip(" .")
    _check_remainder(cell, unit, rest)
    spread_text, percent = (spread[1], bool(spread[2])) if spread else ("", False)
    return Written(start[3], bool(start[2]), unit, spread_text, spread_unit, percent, rest), rest


def _check_remainder(cell: str, unit: WrittenUnit | None, rest: str) -> None:
    if not rest or rest[0] in "([" or _RANGE.match(rest) or looks_like_figure(rest.lstrip("/,;| ")):
        return
    if unit is None or rest[0] in "-+^*":
        raise NoFigure(f"'{rest}' in '{cell}' is not a unit; write ns, µs, ms, cycles or MB/s")
    if re.search(r"(?<![A-Za-z\d])\d", rest):
        raise NoFigure(f"'{cell}' holds more than one figure; give each its own row")


def _same_in_other_unit(cell: str, first: Written, rest: str) -> Written:
    """Of `300 cycles (100 ns)` the time is used. Of `35 µs (1000 runs)`, the first figure."""
    start = _START.match(rest.lstrip("/,;| [("))
    unit, after = leading_unit(start.string[start.end() :]) if start else (None, "")
    both = {unit.cycles, first.unit.cycles} if unit and first.unit else set()
    if start and unit and len(both) == 2 and not after.strip(")] "):
        return replace(first, comment="") if unit.cycles else Written(start[3], unit=unit)
    # A bracket that counts runs or bytes describes the figure; a second result does not.
    describes = after[:1].isalpha() if unit is None else first.unit and unit.base != first.unit.base
    if rest[0] in "([" and describes:
        return first
    raise NoFigure(f"'{cell}' holds more than one figure; give each its own row")
