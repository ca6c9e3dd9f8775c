"""The Hodges–Lehmann interval between two runs, widened for the drift that a run's rounds share."""

import math
import statistics
from collections.abc import Callable, Sequence
from functools import cache

from osmeter.derive.stats.interval import CONFIDENCE
from osmeter.derive.stats.ratio import Estimate, shift

Passes = Sequence[Sequence[float]]  # a row's rounds, pass by pass

DRIFT_FLOOR = 0.02  # a run is taken to be off by this much (one sd) even if its passes agree
_MEDIAN_COST = 1.25  # the variance of a median of three or four, over that of their mean
_Z = statistics.NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def rounds_of(passes: Passes) -> list[float]:
    return [value for rounds in passes for value in rounds]


def log_ratio_between(a: Passes, b: Passes) -> Estimate:
    """The natural log of B over A. Every value must be positive."""
    logs_a, logs_b = ([[math.log(x) for x in rounds] for rounds in side] for side in (a, b))
    return _widened(logs_a, logs_b, lambda _: DRIFT_FLOOR)


def difference_between(a: Passes, b: Passes) -> Estimate:
    """B less A, for figures that may be zero or below."""
    return _widened(a, b, lambda side: DRIFT_FLOOR * abs(statistics.median(rounds_of(side))))


def _variance(values: Sequence[float]) -> float:
    centre = statistics.fmean(values)
    return sum((x - centre) * (x - centre) for x in values) / max(1, len(values) - 1)


def _drift(passes: Passes) -> float:
    """The standard deviation of the passes' medians, beyond what their rounds' noise explains."""
    spare = sum(len(rounds) - 1 for rounds in passes)
    noise = sum(_variance(rounds) * (len(rounds) - 1) for rounds in passes) / max(1, spare)
    of_medians = (noise / len(r) * (_MEDIAN_COST if len(r) > 2 else 1) for r in passes)
    between = _variance([statistics.median(rounds) for rounds in passes])
    return math.sqrt(max(0.0, between - statistics.fmean(of_medians)))


def _widened(a: Passes, b: Passes, floor_of: Callable[[Passes], float]) -> Estimate:
    value, low, high = shift(rounds_of(a), rounds_of(b))
    if low is None or high is None:
        return Estimate(value, None, None)
    # A few passes tell the drift only roughly, hence Student's t. It is not divided by their
    # number, since drift that is slower than a run does not average out.
    t = _student(max(1, len(a) + len(b) - 2))
    drift = math.hypot(*(max(t * _drift(side), _Z * floor_of(side)) for side in (a, b)))
    return Estimate(
        value, value - math.hypot(value - low, drift), value + math.hypot(high - value, drift)
    )


@cache
def _student(freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + CONFIDENCE) / 2))
