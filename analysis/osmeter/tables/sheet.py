"""Rows of plain-text cells: what every kind of file is reduced to."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from osmeter.errors import BadInput

MAX_ROWS = 20_000
MAX_COLUMNS = 100
MAX_CELLS = 400_000
MAX_CELL_CHARACTERS = 300
CAPTION = re.compile(r"^\W*(?:Tab(?:le|\.)|TABLE) ?(?:[\dIVX][\d.IVX-]*(?:[:.]|$| (?![a-z]))|:)")
_SECTION_NUMBER = r"(?P<number>(?:\d\d?|[A-H])(?:\.\d\d?)*)\.? (?=[A-Z](?:[^\d.]|(?<=L)\d){2,60}$)"
HEADING = re.compile(rf"^(?:(?P<hashes>#+) |{_SECTION_NUMBER})")

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+")
_POWER_OF_TWO = re.compile(r"(?<![\w.,])2\^([1-4]\d\b|\d\d?(?= ?[KMG]?i?B\b))")
_PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060", "")
    | {"\u2044": "/", "\u2215": "/", "\u223c": "~"}
)
# What UTF-8 signs become in a spreadsheet that opened the file as Windows-1252.
_GARBLED = {"Âµ": "µ", "Î¼": "μ", "Â±": "±"}


@dataclass(frozen=True)
class Row:
    where: str  # "line 4"
    cells: list[str]
    doubt: str = ""  # why its cells may not be under their headers

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        return " | ".join(self.filled)

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


END_OF_TABLE = Row("", [])


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    titles: list[str] = field(default_factory=list)  # a caption, then its sections' headings
    separator: str = ""  # of a CSV file


def is_title(line: str) -> bool:
    return bool(CAPTION.match(line) or HEADING.match(line))


def is_prose(line: str) -> bool:
    return (line.endswith(".") or len(line.split()) > 10) and not is_title(line)


def tidy(text: str) -> str:
    """One spelling for each sign, and single spaces."""
    text = text.strip()[:MAX_CELL_CHARACTERS]
    if not text.isascii():
        for garbled, sign in _GARBLED.items():
            text = text.replace(garbled, sign)
        # NFKC would make the footnote in 35¹ a third digit.
        text = _SUPERSCRIPT.sub(lambda raised: "^" + raised[0].translate(_RAISED), text)
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    if not text.isprintable():
        text = "".join(character if character.isprintable() else " " for character in text)
    return _POWER_OF_TWO.sub(lambda power: str(2 ** int(power[1])), " ".join(text.split()))


def make_row(where: str, cells: Iterable[str], doubt: str = "") -> Row:
    given = list(cells)
    if any(cell.strip() for cell in given[MAX_COLUMNS:]):
        raise BadInput(f"{where} has more than {MAX_COLUMNS} columns. Give just the results table.")
    # A cell of dashes is a rule in a drawn table; a lone dash stands for a missing figure.
    tidied = [tidy(cell) for cell in given[:MAX_COLUMNS]]
    return Row(where, ["" if re.fullmatch(r"[-=_:+ ]{3,}", c) else c for c in tidied], doubt)


def check_length(count: int, limit: int = MAX_ROWS, things: str = "rows") -> None:
    if count > limit:
        raise BadInput(f"it has more than {limit:,} {things}. Give just the results table.")
