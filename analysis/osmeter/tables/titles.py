"""What a table's caption, footnotes and section headings say about all its figures."""

import re
from typing import NamedTuple

from osmeter.tables.columns import MEASURED, PREDICTED
from osmeter.tables.layout import MARK, Table, has_figures, is_lone
from osmeter.tables.sheet import CAPTION, HEADING, is_prose
from osmeter.tables.terms import SIZE, parse_terms
from osmeter.tables.unit_names import without_units

_PREDICTIONS = re.compile(r"(?i)predict|estimat|expect|theor|guess")
_RESULTS = re.compile(rf"(?i){MEASURED.pattern}(?! overhead)|(?<!ted )\bresult|summary")
_MACHINE = re.compile(
    r"(?i)\bspec(?:s?\b|ific)|data ?sheet|descri|config|(?:hardware|machines?|bed)$"
)
_PART = re.compile(r"(?i)\b(?:vendor|manufacturer|processor|cpu|os|type|interface|dis[ck]|ssd)\b")
_RATING = re.compile(r"(?i)^(?!.*cache).*(?:\b(?:model|seek|rotational|capacity)\b|rpm\b|iops\b)")
_BORROWED = r"\bpaper\b|literature|(?:related|prior) work|vendor|manufacturer|advertised|published"
_SPREADS = r"^(?:standard dev|std|variance|error|minimum|worst)(?!.*(?:mean|average))"
_NOT_RESULTS = re.compile(rf"(?i){_BORROWED}|{_SPREADS}|not measured")
_STAR = re.compile(r"(?i)(?<!no )(?<!out a )\b(?:star(?:red)?|asterisk)s?\b(?: ?\(\*\))?|\(\^?\*\)")
_STYLES = r"bold|italic|parenthes|bracket|underlin|shaded|gr[ae]y|dagger|marked|denot"
_LEGEND = re.compile(rf"[^.,;()]*?(?:{MARK.pattern}|\b(?i:{_STYLES}))[^.,;()]*")
_FILE_SIZE = re.compile(rf"(?i)({SIZE.pattern}) file|file(?: size)?(?: of|:| ?=)? ({SIZE.pattern})")
_OTHER_PATH = {"loopback": "remote", "local": "remote", "remote": "local"}


class Titles(NamedTuple):
    texts: list[str]  # nearest first
    naming: tuple[str, ...]  # the parts of them that may name an operation
    legend: dict[str, set[str]]  # what each mark that the rows bear stands for
    file_size: str
    doubt: str
    is_data_sheet: bool

    def marks(self, row: str) -> list[str]:
        """What a row's marks say. Where a star means loopback, a row without one is remote."""
        said = [word for mark in MARK.findall(row) for word in self.legend.get(mark, ())]
        others = {_OTHER_PATH.get(word, "") for words in self.legend.values() for word in words}
        return said or [" ".join(others)]


def read_titles(table: Table) -> Titles:
    texts = [_STAR.sub("*", CAPTION.sub("", HEADING.sub("", t))).strip() for t in table.titles]
    legend = {mark: set[str]() for row in table.body for mark in MARK.findall(row.text)}
    for clause in _LEGEND.findall(". ".join(texts).replace("dagger", "†")):
        disowned = _NOT_RESULTS.search(clause) or _PREDICTIONS.search(clause)
        words = {"estimate"} if disowned else parse_terms(MARK.sub(" ", clause)).meanings
        legend.get("".join(MARK.findall(clause)), set()).update(words)
    # A sentence may mention anything, unless it leads up to the table.
    prose = [title for title in table.titles if is_prose(title) and not title.endswith(":")]
    short = (text for text in texts if text not in prose)
    naming = tuple(without_units(re.split(r"(?<!vs)\. ", _LEGEND.sub(" ", t))[0]) for t in short)
    size = next(("".join(found) for text in naming for found in _FILE_SIZE.findall(text)), "")
    own = " ".join([*table.headers, *(row.cell(0) for row in table.body)])
    kind = next((t for t in texts if _PREDICTIONS.search(t) or _RESULTS.search(t)), "")
    kind = "" if _RESULTS.search(f"{kind} {own}") or _PREDICTIONS.search(own) else kind
    roles = [words for words in (MEASURED, PREDICTED) if words.search(own)]
    kind = kind or next((text for text in naming if _NOT_RESULTS.search(text) and not roles), "")
    worded = (row for row in table.body if not (has_figures(row) or is_lone(row)))
    described = any(_MACHINE.search(text) and not _RESULTS.search(text) for text in naming)
    described |= any(_RATING.search(row.text) for row in table.body)
    described |= any(_PART.search(row.cell(0)) for row in worded)
    compares = len(roles) == 2 and "spec" not in own.casefold()
    doubt = kind and f"its table is of predictions or other figures than results: '{kind}'"
    return Titles(texts, naming, legend, size, doubt, described and not compares)
