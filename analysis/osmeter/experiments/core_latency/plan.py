"""Chooses the pairs, so that the time taken does not grow with the number of CPUs."""

import itertools
import math
from collections.abc import Iterator

from osmeter.catalog.facts import Facts
from osmeter.catalog.formula import Candidate, Number, least, most, only_if, where


def _some_pairs(cpus: Number, count: int) -> Iterator[tuple[Number, Number]]:
    """Positions among the measuring CPUs, of which there are too many to measure every pair."""
    others = cpus - 1
    # From the first CPU to near and far ones, so that each distance on the chip is likely to show.
    spokes = least(others, max(2, count // 2))
    for index in range(count):
        # The rest are spread evenly over the others' pairs, numbered round a ring by distance.
        pair = (index - spokes) * (others * (others - 1) // 2) // (count - spokes)
        ends = 1 + pair % others, 1 + (pair + 1 + pair // others) % others
        is_spoke, far = index < spokes, 1 + index * (others - 1) // (spokes - 1)
        yield where(is_spoke, 0, least(*ends)), where(is_spoke, far, most(*ends))


def adapt(series: list[Candidate], facts: Facts) -> list[Candidate]:
    (budget,) = series
    count = int(budget["most_pairs"])
    few = (1 + math.isqrt(1 + 8 * count)) // 2  # the most CPUs whose pairs all fit
    cpus = most(2, facts.cpus)  # one CPU still gets a series, for the binary to skip
    ms = most(1, int(budget["total_ms"]) // least(count, cpus * (cpus - 1) // 2))
    every = [
        only_if((second < cpus) & (cpus <= few), {"first": first, "second": second, "ms": ms})
        for first, second in itertools.combinations(range(few), 2)
    ]
    return every + [
        only_if(cpus > few, {"first": first, "second": second, "ms": ms})
        for first, second in _some_pairs(most(cpus, few + 1), count)
    ]
