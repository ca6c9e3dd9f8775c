"""The median of the rounds, with a distribution-free interval."""

import statistics
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

CONFIDENCE = 0.95
FEWEST_ROUNDS = 6  # with five, even the whole range covers the median only 93.75% of the time


class Summary(NamedTuple):
    value: float
    low: float | None
    high: float | None
    mean: float
    sd: float | None


@cache
def interval_rank(count: int) -> int:
    """The k for which the k-th smallest to the k-th largest value covers the median; 0 if none."""
    rank, below, ways = 0, 0, 1
    while 2 * (below + ways) / 2**count <= 1 - CONFIDENCE:
        below, ways = below + ways, ways * (count - rank) // (rank + 1)
        rank += 1
    return rank


def summarise(values: Sequence[float]) -> Summary:
    ordered = sorted(values)
    rank = interval_rank(len(ordered))
    low, high = (ordered[rank - 1], ordered[-rank]) if rank else (None, None)
    sd = statistics.stdev(ordered) if len(ordered) > 1 else None
    return Summary(statistics.median(ordered), low, high, statistics.fmean(ordered), sd)
