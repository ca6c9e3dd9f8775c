"""Numbers with decimal points or commas and thousands separators."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from osmeter.errors import BadInput

_DIGITS = r"(?:\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+)"
_POWER = r"(?:[eE][-+]?\d{1,2}(?!\d)| ?[x×*·⋅] ?10\^\(?[-+]?\d{1,2}(?!\d)\)?)"
NUMERAL = rf"{_DIGITS}{_POWER}?"
UNSETTLED = "and the other figures do not show which"

_PARTS = re.compile(rf"({_DIGITS})(?:(?:[eE]|.*\^\(?)([-+]?\d+)\)?)?")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_IN_CELL = re.compile(rf"(?<![\w^]){NUMERAL}")
_UNMARKED = re.compile(r"\d{5,}|\d{1,3}(?:[ ']\d{3})+")
_OTHER = {".": ",", ",": "."}
_NAMES = {".": "point", ",": "comma"}
# Groups of two are India's: 1,23,456.
_WITH_DECIMAL_MARK = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other} ']\d{{2,3}})*[{other} ']\d{{3}})(?:[{mark}]\d+)?"
    )
    for mark, other in _OTHER.items()
}


class AmbiguousNumber(BadInput):
    """Nothing in the file says whether a separator marks decimals or thousands."""


@dataclass(frozen=True)
class Convention:
    decimal_mark: str | None = None  # None when the file shows neither, or both
    evidence: str = ""

    def value(self, numeral: str, whole: bool = False) -> float | None:
        """None for a malformed numeral. `whole` says that it counts something, such as cycles."""
        parts = _PARTS.fullmatch(numeral)
        if parts is None:
            return None
        digits, exponent = parts[1], parts[2] or "0"
        marks = _possible_marks(digits, scientific=bool(parts[2]))
        if not marks:
            return None
        mark = marks[0]
        if self.needed_for(numeral):
            mark = self.decimal_mark or ("." if whole and "," in digits else "")
        if not mark:
            thousands, decimal = re.sub(r"\D", "", digits), digits.replace(",", ".") + "0"
            raise AmbiguousNumber(
                f"'{numeral}' may be {thousands} or {decimal[:-1]}, {UNSETTLED}. "
                f"Write {thousands} or {decimal}."
            )
        plain = re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".")
        return float(f"{plain}e{exponent}")

    @staticmethod
    def needed_for(numeral: str) -> bool:
        return bool(_EITHER.fullmatch(numeral))


def _possible_marks(digits: str, scientific: bool) -> list[str]:
    marks = [mark for mark, form in _WITH_DECIMAL_MARK.items() if form.fullmatch(digits)]
    return [mark for mark in marks if mark in digits] or marks if scientific else marks


def find_convention(columns: Iterable[list[str]], separator: str) -> Convention:
    """The decimal mark that a file's columns of figures show, or failing that its layout."""
    shown: dict[str, str] = {}
    hints = _Hints()
    for cells in columns:
        numerals = [numeral for cell in cells for numeral in _IN_CELL.findall(cell)]
        for numeral in numerals:
            parts = _PARTS.fullmatch(numeral)
            marks = _possible_marks(parts[1], scientific=bool(parts[2])) if parts else []
            if len(marks) == 1:
                shown.setdefault(marks[0], numeral)
        hints.add_column(numerals, bare=numerals == cells)
    if len(shown) == 1:
        ((mark, example),) = shown.items()
        return _with_mark(mark, f"in {example}")
    return Convention() if shown else hints.convention(separator)


def _with_mark(mark: str, reason: str) -> Convention:
    return Convention(mark, f"the decimal mark is a {_NAMES[mark]}, as {reason}")


@dataclass
class _Hints:
    """What there is to go by when no figure shows the decimal mark outright."""

    undecided: set[str] = field(default_factory=set)
    whole: bool = False
    unmarked: str = ""  # a large number whose thousands have neither a comma nor a point
    padded: dict[str, str] = field(default_factory=dict)  # 15.250 among whole numbers, by its mark

    def add_column(self, numerals: list[str], bare: bool) -> None:
        """A spreadsheet formats a column alike, so its figures speak for each other."""
        undecided = list(filter(Convention.needed_for, numerals))
        whole = any(map(str.isdecimal, numerals))
        self.undecided.update(numeral[-4] for numeral in undecided)
        self.whole |= whole
        if undecided:
            self.unmarked = next(filter(_UNMARKED.fullmatch, numerals), self.unmarked)
        if bare and whole:
            self.padded |= {numeral[-4]: numeral for numeral in undecided if numeral[-1] == "0"}

    def convention(self, separator: str) -> Convention:
        if len(self.undecided) == 1 and self.unmarked:
            return _with_mark(min(self.undecided), f"{self.unmarked} has none for its thousands")
        if separator == ",":
            return _with_mark(".", "commas separate the columns")
        if len(self.undecided) == 2 and len(self.padded) == 1:
            ((mark, example),) = self.padded.items()
            return _with_mark(_OTHER[mark], f"{example} is among whole numbers")
        if separator == ";":
            # Spreadsheets part columns with semicolons where the comma is the decimal mark.
            commas = self.undecided == {","}
            return _with_mark(",", "semicolons separate the columns") if commas else Convention()
        if self.undecided == {"."} and not self.padded:
            return _with_mark(".", "no figure has a comma")
        if self.undecided == {","} and self.whole:
            return Convention(".", "commas mark thousands, as the other figures are whole numbers")
        return Convention()
