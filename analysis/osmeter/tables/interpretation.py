"""Turns a table's entries into figures in base units, or into reasons for having none."""

import math
import re
from dataclasses import replace

from osmeter.catalog.discovery import metric_of
from osmeter.params import row_name
from osmeter.readings import Figure, Unused
from osmeter.tables.cells import NoFigure, Written, parse_cell
from osmeter.tables.entries import Entry
from osmeter.tables.names import Match, Name, UnknownName, identify
from osmeter.tables.numerals import AmbiguousNumber, Convention
from osmeter.tables.summary import match_spelled_out
from osmeter.tables.terms import parse_terms
from osmeter.tables.unit_names import WrittenUnit, units_in_label

_KINDS = {"ns": "a time", "B/s": "a rate", "B": "a size", "Hz": "a frequency", "ratio": "a ratio"}
_PER_AMOUNT = re.compile(
    r"(?:(?:(?<=s)|(?<=sec)|(?<=cycle)) ?/ ?|\bper |\btotal (?:for|of) )"
    r"((?:\d+[ -]?)?(?:[kmg]i?b|(?:kilo|mega|giga)?byte|b)(?=s?\b)|(?<!/ )\d[\d,]*00\b)",
    re.IGNORECASE,
)
# Words that pick one of an operation's rows, and so can stand alone below the full name.
_ALTERNATIVES = (
    {"process", "fork", "thread", "pthread"},
    {"loopback", "local", "remote"},
    {"tcp", "icmp"},
    {"read", "write", "copy"},
    {"sequential", "random"},
    {"setup", "teardown"},
    {"major", "minor"},
)


class Interpreter:
    """Reads entries in order, since a name may lean on the row above."""

    def __init__(self, convention: Convention, clock_hz: float | None) -> None:
        self.convention = convention
        self.clock_hz = clock_hz
        self.recognised = 0  # entries whose name is one that osmeter knows
        self.used_convention = False
        self._above: Match | None = None
        self._seen: set[tuple[str, str]] = set()

    def start_table(self) -> None:
        self._above = None

    def read_alternatives(self, entries: list[Entry]) -> list[Figure | Unused]:
        """Cells of one row that bear the same name, each read as if it were the only one."""
        above, seen = self._above, self._seen
        results = []
        for entry in entries:
            self._above, self._seen = above, set(seen)
            results.append(self._read(entry))
        return results

    def _read(self, entry: Entry) -> Figure | Unused:
        try:
            return self._figure(entry)
        except NoFigure as reason:
            self.recognised += not isinstance(reason, UnknownName)
            return Unused(where=entry.row.where, text=entry.row.text, reason=str(reason))
        except AmbiguousNumber as error:
            raise AmbiguousNumber(f"{entry.row.where}: {error}") from None

    def _figure(self, entry: Entry) -> Figure:
        try:
            written = parse_cell(entry.cell)
        except NoFigure as unreadable:
            self._identify_despite(entry)
            raise NoFigure(entry.problem or str(unreadable)) from None
        units = (written.unit,) if written.unit else entry.units
        match = self._identify(entry, written.comment, units)
        if entry.problem:
            raise NoFigure(entry.problem)
        unit = _fitting_unit(units, match)
        _check_per_operation(entry, match)
        value = self._amount(written.numeral, unit) * (-1 if written.negative else 1)
        _check_sign(value, match)
        remarks = [*match.remarks, entry.row.remark, unit.remark]
        if unit.cycles and self.clock_hz:
            remarks.append(f"from cycles at {self.clock_hz / 1e9:g} GHz")
        self.recognised += 1
        return Figure(
            metric=match.metric,
            params=match.params,
            value=value,
            unit=match.unit,
            spread=self._spread(written, unit, value),
            where=entry.row.where,
            text=" ".join(filter(None, [*entry.names[1::-1], entry.qualifier])) + f": {entry.cell}",
            remarks=list(filter(None, remarks)),
        )

    def _identify_despite(self, entry: Entry) -> None:
        """An unknown name is the better reason to give, and a known one may lead the next row."""
        try:
            self._identify(entry, "", entry.units)
        except UnknownName:
            raise
        except NoFigure:
            return

    def _identify(self, entry: Entry, comment: str, units: tuple[WrittenUnit, ...]) -> Match:
        above, self._above = self._above, None
        name = _name(entry, comment, units)
        try:
            match = match_spelled_out(" ".join(entry.names[1::-1])) or identify(name)
        except NoFigure:
            continued = _continue(name, above)
            if continued is None:
                raise
            match = continued
        if entry.size:
            return self._at_size(match, entry.size)
        if match.key in self._seen and (other := _continue(name, above)):
            match = match if other.key == match.key else other
        self._above = match
        self._seen.add(match.key)
        return match

    def _at_size(self, match: Match, size: str) -> Match:
        written = parse_cell(size)
        if "size" not in match.params:
            raise NoFigure(f"it is the point at {size} of a curve; give each level's own figure")
        if written.unit is None or written.unit.base != "B":
            raise NoFigure(f"the size '{size}' has no unit; write it like 64 MiB")
        size_bytes = self._amount(written.numeral, written.unit)
        if not 1 <= size_bytes < 2**60:
            raise NoFigure(f"'{size}' cannot be the size of a file")
        return replace(match, params={**match.params, "size": round(size_bytes)})

    def _amount(self, numeral: str, unit: WrittenUnit) -> float:
        if unit.cycles and self.clock_hz is None:
            raise NoFigure("it is in cycles; give that machine's clock rate, as in --clock 3.4GHz")
        number = self.convention.value(numeral, whole=unit.cycles)
        if number is None:
            raise NoFigure(f"'{numeral}' is not a well-formed number")
        self.used_convention |= self.convention.needed_for(numeral)
        per_cycle_ns = 1e9 / self.clock_hz if unit.cycles and self.clock_hz else 1
        return float(f"{number * unit.factor * per_cycle_ns:.15g}")

    def _spread(self, written: Written, unit: WrittenUnit, value: float) -> float | None:
        if not written.spread:
            return None
        percent = WrittenUnit(unit.base, abs(value) / 100)
        given = percent if written.spread_in_percent else written.spread_unit or unit
        return self._amount(written.spread, given)


