"""The scale on which a row is judged: one on which larger is worse and noise is even."""

import math
from dataclasses import dataclass

from osmeter.bundle.rows import SummaryRow
from osmeter.catalog.discovery import metric_of

FLOOR = 0.10  # no smaller change is ever an alert
_NEAR_ZERO_MARGINS = 2


@dataclass(frozen=True)
class Scale:
    """The logarithm, negated where higher is better. Linear for figures that can reach zero."""

    sign: int = 1
    can_be_worse: bool = True
    relative_floor: float = FLOOR
    absolute_margin: float | None = None

    def cost(self, value: float) -> float | None:
        if self.absolute_margin is not None:
            return self.sign * value
        return self.sign * math.log(value) if value > 0 else None

    def value(self, cost: float) -> float:
        if self.absolute_margin is not None:
            return self.sign * cost
        return math.exp(min(self.sign * cost, 700))

    def is_near_zero(self, value: float) -> bool:
        """Whether a percentage of it would mean nothing."""
        margin = self.absolute_margin
        return margin is not None and abs(value) <= _NEAR_ZERO_MARGINS * margin

    def floor(self, level: float) -> float:
        """The smallest rise in cost that matters, from this level."""
        if self.absolute_margin is None:
            return self.sign * math.log1p(self.sign * self.relative_floor)
        near_zero = self.is_near_zero(level)
        return self.absolute_margin if near_zero else self.relative_floor * abs(level)

    def rise(self, level: float, factor: float) -> float:
        """How much the cost rises from this level on a machine that is `factor` times slower."""
        return math.log(factor) if self.absolute_margin is None else (factor - 1) * abs(level)


def scale_of(row: SummaryRow) -> Scale:
    metric = metric_of(row.metric, row.params)
    if metric is None:  # an experiment that this osmeter does not have
        return Scale(-1 if row.unit in ("B/s", "B") else 1, can_be_worse=row.unit != "Hz")
    return Scale(
        sign=-1 if metric.better == "higher" else 1,
        can_be_worse=metric.better != "neither",
        # A size is found on a grid, and its margin is one step of that.
        relative_floor=max(FLOOR, metric.margin) if row.unit == "B" else FLOOR,
        absolute_margin=metric.absolute_margin,
    )
