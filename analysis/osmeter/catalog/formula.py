"""Arithmetic on a machine's facts that works before the machine is known.

Given ints, all of this computes. Given a `Formula`, it records the operations, for a kit to carry
out on its own machine. So one function states a fitting rule for runs and for kits.
A condition is a number that is 0 or 1.
"""

from __future__ import annotations

from functools import reduce
from typing import Literal, NoReturn, cast

from osmeter.params import Params

Operator = Literal["fact", "constant", "add", "subtract", "multiply", "divide", "less"]
Operation = tuple[Operator, int, int]  # its operands are the positions of earlier operations


class Tape:
    """The operations so far, in order, and each one's position."""

    def __init__(self) -> None:
        self.operations: dict[Operation, int] = {}

    def record(self, operator: Operator, left: int, right: int = 0) -> Formula:
        position = self.operations.setdefault((operator, left, right), len(self.operations))
        return Formula(self, position)

    def position_of(self, value: Number) -> int:
        return (value if isinstance(value, Formula) else self.record("constant", +value)).position


class Formula:
    def __init__(self, tape: Tape, position: int) -> None:
        self.tape, self.position = tape, position

    def _record(self, operator: Operator, left: Number, right: Number) -> Formula:
        return self.tape.record(operator, self.tape.position_of(left), self.tape.position_of(right))

    def __add__(self, other: Number) -> Formula:
        return self._record("add", self, other)

    def __sub__(self, other: Number) -> Formula:
        return self._record("subtract", self, other)

    def __rsub__(self, other: int) -> Formula:
        return self._record("subtract", other, self)

    def __mul__(self, other: Number) -> Formula:
        return self._record("multiply", self, other)

    def __floordiv__(self, other: Number) -> Formula:
        return self._record("divide", self, other)

    def __rfloordiv__(self, other: int) -> Formula:
        return self._record("divide", other, self)

    def __mod__(self, other: Number) -> Formula:
        return self - self // other * other

    def __rmod__(self, other: int) -> Formula:
        return other - other // self * self

    def __lt__(self, other: Number) -> Formula:
        return self._record("less", self, other)

    def __gt__(self, other: Number) -> Formula:
        return self._record("less", other, self)

    def __le__(self, other: Number) -> Formula:
        return 1 - (self > other)

    def __ge__(self, other: Number) -> Formula:
        return 1 - (self < other)

    def __or__(self, other: Number) -> Formula:
        return self + other > 0

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError(
            "a kit does not know this number until it runs. In place of if, ==, min and max, "
            "use where, equal, least and most from osmeter.catalog.formula"
        )

    __radd__, __ror__ = __add__, __or__
    __rmul__ = __and__ = __rand__ = __mul__
    __bool__ = __index__ = __eq__ = __hash__ = _refuse


Number = int | Formula
Candidate = dict[str, str | Number]
"""A series whose values may be formulas, and which may be measured only on a condition."""

ABSENT = -(2**53)
"""As a value, it leaves its key out of the series."""
CONDITION = "only if"


def where(condition: Number, then: Number, otherwise: Number) -> Number:
    if isinstance(condition, Formula):
        return otherwise + condition * (then - otherwise)
    return then if condition else otherwise


def negate(condition: Number) -> Number:
    return 1 - condition


def equal(left: Number, right: Number) -> Number:
    return (left <= right) & (left >= right)


def least(*values: Number) -> Number:
    return reduce(lambda a, b: where(b < a, b, a), values)


def most(*values: Number) -> Number:
    return reduce(lambda a, b: where(b > a, b, a), values)


def known_or(fact: Number, fallback: Number) -> Number:
    return where(fact > 0, fact, fallback)


def number(series: Candidate, key: str, default: int | None = None) -> Number:
    value = series[key] if default is None else series.get(key, default)
    return int(value) if isinstance(value, str) else value


def condition_of(series: Candidate) -> Number:
    return number(series, CONDITION, 1)


def only_if(condition: Number, series: Candidate) -> Candidate:
    return series | {CONDITION: condition & condition_of(series)}


def settled(candidates: list[Candidate]) -> list[Params]:
    """The series that are left of candidates that were computed from a known machine."""
    return [
        cast(Params, {k: v for k, v in series.items() if k != CONDITION and v != ABSENT})
        for series in candidates
        if condition_of(series)
    ]
