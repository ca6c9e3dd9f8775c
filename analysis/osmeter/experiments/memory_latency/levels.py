"""Finds the cache levels in a curve of latency against size, from the curve alone."""

import itertools
import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass

NAMES = ("L1", "L2", "L3", "RAM")

_FLAT = 1.25  # the most that latency rises along one plateau
_NARROWEST = 1.3  # the least that size grows along one
# Levels lie further apart than this. A smaller step is the TLB's, within one level.
_LEVEL_STEP = 2.0
_SLOWEST_CACHE_NS = 65  # so that RAM, and RAM with TLB misses, are not taken for two levels
_QUICKEST_RAM_NS = 35

Curve = Mapping[int, float]
_Point = tuple[int, float]


@dataclass(frozen=True)
class Level:
    name: str
    sizes: tuple[int, ...]  # the points of the curve that give its latency
    boundary_ns: float | None  # half way to the next level; None for the last


def smoothed(curve: Curve) -> list[_Point]:
    """The curve made to rise: noise slows single points, and a larger set is never quicker."""
    sizes = sorted(curve)
    raw = [curve[size] for size in sizes]
    middle = [statistics.median(raw[i - 1 : i + 2]) for i in range(1, len(raw) - 1)]
    filtered = [*raw[:1], *middle, *raw[1:][-1:]]
    floor = list(itertools.accumulate(reversed(filtered), min))[::-1]
    return list(zip(sizes, floor, strict=True))


def _flat_runs(points: list[_Point]) -> list[list[_Point]]:
    """From each point, as far as the curve stays flat."""
    runs = [[p for p in points[i:] if p[1] <= ns * _FLAT] for i, (_, ns) in enumerate(points)]
    return [run for run in runs if _width(run) >= _NARROWEST]


def _width(run: list[_Point]) -> float:
    return run[-1][0] / run[0][0]


def _latency(run: list[_Point]) -> float:
    return statistics.median(ns for _, ns in run)


def _plateaus(points: list[_Point]) -> list[list[_Point]]:
    """The widest flat run is a level. The others lie clear of it, on either side."""
    runs = _flat_runs(points)
    if not runs:
        return []
    widest = max(runs, key=_width)
    ns = _latency(widest)
    below = [p for p in points if p[1] < ns / _LEVEL_STEP]
    above = [p for p in points if p[1] > ns * _LEVEL_STEP]
    # Where a TLB step splits the level, the part before the step is the cache's own latency.
    own = (run for run in runs if run[0][1] >= ns / _LEVEL_STEP and _width(run) >= 4)
    return [*_plateaus(below), next(own, widest), *_plateaus(above)]


def find_levels(curve: Curve) -> list[Level]:
    """The levels that the curve shows, in order. RAM is missing if the curve ends before it."""
    points = smoothed(curve)
    caches = _plateaus(points)
    ram: list[_Point] = []
    if caches and points[-1][1] >= max(_QUICKEST_RAM_NS, _latency(caches[0]) * _LEVEL_STEP**3):
        end_ns = points[-1][1]
        ram = [p for p in points if p[1] >= end_ns / _FLAT][-2:]
        # The first two plateaus are caches however slow the machine is.
        caches = [
            run
            for index, run in enumerate(caches)
            if _latency(run) < end_ns / _LEVEL_STEP
            and (index < 2 or _latency(run) <= _SLOWEST_CACHE_NS)
        ]
    named = [*zip(NAMES[:-1], caches, strict=False), *([("RAM", ram)] if ram else [])]
    following = [_latency(run) for run in (*caches[1:], ram) if run]
    return [
        Level(
            name,
            tuple(size for size, _ in run),
            math.sqrt(_latency(run) * following[i]) if name != "RAM" and following[i:] else None,
        )
        for i, (name, run) in enumerate(named)
    ]


def crossing_size(curve: Curve, boundary_ns: float) -> float | None:
    """The size at which the curve passes a latency, interpolated on log scales."""
    for (small, quick), (large, slow) in itertools.pairwise(smoothed(curve)):
        if quick < boundary_ns <= slow:
            share = math.log(boundary_ns / quick) / math.log(slow / quick)
            return small * math.pow(large / small, share)
    return None