def _name(entry: Entry, comment: str, units: tuple[WrittenUnit, ...]) -> Name:
    names = [units_in_label(name)[1] for name in entry.names]
    if not names and not entry.qualifier:
        raise UnknownName("it has no name")
    # "Context switch | Mean" is named by its first cell; a section never names a row alone.
    own, *headings = names or [""]
    if parse_terms(own).is_blank and headings and not parse_terms(headings[0]).is_blank:
        own, *headings = headings
    # Words in brackets count when they are known, and are only remarked on when they are not.
    comment = re.sub(r"[()\[\]]", " ", comment)
    surroundings = [units_in_label(text)[1] for text in entry.surroundings]
    bases = frozenset(unit.base for unit in units)
    return Name(f"{own} {entry.qualifier} ({comment})", headings, surroundings, bases)


def _continue(name: Name, above: Match | None) -> Match | None:
    """Pasted text loses its columns: `Round trip Remote`, and below it just `Loopback`."""
    own = parse_terms(name.own)
    if above is None or own.unknown or not own.meanings <= set().union(*_ALTERNATIVES):
        return None
    replaced = set().union(*(words for words in _ALTERNATIVES if words & own.meanings))
    kept = " ".join(sorted(above.meanings - replaced))
    try:
        match = identify(replace(name, own=f"{kept} {name.own}")) if replaced else None
    except NoFigure:
        return None
    if match is None or match.key == above.key:
        return None
    return replace(match, remarks=[*match.remarks, "the name continues the row above"])


def _fitting_unit(units: tuple[WrittenUnit, ...], match: Match) -> WrittenUnit:
    if not units and match.unit == "ratio":
        return WrittenUnit("ratio", 1)
    if not units:
        raise NoFigure("it has no unit; write one in the cell, the header or the name")
    fitting = {(unit.factor, unit.cycles): unit for unit in units if unit.base == match.unit}
    if not fitting:
        row = row_name(match.metric, match.params)
        raise NoFigure(f"it is {_KINDS[units[0].base]}, and {row} is {_KINDS[match.unit]}")
    if len(fitting) > 1:
        raise NoFigure("its header gives several units; write the unit in the cell")
    (unit,) = fitting.values()
    if unit.ambiguity:
        raise NoFigure(unit.ambiguity)
    return unit


def _check_per_operation(entry: Entry, match: Match) -> None:
    """Our times are for one operation, one 4 KiB block or, in one metric, one byte."""
    if match.unit != "ns":
        return
    for text in (entry.cell, *entry.names, entry.header, entry.unit_source):
        for per in _PER_AMOUNT.finditer(text):
            amount = re.sub(r"[\s-]", "", per[1].casefold())
            per_byte = amount in ("b", "byte") and match.metric == "page_fault.per_byte"
            if not per_byte and amount not in ("4kb", "4kib", "4096b", "4096byte"):
                raise NoFigure(
                    f"it is a time per {per[1]}; give the time of one operation or block"
                )


def _check_sign(value: float, match: Match) -> None:
    metric = metric_of(match.metric, match.params)
    near_zero = metric is not None and metric.absolute_margin is not None
    if not math.isfinite(value) or (value <= 0 and not near_zero):
        raise NoFigure(f"{value:g} cannot be a measured figure")
