"""A row of the table: a figure with its interval, held against a target."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from osmeter.derive.stats.interval import summarise
from osmeter.derive.stats.ratio import Estimate

Verdict = Literal["met", "missed", "inconclusive", "not measured"]


class Unmeasurable(Exception):
    """Says why a row has no figure, and what would give it one."""


@dataclass(frozen=True)
class Target:
    relation: Literal["at least", "at most", "within"]
    bound: float
    unit: str = "×"

    def side(self, value: float) -> int:
        """Below, inside or above what is allowed: -1, 0 or 1. `within` is a factor either way."""
        least = {"at least": self.bound, "at most": -math.inf, "within": 1 / self.bound}
        most = math.inf if self.relation == "at least" else self.bound
        return (value > most) - (value < least[self.relation])


@dataclass(frozen=True)
class Outcome:
    title: str
    target: Target | None  # None for a whole part that cannot be measured
    figure: Estimate | None = None
    ours: str = ""
    theirs: str = ""
    note: str = ""

    @property
    def verdict(self) -> Verdict:
        """The whole interval must lie on one side. A figure with none is judged as it stands."""
        if self.figure is None or self.target is None:
            return "not measured"
        sides = {self.target.side(value) for value in self.figure if value is not None}
        return "inconclusive" if len(sides) > 1 else "met" if 0 in sides else "missed"


def median_of(values: Sequence[float]) -> Estimate:
    return Estimate(*summarise(values)[:3])


def from_logs(estimate: Estimate) -> Estimate:
    low, high = (None if end is None else math.exp(end) for end in estimate[1:])
    return Estimate(math.exp(estimate.value), low, high)
