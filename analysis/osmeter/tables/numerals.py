"""Numbers with decimal points or commas and thousands separators."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from osmeter.errors import BadInput

_DIGITS = r"(?:\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+)"
_POWER = r"(?:[eE][-+]?\d{1,2}(?!\d)| ?[x×*·⋅] ?10\^\(?[-+]?\d{1,2}(?!\d)\)?)"
NUMERAL = rf"{_DIGITS}{_POWER}?"

_PARTS = re.compile(rf"({_DIGITS})(?:(?:[eE]|.*\^\(?)([-+]?\d+)\)?)?")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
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
                f"'{numeral}' may be {thousands} or {decimal[:-1]}, and the other figures do not "
                f"settle which. Write {thousands} or {decimal}."
            )
        plain = re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".")
        return float(f"{plain}e{exponent}")

    @staticmethod
    def needed_for(numeral: str) -> bool:
        return bool(_EITHER.fullmatch(numeral))


def _possible_marks(digits: str, scientific: bool) -> list[str]:
    marks = [mark for mark, form in _WITH_DECIMAL_MARK.items() if form.fullmatch(digits)]
    return [mark for mark in marks if mark in digits] or marks if scientific else marks


def find_convention(numerals: Iterable[str], separator: str) -> Convention:
    """The decimal mark that a file's figures show, or failing that its layout."""
    shown: dict[str, str] = {}
    undecided, whole = set(), False
    for numeral in numerals:
        parts = _PARTS.fullmatch(numeral)
        marks = _possible_marks(parts[1], scientific=bool(parts[2])) if parts else []
        if len(marks) == 1:
            shown.setdefault(marks[0], numeral)
        elif Convention.needed_for(numeral):
            undecided.add(numeral[-4])
        whole = whole or numeral.isdecimal()
    if len(shown) == 1:
        ((mark, example),) = shown.items()
        return Convention(mark, f"the decimal mark is a {_NAMES[mark]}, as in {example}")
    return Convention() if shown else _from_layout(undecided, whole, separator)


def _from_layout(undecided: set[str], whole: bool, separator: str) -> Convention:
    if separator == ",":
        return Convention(".", "the decimal mark is a point, as commas part the columns")
    if separator == ";":
        # Spreadsheets part columns with semicolons where the comma is the decimal mark.
        evidence = "the decimal mark is a comma, as semicolons part the columns"
        return Convention(",", evidence) if undecided == {","} else Convention()
    if undecided == {"."}:
        return Convention(".", "the decimal mark is a point, as no figure has a comma")
    if undecided == {","} and whole:
        return Convention(".", "commas mark thousands, as the other figures are whole numbers")
    return Convention()
