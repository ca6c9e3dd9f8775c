"""How two sets of rounds differ: the Hodges–Lehmann estimate, its interval, and a verdict."""

import itertools
import math
import statistics
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from msgspec import Struct

from osmeter.derive.stats.interval import CONFIDENCE, FEWEST_ROUNDS, stretches

Judgement = Literal["inside", "outside", "inconclusive"]

_EXACT_PAIRS = 2500  # beyond this the normal approximation is as good
_MOST_POINTS = 200  # of more rounds, so many quantiles give the differences


class Estimate(NamedTuple):
    value: float
    low: float | None
    high: float | None


class AbsoluteDifference(Struct):
    """B less A, in the row's unit."""

    value: float
    low: float | None
    high: float | None
    margin: float


@cache
def _pair_rank(m: int, n: int) -> int:
    """The k for which the k-th smallest to the k-th largest difference covers the true shift."""
    tail = (1 - CONFIDENCE) / 2
    if m * n > _EXACT_PAIRS:
        spread = math.sqrt(m * n * (m + n + 1) / 12)
        return math.floor(m * n / 2 + statistics.NormalDist().inv_cdf(tail) * spread)
    # The Mann–Whitney counts are the coefficients of a Gaussian binomial.
    ways = [1] + [0] * (m * n)
    for i in range(1, m + 1):
        for u in range(m * n, n + i - 1, -1):
            ways[u] -= ways[u - n - i]
        for u in range(i, m * n + 1):
            ways[u] += ways[u - i]
    rank, below = 0, 0
    while (below + ways[rank]) / math.comb(m + n, m) <= tail:
        below += ways[rank]
        rank += 1
    return rank


def _thinned(values: Sequence[float]) -> Sequence[float]:
    return [statistics.median(part) for part in stretches(sorted(values), _MOST_POINTS)]


def shift(a: Sequence[float], b: Sequence[float]) -> Estimate:
    """B less A. It has an interval when each side has six rounds or more."""
    differences = sorted(y - x for x, y in itertools.product(_thinned(a), _thinned(b)))
    value = statistics.median(differences)
    if min(len(a), len(b)) < FEWEST_ROUNDS:
        return Estimate(value, None, None)
    rank = _pair_rank(len(a), len(b)) * len(differences) // (len(a) * len(b))
    return Estimate(value, differences[rank - 1], differences[-rank])


def log_ratio(a: Sequence[float], b: Sequence[float]) -> Estimate:
    """The natural log of B over A. Every value must be positive."""
    return shift([math.log(x) for x in a], [math.log(y) for y in b])


def judge(estimate: Estimate, bound: float) -> Judgement:
    """Where the interval lies against ±bound. For a log ratio, bound is `log1p(margin)`."""
    if estimate.low is None or estimate.high is None:
        return "inconclusive"
    if -bound <= estimate.low and estimate.high <= bound:
        return "inside"
    if estimate.low > bound or estimate.high < -bound:
        return "outside"
    return "inconclusive"
