"""A name reduced to its meanings, so that spelling, order and filler no longer matter."""

import difflib
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

from osmeter.tables.vocabulary import vocabulary

_NUMBERING = re.compile(r"^(?:[-*•#>]+ ?|\(?[a-z]\) |\d+(?:\.\d+)*[.)] |\d+(?:\.\d+)+ )+")
_AMOUNT = r"(?<![a-z\d.,])\d+(?:[.,]\d+)*[ -]?(?:[kmgt]i?b?|[kmg]?bytes?|b)\b(?!/)"
SIZE = re.compile(rf"{_AMOUNT}(?![ -](?:block|page|stride|chunk))", re.IGNORECASE)
_ASIDE = re.compile(rf"(?:{_AMOUNT}|\d+[ -]?bits?)(?: (?:packet|page|payload|message|buffer)s?)?")
_STRIDE = re.compile(r"(\d+)[ -]?(?:b|bytes?)\b")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]?")
_TOKEN = re.compile(r"[^\W_]+")
_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_LONGEST_SPELLING = 3
_SHORTEST_CORRECTED_WORD = 6


@dataclass
class Terms:
    meanings: set[str] = field(default_factory=set)
    filler: set[str] = field(default_factory=set)
    unknown: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    bracketed_numbers: list[int] = field(default_factory=list)
    sizes: list[str] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)  # unknown words in brackets
    corrected: list[str] = field(default_factory=list)  # "bandwith as bandwidth"

    @property
    def foreign(self) -> set[str]:
        return self.meanings & {*vocabulary().foreign, *vocabulary().statistics}

    @cached_property
    def key(self) -> frozenset[str]:
        """Alike for names that differ only in their sizes."""
        numbers = map(str, self.numbers + self.bracketed_numbers)
        return frozenset([*self.meanings, *self.unknown, *self.asides, *numbers])

    @cached_property
    def literal(self) -> frozenset[str]:
        return self.key | set(self.sizes)


@cache
def _spellings() -> dict[str, list[str]]:
    """For each spelling, the meanings that it stands for; none for filler."""
    known = vocabulary()
    plain = {word for operation in known.operations for word in operation.meanings} - {"sweep"}
    spellings = {word: [word] for word in [*plain, *known.foreign, *known.statistics]}
    for meaning, others in known.meanings.items():
        spellings |= {spelling: meaning.split() for spelling in [meaning, *others]}
    return spellings | {word: [] for word in known.filler}


def _known_form(phrase: str) -> str | None:
    return next((p for p in (phrase, phrase.removesuffix("s")) if p in _spellings()), None)


@lru_cache(maxsize=8192)
def _correct_typo(word: str) -> str | None:
    """The known word of which this is a typo."""
    if len(word) < _SHORTEST_CORRECTED_WORD:
        return None
    alike = [s for s in _spellings() if s[0] == word[0] and abs(len(s) - len(word)) <= 1]
    swapped = [spelling for spelling in alike if sorted(spelling) == sorted(word)]
    return next(iter(swapped or difflib.get_close_matches(word, alike, n=1, cutoff=0.85)), None)


def _tokens(text: str, terms: Terms) -> list[str]:
    tokens: list[str] = []
    for token in _TOKEN.findall(text):
        if _known_form(token):
            tokens.append(token)
        elif len(parts := re.findall(r"\d+|\D+", token)) > 1 and all(
            part.isdecimal() or _known_form(part) for part in parts
        ):
            tokens += parts  # 0args, arg3
        elif corrected := _correct_typo(token):
            terms.corrected.append(f"'{token}' as '{corrected}'")
            tokens += corrected.split()
        else:
            tokens.append(token)
    return tokens


def _add(text: str, terms: Terms, bracketed: bool) -> None:
    tokens = _tokens(text, terms)
    while tokens:
        phrases = (" ".join(tokens[:length]) for length in range(_LONGEST_SPELLING, 0, -1))
        known = next(filter(None, map(_known_form, phrases)), None)
        words = _spellings()[known] if known else tokens[:1]
        if known and not words:
            terms.filler.add(known)
        elif words[0].isdecimal():
            (terms.bracketed_numbers if bracketed else terms.numbers).append(int(words[0]))
        elif known:
            terms.meanings.update(words)
        else:
            (terms.asides if bracketed else terms.unknown).append(words[0])
        del tokens[: len(known.split()) if known else 1]


@lru_cache(maxsize=8192)
def parse_terms(name: str) -> Terms:
    # `ThreadCreation` is two words, and `getPid` one.
    text = _TOKEN.sub(lambda w: _CAMEL_CASE.sub(" " * (not _known_form(w[0].lower())), w[0]), name)
    text = unicodedata.normalize("NFKD", text.casefold())
    text = "".join(character for character in text if not unicodedata.combining(character))
    text = re.sub(r"\^\w\b|'s\b", "", _NUMBERING.sub("", text))
    text = _STRIDE.sub(r"\1", text) if "stride" in text else text
    terms = Terms(sizes=_ASIDE.findall(text))
    text = re.sub(r"/ ?(?=byte|arg|param)", " per ", _ASIDE.sub(" ", text))
    _add(_BRACKETS.sub(" ", text), terms, bracketed=False)
    for aside in _BRACKETS.findall(text):
        _add(aside, terms, bracketed=True)
    return terms
