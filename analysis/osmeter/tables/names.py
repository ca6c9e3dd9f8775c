"""Which metric, with which parameters, a row's name means."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from osmeter.catalog.discovery import headline_of, headlines, metric_of, specs
from osmeter.params import Param, Params, format_params
from osmeter.tables.cells import NoFigure
from osmeter.tables.terms import Terms, parse_terms
from osmeter.tables.vocabulary import Operation, vocabulary
from osmeter.units import Unit

DOMAINS = frozenset({"memory", "network", "file"})
_IMPLIED_BY_UNIT = {"B/s": "bandwidth", "B": "size", "Hz": "frequency"}


class UnknownName(NoFigure):
    """The name is not that of anything osmeter measures."""


@dataclass(frozen=True)
class Name:
    """What a table says about one figure. Nearer words come first."""

    own: str
    headings: Sequence[str] = ()  # the group to its left, the section above it
    surroundings: Sequence[str] = ()  # column headers and captions, which may say anything
    units: frozenset[Unit] = frozenset()


@dataclass(frozen=True)
class Match:
    metric: str
    params: Params
    unit: Unit
    remarks: list[str] = field(default_factory=list)
    meanings: frozenset[str] = frozenset()  # those that led to it
    assumed: bool = False  # whether the usual one of several rows was taken
    ambiguity: str = ""  # why it is still more than one row

    @property
    def key(self) -> tuple[str, str]:
        return self.metric, format_params(self.params)


@dataclass(frozen=True)
class _Rule:
    operation: Operation
    triggers: list[frozenset[str]]
    meanings: frozenset[str]
    unit: Unit
    from_spec: bool = False


@cache
def _rules() -> list[_Rule]:
    rules = [
        _Rule(o, [frozenset(group.split()) for group in o.when], o.meanings(), metric.unit)
        for o in vocabulary().operations
        if (metric := metric_of(o.metric, {}))
    ]
    for spec in specs().values():
        for row in spec.headline:
            domain = spec.section.removesuffix("s")
            operation = Operation(metric=row.metric, when=[], fixed=row.params, domain=domain)
            unit = spec.metric(row.metric, row.params).unit
            for terms in map(parse_terms, [row.label, *row.names]):
                words = _literal(terms)
                # One word needs its filler: "read overhead" is the timer, and "read" is not.
                trigger = words if len(words) > 1 else words | terms.filler
                rules.append(_Rule(operation, [trigger], words, unit, from_spec=True))
    return rules


def _literal(terms: Terms) -> frozenset[str]:
    numbers = map(str, terms.numbers + terms.bracketed_numbers)
    return frozenset([*terms.meanings, *terms.unknown, *terms.asides, *numbers])


def identify(name: Name) -> Match:
    """The best reading of a name. Raises NoFigure when there is none, or several as good."""
    own = parse_terms(name.own)
    headings = [parse_terms(text) for text in name.headings]
    for terms in [own, *headings]:
        if terms.foreign:
            word = f"'{min(terms.foreign)}'{'' if terms is own else ' in its heading'}"
            raise UnknownName(f"{word} makes it something osmeter does not measure")
    surroundings = [parse_terms(text) for text in name.surroundings]
    surroundings += [Terms({_IMPLIED_BY_UNIT[u]}) for u in name.units if u in _IMPLIED_BY_UNIT]
    words = {True: _literal(own), False: frozenset([*own.meanings, *own.unknown])}
    ranked = [
        ((len(match.meanings), rule.unit in name.units, not match.ambiguity, rule.from_spec), match)
        for rule in _rules()
        if words[rule.from_spec] <= rule.meanings
        and (match := _apply(rule, own, headings, surroundings))
    ]
    if not ranked:
        strange = f" ('{' '.join(own.unknown)}' is not understood)" if own.meanings else ""
        raise UnknownName(f"osmeter measures nothing of this name{strange if own.unknown else ''}")
    top = max(rank for rank, _ in ranked)
    best = {match.key: match for rank, match in ranked if rank == top}
    if len(best) > 1:
        choices = " or ".join(" ".join(key).strip() for key in best)
        raise NoFigure(f"the name may mean {choices}; add a word that says which")
    (match,) = best.values()
    if match.ambiguity:
        raise NoFigure(match.ambiguity)
    # A spec may settle a name, such as "file read", that its words alone leave open.
    rivals = (m for rank, m in ranked if rank[0] == top[0] and m.metric == match.metric)
    row = headline_of(match.metric, match.params)
    if row and not match.assumed and any(rival.ambiguity or rival.assumed for rival in rivals):
        return replace(match, remarks=[*match.remarks, f"taken as '{row.label}'"])
    return match


def _apply(
    rule: _Rule, own: Terms, headings: list[Terms], surroundings: list[Terms]
) -> Match | None:
    """For a rule that every word of the name fits. Words round it help when all of theirs fit."""
    words = _literal(own) if rule.from_spec else own.meanings
    if _elsewhere(rule, [own, *headings, *surroundings]):
        return None
    helping = [h for h in headings if h.meanings <= rule.meanings and not h.unknown]
    filler = own.filler.union(*(heading.filler for heading in helping))
    helping += [Terms(s.meanings) for s in surroundings if s.meanings <= rule.meanings]
    meanings = frozenset(words).union(*(terms.meanings for terms in helping))
    if not any(trigger <= meanings | filler for trigger in rule.triggers if trigger):
        return None
    remarks = [f"read {corrected}" for corrected in own.corrected]
    if rule.from_spec:
        return Match(rule.operation.metric, rule.operation.fixed, rule.unit, remarks, meanings)
    counted = _count(rule.operation, [own, *helping], meanings)
    if counted is None:
        return None
    asides = own.asides if counted else [*own.asides, *map(str, own.bracketed_numbers)]
    remarks += [f"'{' '.join(asides)}' is not taken into account"] if asides else []
    stated, ambiguity = _stated(rule.operation, [own, *helping])
    params, assumed, missing = _complete(rule.operation, stated | counted)
    remarks += [f"taken as {format_params(assumed)}"] if assumed else []
    return Match(
        rule.operation.metric,
        params,
        rule.unit,
        remarks,
        meanings,
        bool(assumed),
        ambiguity or missing,
    )


def _elsewhere(rule: _Rule, layers: list[Terms]) -> bool:
    """Whether a loose name, such as "write bandwidth", stands under another domain's heading."""
    nearest = next(filter(None, (terms.meanings & DOMAINS for terms in layers)), None)
    return bool(rule.operation.domain and nearest and rule.operation.domain not in nearest)


