"""The centre of paired differences: the Hodges–Lehmann estimate, with Wilcoxon's interval."""

import itertools
import math
import statistics
from collections.abc import Sequence
from functools import cache

from osmeter.derive.stats.interval import CONFIDENCE, FEWEST_ROUNDS
from osmeter.derive.stats.ratio import Estimate

_EXACT_COUNT = 60  # the exact count takes cubic time, and beyond this the normal one is as good


def _rank(count: int, confidence: float = CONFIDENCE) -> int:
    """The k for which the k-th smallest to the k-th largest average covers the true centre."""
    tail = (1 - confidence) / 2
    if count > _EXACT_COUNT:
        spread = math.sqrt(count * (count + 1) * (2 * count + 1) / 24)
        return math.floor(count * (count + 1) / 4 + statistics.NormalDist().inv_cdf(tail) * spread)
    return _exact_rank(count, tail)


@cache
def _exact_rank(count: int, tail: float) -> int:
    ways = [1] + [0] * (count * (count + 1) // 2)  # to reach each sum of positive ranks
    for rank in range(1, count + 1):
        for total in range(len(ways) - 1, rank - 1, -1):
            ways[total] += ways[total - rank]
    return sum(below / 2**count <= tail for below in itertools.accumulate(ways))


def centre(differences: Sequence[float], confidence: float = CONFIDENCE) -> Estimate:
    """It has an interval from six differences on, or more for a higher confidence."""
    pairs = itertools.combinations_with_replacement(differences, 2)
    averages = sorted((a + b) / 2 for a, b in pairs)
    value = statistics.median(averages)
    rank = _rank(len(differences), confidence)
    if len(differences) < FEWEST_ROUNDS or rank < 1:
        return Estimate(value, None, None)
    return Estimate(value, averages[rank - 1], averages[-rank])
