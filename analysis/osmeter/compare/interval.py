"""The interval between two sides.

Between two runs it is Hodges–Lehmann's, widened for the drift that a run's rounds share. Where a
side pools several, the run is the unit, and the interval comes from the spread between them.
"""

import math
import statistics
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from osmeter.derive.stats.interval import CONFIDENCE, FEWEST_ROUNDS, stretches
from osmeter.derive.stats.ratio import Estimate, shift

Passes = Sequence[Sequence[float]]  # a row's rounds, pass by pass

# Even if its passes agree, a run is taken to be off (one sd) by this share of its rounds' spread:
# what moves rounds from second to second also moves runs. Past the limit, passes would show it.
_UNSEEN_SHARE, _UNSEEN_LIMIT = 0.8, 0.02
_MOST_PARTS = 5  # of a run, between which its drift is measured
_DECILES_APART = 2.563  # standard deviations, from the first to the ninth
_MEDIAN_COST = 1.25  # the variance of a median of three or four, over that of their mean
_Z = statistics.NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_POWER_Z = statistics.NormalDist().inv_cdf(0.9)
MOST_RUNS_ADVISED = 100


class Run(NamedTuple):
    value: float
    passes: Passes


class Gap(NamedTuple):
    estimate: Estimate
    sd: float  # of the gap between one run of each side, on the high side


def gap_between(a: Sequence[Run], b: Sequence[Run], logarithmic: bool) -> Gap:
    """B less A, or the natural log of B over A."""
    between = log_ratio_between if logarithmic else difference_between
    if len(a) == len(b) == 1:
        estimate = between(a[0].passes, b[0].passes)
        return Gap(estimate, _half_width(estimate) / _Z)
    one, other = ([math.log(r.value) if logarithmic else r.value for r in side] for side in (a, b))
    value = statistics.fmean(other) - statistics.fmean(one)
    if min(len(rounds_of(run.passes)) for run in (*a, *b)) < FEWEST_ROUNDS:
        return Gap(Estimate(value, None, None), 0)
    arms, sds = [], []
    for runs, own, opposite in ((a, one, other), (b, other, one)):
        if len(own) > 1:
            # Each side has its own t (Banerjee). With few runs, Welch's covers too seldom.
            sds.append(math.sqrt(_variance(own)))
            arms.append(_student(len(own) - 1) * sds[-1] / math.sqrt(len(own)))
        else:  # it varies as the other side's runs do, unless its own passes say more
            alone = _half_width(between(runs[0].passes, runs[0].passes)) / math.sqrt(2)
            spread = math.sqrt(_variance(opposite))
            sds.append(max(spread, alone / _Z))
            arms.append(max(_student(len(opposite) - 1) * spread, alone))
    arm = math.hypot(*arms)
    # Advice that trusted the spread of a few runs would often fall short, so add its own error.
    sd = math.hypot(*sds) * (1 + 1 / math.sqrt(2 * (len(a) + len(b) - 2)))
    return Gap(Estimate(value, value - arm, value + arm), sd)


def runs_to_settle(gap: Gap, bound: float, runs_now: int) -> int | None:
    """The runs a side with which an inconclusive gap would likely get a verdict, if not too many.

    The true gap is taken to be none if the interval allows that, and else to be as measured.
    """
    value, low, high = gap.estimate
    room = bound if (low or 0) <= 0 <= (high or 0) else abs(bound - abs(value))
    counts = range(max(3, runs_now + 1), MOST_RUNS_ADVISED + 1)
    return next((n for n in counts if (_student(n - 1) + _POWER_Z) * gap.sd <= room * n**0.5), None)


def _half_width(estimate: Estimate) -> float:
    return ((estimate.high or 0) - (estimate.low or 0)) / 2


def rounds_of(passes: Passes) -> list[float]:
    return [value for rounds in passes for value in rounds]


def log_ratio_between(a: Passes, b: Passes) -> Estimate:
    """The natural log of B over A. Every value must be positive."""
    logs_a, logs_b = ([[math.log(x) for x in rounds] for rounds in side] for side in (a, b))
    return _widened(logs_a, logs_b, lambda _: 1)


def difference_between(a: Passes, b: Passes) -> Estimate:
    """B less A, for figures that may be zero or below."""
    return _widened(a, b, lambda side: abs(statistics.median(rounds_of(side))))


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


def _unseen_drift(passes: Passes, scale: float) -> float:
    first, *_, ninth = statistics.quantiles(rounds_of(passes), n=10, method="inclusive")
    return min(_UNSEEN_SHARE * (ninth - first) / _DECILES_APART, _UNSEEN_LIMIT * scale)


def _widened(a: Passes, b: Passes, scale_of: Callable[[Passes], float]) -> Estimate:
    value, low, high = shift(rounds_of(a), rounds_of(b))
    if low is None or high is None:
        return Estimate(value, None, None)
    # A budget's many passes are joined, so that a longer run gains from averaging over them.
    a, b = ([rounds_of(part) for part in stretches(side, _MOST_PARTS)] for side in (a, b))
    # A few passes tell the drift only roughly, hence Student's t. It is not divided by their
    # number, since drift that is slower than a run does not average out.
    t = _student(max(1, len(a) + len(b) - 2))
    arms = (max(t * _drift(side), _Z * _unseen_drift(side, scale_of(side))) for side in (a, b))
    drift = math.hypot(*arms)
    return Estimate(
        value, value - math.hypot(value - low, drift), value + math.hypot(high - value, drift)
    )


@cache
def _student(freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + CONFIDENCE) / 2))
