"""Chooses the pairs, so that the time taken does not grow with the number of CPUs."""

import itertools
import random

from osmeter.bundle.machine import Machine
from osmeter.params import Params


def _pairs(cpus: int, most: int) -> list[tuple[int, int]]:
    """Positions among the measuring CPUs. The same count always gives the same pairs."""
    every = list(itertools.combinations(range(cpus), 2))
    if len(every) <= most:
        return every
    # From the first CPU to near and far ones, so that each distance on the chip is likely to show.
    steps = min(cpus - 1, max(2, most // 2))
    spokes = {(0, 1 + step * (cpus - 2) // (steps - 1)) for step in range(steps)}
    others = [pair for pair in every if pair not in spokes]
    return sorted([*spokes, *random.Random(cpus).sample(others, most - len(spokes))])


def fit(series: list[Params], machine: Machine) -> list[Params]:
    (budget,) = series
    # One CPU still gets a series, for the binary to skip with its reason.
    pairs = _pairs(max(2, len(machine.measuring_cpus)), int(budget["most_pairs"]))
    ms = max(1, int(budget["total_ms"]) // len(pairs))
    return [{"first": first, "second": second, "ms": ms} for first, second in pairs]
