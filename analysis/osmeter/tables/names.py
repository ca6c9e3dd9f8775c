"""Which metric, with which parameters, a figure's name means."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from osmeter.catalog.discovery import headlines, metric_of, specs
from osmeter.params import Params, format_params, includes, parse_param, row_name
from osmeter.tables.cells import NoFigure
from osmeter.tables.terms import Terms, parse_terms
from osmeter.tables.vocabulary import Operation, vocabulary
from osmeter.units import Unit

_DOMAINS = frozenset({"memory", "network", "file"})
_IMPLIED_BY_UNIT = {"B/s": "bandwidth", "B": "size", "Hz": "frequency"}
_TELLING_FILLER = frozenset({"latency", "access", "block"})
_PAIR = re.compile(r"(\w+) ?= ?([^\s;,()]+)")


@dataclass(frozen=True)
class Name:
    """What a file says about one figure. Nearer words come first."""

    own: str  # every word of it must fit
    headings: tuple[str, ...] = ()  # within the table: its header, its groups
    titles: tuple[str, ...] = ()  # the caption and the sections' headings
    by_title: bool = True  # whether those may name the operation
    swept: bool = False  # it is one of several that differ by a size
    units: frozenset[Unit] = frozenset()


@dataclass(frozen=True)
class Match:
    metric: str
    params: Params
    remarks: list[str] = field(default_factory=list)
    operation: Operation | None = None
    ambiguity: str = ""  # why it is still more than one row
    explained: tuple[frozenset[str], ...] = ()  # of each heading and title
    firmness: int = 0  # 0 if only a title names it, 1 if the table does, 2 if its own words do

    @property
    def row(self) -> str:
        return row_name(self.metric, self.params)

    @cached_property
    def unit(self) -> Unit:
        metric = metric_of(self.metric, self.params)
        assert metric
        return metric.unit


def spelled_out(labels: list[str]) -> Match | None:
    """For a name such as `task.create kind=thread`; a headline row may supply what it omits."""
    metric, _, rest = re.sub(r"[(\[:,]", " ", " ".join(labels[:1]).casefold()).partition(" ")
    rest += "".join(f" {label.casefold()}" for label in labels[1:] if "=" in label)
    rest = re.sub(r"(?<==)(?:[lo]\d|ram)\b", lambda value: value[0].upper(), rest)  # L1, O2, RAM
    params = {key: parse_param(value) for key, value in _PAIR.findall(rest)}
    plain = not (params or re.search("[._]", metric))
    if plain or re.search(r"\w", _PAIR.sub("", rest)) or metric_of(metric, params) is None:
        return None
    if isinstance(params.get("size"), str):
        raise NoFigure("its size is not a number of bytes")
    rows = [h.params for h in headlines() if h.metric == metric and includes(h.params, params)]
    if not rows or params in rows:
        return Match(metric, params)
    usual = (o.assume for o in vocabulary().operations if o.metric == metric and o.assume)
    rows = [row for assumed in usual for row in rows if includes(row, assumed | params)] or rows
    if unsaid := [key for row in rows for key in row if row[key] != rows[0].get(key)]:
        raise NoFigure(f"its params do not give {unsaid[0]}")
    return Match(metric, rows[0])


@lru_cache(maxsize=4096)
def identify(name: Name) -> Match:
    """The one reading of a name. Raises NoFigure when there is none, or several."""
    own, matches = parse_terms(name.own), _matches(name)
    foreign = set().union(*(parse_terms(heading).foreign for heading in name.headings))
    # A spec's own name holds unless the words round it make it something else.
    if (named := _spec_named(own)) and name.units <= {named.unit} and not (name.swept or foreign):
        alone = [match.row for match in _matches(Name(name.own, units=name.units))]
        clear = [match.row for match in matches if not match.ambiguity]
        if [match.row for match in matches] == alone and clear != [named.row]:
            return named
    if foreign := foreign | own.foreign:
        raise NoFigure(f"'{min(foreign)}' makes it something osmeter does not measure")
    if not matches:
        strange = f" ('{' '.join(own.unknown)}' is not understood)" if own.meanings else ""
        raise NoFigure(f"osmeter measures nothing of this name{strange if own.unknown else ''}")
    choices = f"the name may mean {' or '.join(m.row for m in matches)}; add a word that says which"
    if matches[1:] or matches[0].ambiguity:
        raise NoFigure(choices if matches[1:] else matches[0].ambiguity)
    return matches[0]


def _spec_named(own: Terms) -> Match | None:
    """One word needs its filler: "read overhead" is the timer, and "read" is not."""
    course_first = sorted(specs().values(), key=lambda spec: spec.suite != "course")
    for row in (row for spec in course_first for row in spec.headline):
        for terms in map(parse_terms, [row.label, *row.names]):
            if terms.literal == own.literal and (len(own.key) > 1 or terms.filler <= own.filler):
                return Match(row.metric, row.params, [f"taken as '{row.label}'"])
    return None


def _matches(name: Name) -> list[Match]:
    """Of the operations that fit, those that explain the most of the nearest words."""
    found = [m for operation in vocabulary().operations if (m := _apply(operation, name))]
    found = [match for match in found if match.unit in name.units] or found
    if firm := {match.metric for match in found if match.firmness == 2}:
        found = [match for match in found if match.metric in firm or match.firmness]
    for depth in range(len(name.headings) + len(name.titles)):
        explained = {match.explained[depth] for match in found}
        found = [m for m in found if not any(m.explained[depth] < other for other in explained)]
        if len({match.explained[depth] for match in found}) > 1:
            break
    else:
        found = [match for match in found if not match.ambiguity] or found
    return list({match.row: match for match in reversed(found)}.values())


def _apply(operation: Operation, name: Name) -> Match | None:
    own, known = parse_terms(name.own), operation.meanings | ({"size"} if name.swept else set())
    if own.unknown or not own.meanings <= known or (name.swept and not operation.size):
        return None
    layers = _helping(operation, name, known)
    said = own.meanings | own.filler | {_IMPLIED_BY_UNIT.get(unit, "") for unit in name.units}
    said |= {"sweep"} if name.swept else set()
    words = [(terms.meanings & known) | (terms.filler & _TELLING_FILLER) for terms in layers or []]
    in_table = operation.is_named_by(said.union(*words[: len(name.headings)]))
    # A chapter on memory is not all about its latency, nor is "Connection overhead" just setup.
    titled = name.by_title and operation.is_named_by(said.union(*words), _DOMAINS | {"connection"})
    counted = _count(operation, [own, *(layers or [])[: len(name.headings)]])
    if layers is None or counted is None or not (in_table or titled):
        return None
    asides = own.asides if counted else [*own.asides, *map(str, own.bracketed_numbers)]
    remarks = [f"read {corrected}" for corrected in own.corrected]
    remarks += [f"'{' '.join(asides)}' is not taken into account"] if asides else []
    stated, ambiguity = _stated(operation, [own, *layers], counted)
    params, assumed = _completed(operation, stated)
    remarks += [f"taken as {format_params(assumed)}"] if assumed else []
    explained = tuple(frozenset(terms.meanings & known) for terms in layers)
    firmness = in_table + operation.is_named_by(said, beyond=operation.choices)
    return Match(operation.metric, params, remarks, operation, ambiguity, explained, firmness)


def _helping(operation: Operation, name: Name, known: frozenset[str]) -> list[Terms] | None:
    """Each heading and title, blank if it is about something else. None if one rules it out."""
    own, layers = parse_terms(name.own), list(map(parse_terms, name.headings + name.titles))
    domain = next(filter(None, (terms.meanings & _DOMAINS for terms in [own, *layers])), None)
    helping: list[Terms] = []
    closed = spoken = False
    for depth, terms in enumerate(layers):
        is_title = depth >= len(name.headings)
        meanings = terms.meanings - set(vocabulary().statistics)
        if meanings & set(operation.unless) and not spoken:
            return None
        about = meanings <= known or bool(meanings & operation.naming_words and own.key)
        understood = is_title or not terms.unknown or meanings <= operation.choices
        helping.append(terms if about and understood and not closed else Terms())
        if is_title and meanings:
            closed, spoken = closed or not about, spoken or about
    return None if operation.domain and domain and operation.domain not in domain else helping


def _count(operation: Operation, layers: list[Terms]) -> Params | None:
    """The counted parameter, if a number gives it. None when a number is left unexplained."""
    for key, nouns in operation.count.items():
        for layer in layers if any(terms.meanings & set(nouns) for terms in layers) else []:
            numbers = layer.numbers or ([] if layer.asides else layer.bracketed_numbers)
            if numbers and (layer is layers[0] or layer.meanings & set(nouns)):
                return {key: numbers[0]} if len(numbers) == 1 else None
    return None if layers[0].numbers else {}


def _stated(operation: Operation, layers: list[Terms], counted: Params) -> tuple[Params, str]:
    """The parameters that the words give, and what they leave unclear."""
    stated = operation.fixed | counted
    given = stated | operation.assume
    unclear = [f"does not say how many {key}" for key in operation.count if key not in given]
    unclear += ["counts only the other readers"] if counted.get("readers") == 0 else []
    for key, values in operation.params.items():
        said = ([v for v in values if layer.meanings & set(values[v])] for layer in layers)
        nearest = next(filter(None, said), [])
        stated |= {key: nearest[0]} if nearest else {}
        if nearest[1:]:
            unclear.append(f"covers both {' and '.join(nearest)}; give each its own row")
        elif not nearest and len(values) > 1 and key not in operation.assume:
            unclear.append(f"does not say whether it is {' or '.join(values)}")
    return stated, "".join(f"the name {fault}" for fault in unclear[:1])


def _completed(operation: Operation, stated: Params) -> tuple[Params, Params]:
    """With the rest from the nearest headline row, and those of them that are a choice."""
    course = (row for spec in specs().values() if spec.suite == "course" for row in spec.headline)
    rows = [row.params for row in course if row.metric == operation.metric]
    params = operation.assume | stated
    usual = max(rows, key=lambda row: len(row.items() & params.items()), default={})
    chosen = [key for key in params if {row.get(key) for row in rows} != {params[key]}]
    return usual | params, {key: params[key] for key in chosen if key not in stated}