def _count(operation: Operation, layers: list[Terms], meanings: frozenset[str]) -> Params | None:
    """The counted parameter, if a number gives it. None when a number is left unexplained."""
    for key, nouns in operation.count.items():
        for layer in layers if meanings & set(nouns) else []:
            numbers = layer.numbers or ([] if layer.asides else layer.bracketed_numbers)
            if numbers:
                return {key: numbers[0]} if len(numbers) == 1 else None
    return None if layers[0].numbers else {}


def _stated(operation: Operation, layers: list[Terms]) -> tuple[Params, str]:
    stated, ambiguity = dict(operation.fixed), ""
    for key, values in operation.params.items():
        said = ([v for v in values if layer.meanings & set(values[v])] for layer in layers)
        nearest = next(filter(None, said), [])
        if len(nearest) > 1:
            ambiguity = f"the name covers both {' and '.join(nearest)}; give each its own row"
        elif nearest:
            stated[key] = nearest[0]
    return stated, ambiguity


def _complete(operation: Operation, stated: Params) -> tuple[Params, Params, str]:
    """The nearest headline row's parameters, those assumed, and what is missing if anything is."""
    rows = [row.params for row in headlines() if row.metric == operation.metric]
    nearness = [len(row.items() & stated.items()) for row in rows]
    nearest = [row | stated for row, n in zip(rows, nearness, strict=True) if n == max(nearness)]
    candidates = nearest or [operation.assume | stated]
    assumed: Params = {}
    for key, value in operation.assume.items():
        usual = [params for params in candidates if params.get(key) == value]
        if usual and len(usual) < len(candidates):
            candidates, assumed[key] = usual, value
    for key in dict.fromkeys([*operation.params, *(k for params in candidates for k in params)]):
        choices = _choices(operation, key, candidates, has_headline=bool(rows))
        if len(choices) > 1:
            words = " or ".join(map(str, choices))
            return candidates[0], assumed, f"the name does not say whether it is {words}"
    return candidates[0], assumed, ""


def _choices(
    operation: Operation, key: str, candidates: list[Params], has_headline: bool
) -> list[Param]:
    values = list(dict.fromkeys(params[key] for params in candidates if key in params))
    return values if values or has_headline else list(operation.params[key])
