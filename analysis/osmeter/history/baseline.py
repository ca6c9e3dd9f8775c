"""A row's usual level, and how far a night may stray from it."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from osmeter.history.scale import Scale

FEWEST_NIGHTS = 2
SETTLED_NIGHTS = 14
WARNING_DEVIATIONS = 4
# The first night picks one row out of dozens. The second tests that row alone, so it needs less.
CONFIRMING_DEVIATIONS = 3
_BIWEIGHT_MADS = 9
# These are set by simulation: python -m tools.history_rule.
_QUIET_FLOORS = 0.4
_UNSEEN_FLOORS = 1.15
_TAIL_WEIGHT, _TAIL_NIGHTS = 1.5, 30
_WIDEST = 1.5  # times the larger of the floor and the deviation, or a doubling would go unseen


def robust_deviation(values: Sequence[float]) -> float:
    """Tukey's biweight: it ignores outliers as the MAD does, but needs far fewer nights."""
    centre = statistics.median(values)
    offsets = [value - centre for value in values]
    reach = _BIWEIGHT_MADS * statistics.median(map(abs, offsets))
    near = [(offset / reach) ** 2 for offset in offsets if abs(offset) < reach]
    if not near:
        return 0.0
    squares = sum(u * (1 - u) ** 4 for u in near)
    weights = sum((1 - u) * (1 - 5 * u) for u in near)
    return reach * math.sqrt(len(values) * squares / (weights * max(1, weights - 1)))


def _widened(deviation: float, floor: float, nights: int) -> float:
    """Few nights show little of a noisy row's tails, and the very first may agree by luck."""
    noisy = max(0, deviation - _QUIET_FLOORS * floor)
    widened = deviation + noisy * min(_TAIL_WEIGHT, _TAIL_NIGHTS / nights)
    if nights >= SETTLED_NIGHTS:
        return min(widened, _WIDEST * max(floor, deviation))
    unseen = (SETTLED_NIGHTS - nights) / (SETTLED_NIGHTS - FEWEST_NIGHTS)
    return math.sqrt(widened**2 + unseen * (_UNSEEN_FLOORS * floor) ** 2)


@dataclass(frozen=True, slots=True)
class Baseline:
    """All but `nights` are costs on the row's scale."""

    scale: Scale
    level: float
    deviation: float
    nights: int

    @classmethod
    def of(cls, scale: Scale, costs: Sequence[float]) -> "Baseline":
        level = statistics.median(costs)
        deviation = _widened(robust_deviation(costs), scale.floor(level), len(costs))
        return cls(scale, level, deviation, len(costs))

    def limit(self, deviations: float = WARNING_DEVIATIONS) -> float:
        return max(self.scale.floor(self.level), deviations * self.deviation)

    @property
    def value(self) -> float:
        return self.scale.value(self.level)

    @property
    def worst_value(self) -> float:
        """Beyond this a night is a warning."""
        return self.scale.value(self.level + self.limit())

    @property
    def best_value(self) -> float:
        return self.scale.value(self.level - self.limit())
