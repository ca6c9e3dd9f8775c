"""The figure in one cell: `110ns`, `3.4 ± 0.1 ms`, `~20 Gbps`, `300 cycles (100 ns)`."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from osmeter.tables.numerals import NUMERAL
from osmeter.tables.terms import parse_terms
from osmeter.tables.unit_names import WrittenUnit, leading_unit, parse_unit
from osmeter.tables.vocabulary import alternatives_to

ROUGHLY = r"(?:[~≈≃=+']|about|approx(?:imately|\.)?|around|ca?\.|roughly)"
BOUND = r"(?:[<>]=?|[≤≥≪≫]|under|over|up to|at (?:most|least)|(?:less|more) than)"
PLUS_MINUS = r"(?:±|\+/?-|\+ ?/ ?-)"
PLACEHOLDER = r"(?:-+|n/?a|n\.a\.?|none|null|nan|inf|tb[da]|\?+|/|not \w+|#[\w/]+[!?]?)"

_LABELLED = re.compile(r"([^\W\d][\w ]{0,30}?) ?[:=] ?([~.\d].*)")
_BETWEEN = re.compile(
    r", |; ?| ?/ ?(?=[\d.~])| and |(?<=\w{4}) (?=\d)|(?<=[s)]) (?=[^\W\d]\w* ?[:=])"
)
_COMMA = r",? and |, ?| ?[/&] ?"
_LIST = re.compile(rf"(?=\b(\w+(?:(?:{_COMMA})\w+)+))")
_BRACKETED = re.compile(r" ?[(\[]([^\d()\[\]]+)[)\]]")
_FIGURE = re.compile(rf"(?:{BOUND}|{ROUGHLY}|[-(\[]| )*[.,]?\d", re.IGNORECASE)
is_placeholder = re.compile(PLACEHOLDER, re.IGNORECASE).fullmatch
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
    r"|read|access|load|connection|process|thread|4 ?ki?b(?: block| page)?)\b\.?",
    re.IGNORECASE,
)


class NoFigure(Exception):
    """The message says why a row cannot be used."""


@dataclass(frozen=True)
class Written:
    numeral: str
    sign: int = 1
    unit: WrittenUnit | None = None
    spread: str = ""
    spread_unit: WrittenUnit | None = None
    spread_in_percent: bool = False
    comment: str = ""  # words after the figure, which may qualify the row's name
    cycles: str = ""  # the bare number of `5.3 (2.1 ns)`


def looks_like_figure(cell: str) -> bool:
    return bool(_FIGURE.match(cell))


@lru_cache(maxsize=8192)
def is_figure(cell: str) -> bool:
    """`2 arguments`, `1st call` and `1. Fork` also start with a digit, but are names."""
    if not looks_like_figure(cell):
        return bool((labelled := _LABELLED.match(_BETWEEN.split(cell)[0])) and unit_of(labelled[2]))
    words = re.sub(r"^\W*[\d.,]+\)? ?", "", cell)
    return not (words[:1].isalpha() and parse_terms(cell).meanings) or bool(leading_unit(words)[0])


def unit_of(cell: str) -> WrittenUnit | None:
    try:
        return parse_cell(cell).unit
    except NoFigure:
        return None


def split_cell(name: str, cell: str) -> list[tuple[str, str]]:
    """A name for each figure in `local: 3 us, remote: 9 us`, or in `1, 4 ns` beside `L1, L2`."""
    parts = _BETWEEN.split(cell)
    labelled = [found for part in parts if (found := _LABELLED.fullmatch(part))]
    if len(labelled) == len(parts):
        return [(f"{name} {found[1]}", found[2]) for found in labelled]
    if all(unit_of(part) and parse_terms(parse_cell(part).comment).meanings for part in parts):
        return [(name, part) for part in parts]
    for listed in _LIST.findall(name):
        items = re.split(_COMMA, listed)
        alike = all(alternatives_to(parse_terms(i).meanings) or i.isdecimal() for i in items)
        if alike and len(items) == len(parts):
            unit = re.sub(NUMERAL, "", parts[-1], count=1) if not unit_of(parts[0]) else ""
            figures = [*(part + unit for part in parts[:-1]), parts[-1]]
            return [(name.replace(listed, i), f) for i, f in zip(items, figures, strict=True)]
    return [(name, cell)]


@lru_cache(maxsize=8192)
def parse_cell(cell: str) -> Written:
    """Raises NoFigure unless the cell holds exactly one figure."""
    if _DATE.match(cell):
        raise NoFigure(f"'{cell}' is a date; a spreadsheet may have made it from a number")
    if re.match(rf"{BOUND} ?[.,]?\d", cell, re.IGNORECASE):
        raise NoFigure(f"'{cell}' is a bound, not a figure")
    text = _BRACKETED.sub(lambda found: f" {found[1]}" if parse_unit(found[1]) else found[0], cell)
    first, rest = _one_figure(cell, _FOOTNOTE.sub("", text).strip())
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
    sign = -1 if start[2] else 1
    return Written(start[3], sign, unit, spread_text, spread_unit, percent, rest), rest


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
    if start and unit and not (first.unit or unit.cycles) and unit.base == "ns" and after == ")":
        return Written(start[3], unit=unit, cycles=first.numeral)
    # A bracket that counts runs, or uses another unit, describes the figure. A like one is a rival.
    describes = after[:1].isalpha() if unit is None else first.unit and unit != first.unit
    if rest[0] in "([" and describes:
        return first
    raise NoFigure(f"'{cell}' holds more than one figure; give each its own row")
