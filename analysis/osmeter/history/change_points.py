"""Change points: where, with hindsight, a row moved from one level to another."""

import itertools
import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from osmeter.history.baseline import SETTLED_NIGHTS, robust_deviation
from osmeter.history.scale import Scale

_PENALTY = 6  # times the variance and the log of the length, for each change
_SHORTEST_NIGHTS = 2
_SPIKE_DEVIATIONS = 3


class Step(NamedTuple):
    at: int  # the first night at the new level
    before: float
    after: float


def _without_spikes(costs: NDArray[np.float64]) -> NDArray[np.float64]:
    """`costs` are in standard deviations."""
    middles = np.median([costs[:-2], costs[1:-1], costs[2:]], axis=0)
    smooth = np.concatenate([middles[:1], middles, middles[-1:]])
    return np.where(np.abs(costs - smooth) > _SPIKE_DEVIATIONS, smooth, costs)


def _partition(costs: NDArray[np.float64], penalty: float) -> list[int]:
    """The starts of the flat segments with the least squared error plus penalties, and the end."""
    count = len(costs)
    sums = np.concatenate([[0], np.cumsum(costs - costs.mean())])
    lengths = np.arange(count, _SHORTEST_NIGHTS - 1, -1)
    best, start_of = np.full(count + 1, np.inf), [0] * (count + 1)
    best[0] = 0
    for end in range(_SHORTEST_NIGHTS, count + 1):
        starts = end - _SHORTEST_NIGHTS + 1
        # The sum of squares is the same for every partition, so it is left out.
        totals = best[:starts] - (sums[end] - sums[:starts]) ** 2 / lengths[-starts:]
        start_of[end] = int(totals.argmin())
        best[end] = totals[start_of[end]] + penalty
    edges = [count]
    while edges[-1]:
        edges.append(start_of[edges[-1]])
    return edges[::-1]


def find_steps(costs: Sequence[float], scale: Scale) -> list[Step]:
    """Those of half the alert's floor or more. They explain a trend, and never raise an alert."""
    if len(costs) < SETTLED_NIGHTS:
        return []
    floor = scale.floor(statistics.median(costs))
    # Differences between neighbours show the noise without the steps.
    noise = robust_deviation([b - a for a, b in itertools.pairwise(costs)]) / math.sqrt(2)
    scaled = np.array(costs) / max(noise, floor / 10)
    edges = _partition(_without_spikes(scaled), _PENALTY * math.log(len(costs)))
    levels = [statistics.median(costs[start:end]) for start, end in itertools.pairwise(edges)]
    return [
        Step(at, scale.value(before), scale.value(after))
        for at, (before, after) in zip(edges[1:-1], itertools.pairwise(levels), strict=True)
        if abs(after - before) >= floor / 2
    ]
