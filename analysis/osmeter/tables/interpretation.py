"""Turns a table's entries into figures in base units, or into reasons for having none."""

import contextlib
import math
import re
from dataclasses import dataclass, replace

from osmeter.catalog.discovery import metric_of
from osmeter.readings import Figure, Unused
from osmeter.tables.cells import NoFigure, parse_cell
from osmeter.tables.entries import Entry
from osmeter.tables.names import Match, identify, spelled_out
from osmeter.tables.numerals import AmbiguousNumber, Convention
from osmeter.tables.terms import parse_terms
from osmeter.tables.unit_names import WrittenUnit, is_cpu_clock, units_in

_KINDS = {"ns": "a time", "B/s": "a rate", "B": "a size", "Hz": "a frequency", "ratio": "a ratio"}
_AMOUNT = r"(?:\d+[ -]?)?(?:[kmg]i?b|(?:kilo|mega|giga)?byte|b)(?=s?\b)"
_PER_AMOUNT = re.compile(
    r"(?:(?:(?<=s)|(?<=sec)|(?<=cycle)|(?<=s\))) ?/ ?|\bper |(?:\btotal|^time) (?:for|of) )"
    rf"({_AMOUNT}|(?<!/ )\d[\d,]*00\b)|\b((?=\d){_AMOUNT})s?[ -](?:block|chunk)",
    re.IGNORECASE,
)
_BLOCK_BYTES = 4096


@dataclass
class Interpreter:
    convention: Convention
    clock_hz: float | None
    used_convention: bool = False

    def read(self, entry: Entry) -> Figure | Unused:
        text = f"{', '.join(entry.labels)}: {entry.cell}".removeprefix(": ")
        try:
            return self._figure(entry, text)
        except (NoFigure, AmbiguousNumber) as reason:
            unused = Unused(where=entry.where, text=text, reason=str(reason))
        with contextlib.suppress(NoFigure, AmbiguousNumber):  # to save typing in a draft
            written = parse_cell(entry.cell)
            unused.value = written.sign * self._amount(written.numeral, WrittenUnit("ratio", 1))
            unit = _one_unit((written.unit,) if written.unit else units_in(entry.unit_source))
            unused.value *= unit.factor
            unused.unit = "cycles" if unit.cycles else unit.base
            if unit.cycles and not self.clock_hz:
                figure = replace(self, clock_hz=3e9)._figure(entry, text)
                unused.metric, unused.params = figure.metric, figure.params
        return unused

    def _figure(self, entry: Entry, text: str) -> Figure:
        if entry.passed_over:
            raise NoFigure(entry.doubt)
        written, stated = parse_cell(entry.cell), units_in(entry.unit_source)
        units = (written.unit,) if written.unit else stated
        # Words after the figure are an aside, unless some of them are about an operation.
        aside = re.match("/|per ", written.comment) or not parse_terms(written.comment).meanings
        own = f"{entry.name.own} {f'({written.comment})' if aside else written.comment}"
        name = replace(entry.name, own=own, units=frozenset(unit.base for unit in units))
        match = spelled_out(entry.labels) or self._at_size(identify(name), entry)
        if entry.doubt:
            raise NoFigure(entry.doubt)
        if units and match.unit not in name.units:
            given, wanted = _KINDS[units[0].base], _KINDS[match.unit]
            raise NoFigure(f"it is {given}, and {match.row} is {wanted}")
        fitting = tuple(unit for unit in units if unit.base == match.unit)
        unit = WrittenUnit("ratio", 1) if match.unit == "ratio" else _one_unit(fitting)
        value = written.sign * self._amount(written.numeral, unit)
        _check(entry, match, value)
        cycles = self.convention.value(written.cycles, whole=True) or 0
        counted = value and (not stated or any(each.cycles for each in stated))
        if written.cycles and not (counted and is_cpu_clock(cycles / value * 1e9)):
            raise NoFigure(f"'{entry.cell}' holds more than one figure; give each its own row")
        converted = f"from cycles at {(self.clock_hz or 0) / 1e9:g} GHz" if unit.cycles else ""
        figure = Figure(metric=match.metric, params=match.params, value=value, unit=match.unit)
        figure.where, figure.text = entry.where, text
        listed = "its table describes the machine" if entry.from_data_sheet else ""
        figure.remarks = list(filter(None, [*match.remarks, unit.remark, converted, listed]))
        percent = WrittenUnit(unit.base, abs(value) / 100) if written.spread_in_percent else None
        if written.spread:
            figure.spread = self._amount(written.spread, percent or written.spread_unit or unit)
        return figure

    def _at_size(self, match: Match, entry: Entry) -> Match:
        if not (entry.size and match.operation):
            return match
        key, ignored = match.operation.size, f"'{entry.size}' is not taken into account"
        if not key or not (entry.name.swept or key == "size"):
            return replace(match, remarks=[*match.remarks, ignored])
        written = parse_cell(entry.size)
        if written.unit is None or written.unit.base != "B":
            raise NoFigure(f"the size '{entry.size}' has no unit; write it like 64 MiB")
        whole = written.unit.factor == 1 and Convention.needed_for(written.numeral)
        numeral = re.sub(r"\D", "", written.numeral) if whole else written.numeral
        size_bytes = written.sign * self._amount(numeral, written.unit)
        if not 1 <= size_bytes < 2**60:
            raise NoFigure(f"'{entry.size}' cannot be a size")
        is_block = size_bytes == _BLOCK_BYTES and not entry.name.swept
        return match if is_block else replace(match, params=match.params | {key: round(size_bytes)})

    def _amount(self, numeral: str, unit: WrittenUnit) -> float:
        if unit.cycles and self.clock_hz is None:
            raise NoFigure("it is in cycles; give that machine's clock rate, as in --clock 3.4GHz")
        number = self.convention.value(numeral, whole=unit.cycles)
        if number is None:
            raise NoFigure(f"'{numeral}' is not a well-formed number")
        self.used_convention |= self.convention.needed_for(numeral)
        per_cycle_ns = 1e9 / self.clock_hz if unit.cycles and self.clock_hz else 1
        return float(f"{number * unit.factor * per_cycle_ns:.15g}")


