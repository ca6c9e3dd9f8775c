"""The median of the rounds, with a distribution-free interval."""

import statistics
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeVar

CONFIDENCE = 0.95
FEWEST_ROUNDS = 6  # with five, even the whole range covers the median only 93.75% of the time
_STRETCHES = 10

T = TypeVar("T")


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


def stretches(items: Sequence[T], most: int) -> list[Sequence[T]]:
    """So many runs of neighbours, as equal in length as can be."""
    count = min(most, len(items))
    return [items[len(items) * i // count : len(items) * (i + 1) // count] for i in range(count)]


def summarise_rounds(in_time_order: Sequence[float]) -> Summary:
    """Rounds that are close in time meet the same noise, so many are worth less than their number.

    The interval is therefore no narrower than that from the medians of ten stretches of the run.
    """
    whole = summarise(in_time_order)
    parts = summarise([statistics.median(part) for part in stretches(in_time_order, _STRETCHES)])
    if whole.low is None or whole.high is None or parts.low is None or parts.high is None:
        return whole
    return whole._replace(low=min(whole.low, parts.low), high=max(whole.high, parts.high))