def _one_unit(units: tuple[WrittenUnit, ...]) -> WrittenUnit:
    if not units:
        raise NoFigure("it has no unit; write one in the cell, the header or the name")
    if len({(unit.factor, unit.cycles) for unit in units}) > 1:
        raise NoFigure("its header gives several units; write the unit in the cell")
    if units[0].ambiguity:
        raise NoFigure(units[0].ambiguity)
    return units[0]


def _check(entry: Entry, match: Match, value: float) -> None:
    operation, metric = match.operation, metric_of(match.metric, match.params)
    signed = operation is None or (metric and metric.absolute_margin)
    if not math.isfinite(value) or (value <= 0 and not signed):
        raise NoFigure(f"{value:g} cannot be a measured figure")
    if operation and value > operation.most:
        raise NoFigure(f"it is too slow for {match.metric}, so it times something else")
    if entry.from_data_sheet and (operation is None or operation.rated):
        raise NoFigure("its table describes a machine, so it may be the maker's figure")
    # Our times are for one operation, one 4 KiB block or, in one metric, one byte.
    texts = (entry.cell, *entry.labels, entry.unit_source, *entry.name.titles[:1])
    amounts = ("".join(found) for text in texts for found in _PER_AMOUNT.findall(text))
    usual = "b|byte" if match.metric == "page_fault.per_byte" else "4ki?b|4096b(?:yte)?"
    for amount in amounts if match.unit == "ns" else []:
        if not re.fullmatch(usual, re.sub(r"[\s-]", "", amount.casefold())):
            raise NoFigure(f"it is a time per {amount}; give the time of one operation or block")
