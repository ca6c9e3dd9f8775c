"""Finds the cache levels in a curve of latency against size.

Every figure is the curve's. The kernel's cache sizes, where known, say where to look for a level
and what to call it.
"""

import itertools
import math
import statistics
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

NAMES = ("L1", "L2", "L3", "RAM")

_GENTLE = 1.35  # the most that latency rises along a plateau while the size doubles
FLAT = 1.15  # the most that it rises over the whole of a plateau's flat part
_OUTLIER = 1.3  # times the latency of a larger size
_DOUBLE = 1.9  # twice the size, allowing for rounded sizes
# The least rise from one level to the next: past a cache's size; where that size is unknown; and
# within it, where TLB misses alone can double the latency.
_STEP_PAST, _STEP, _STEP_WITHIN = 1.5, 2.0, 2.5
_HIGHEST_BOUNDARY = 3  # times a cache's latency, since a level with no plateau may lie next
# In times a cache's size. A cache catches part of the loads well after the buffer has outgrown it.
PAST_CACHE, _WELL_PAST_CACHE = 1.5, 2.5
# Under the first is a cache and over the last is RAM. Between them, the rest of the curve decides.
_QUICKEST_RAM_NS, _USUAL_CACHE_NS, _USUAL_RAM_NS, _SLOWEST_CACHE_NS = 35, 50, 65, 120
# Of a cache that the kernel does not list.
_LARGEST_UNLISTED_BYTES, _LARGEST_SLOW_UNLISTED_BYTES = 128 * 2**20, 32 * 2**20
_SMALLEST_L1_BYTES = 32 * 2**10  # where L1 is looked for when its size is unknown

Curve = Mapping[int, float]
Caches = Mapping[int, int]  # the kernel's bytes at each level


class _Point(NamedTuple):
    size: int
    ns: float


_Run = list[_Point]


@dataclass(frozen=True)
class Level:
    name: str
    sizes: tuple[int, ...]  # the points of the curve that give its latency
    boundary_ns: float | None  # half way to the next level; None for the last
    doubt: str  # why it is not to be trusted


class Crossing(NamedTuple):
    size: float
    below: int  # the points on either side
    above: int


def _smoothed(curve: Curve) -> _Run:
    """The curve without its outliers, and made to rise: a larger set is never quicker."""
    raw = list(map(_Point._make, sorted(curve.items())))
    # Noise mostly slows a point, so it takes the two before it to call one too quick.
    kept = raw[:2] + [
        c
        for a, b, c in zip(raw, raw[1:], raw[2:], strict=False)
        if c.ns * _OUTLIER >= min(a.ns, b.ns)
    ]
    floor = list(itertools.accumulate((point.ns for point in reversed(kept)), min))[::-1]
    return [_Point(p.size, ns) for p, ns in zip(kept, floor, strict=True) if p.ns <= ns * _OUTLIER]


def _latency(run: _Run) -> float:
    return statistics.median(point.ns for point in run)


def _rises(run: _Run) -> list[float]:
    """From each point to the next, the rise in a doubling. Close points are taken over a whole
    doubling, or their noise would be the slope."""
    x, y = np.log2(np.array(run, dtype=float)).T
    middle, half = (x[:-1] + x[1:]) / 2, np.maximum(np.diff(x), 1) / 2
    start, end = np.maximum(middle - half, x[0]), np.minimum(middle + half, x[-1])
    return list(2 ** ((np.interp(end, x, y) - np.interp(start, x, y)) / (end - start)))


def _plateaus(points: _Run) -> Iterator[_Run]:
    run = points[:1]
    for point, rise in zip(points[1:], _rises(points) if points[1:] else [], strict=True):
        if rise > _GENTLE or point.ns > run[0].ns * _STEP_WITHIN:
            yield from [run] if len(run) > 1 else []
            run = []
        run.append(point)
    yield from [run] if len(run) > 1 else []


def _flat_part(run: _Run) -> _Run:
    """The first wide, flat stretch. Before it the last cache still helps; after it, the TLB
    misses."""
    stretches = ([p for p in run[i:] if p.ns <= run[i].ns * FLAT] for i in range(len(run)))
    return next((s for s in stretches if s[-1].size >= s[0].size * _DOUBLE**2), [])


def _before_tail(run: _Run, from_bytes: float) -> _Run:
    """Where no cache can be the cause, a curve that steepens again is missing the TLB."""
    rises = _rises(run)
    for at in range(1, len(rises)):
        if run[at].size >= from_bytes and rises[at] > min(rises[:at]) * FLAT:
            return run[: at + 1]
    return run


def _flattest_doubling(run: _Run, end: _Point) -> _Run:
    """For RAM with no flat part. A curve that climbs to its end is nearest to RAM there."""
    rise, at = min((rise, i) for i, rise in enumerate(_rises(run)))
    if rise > FLAT and run[at + 1].size * _DOUBLE > end.size:
        return [end]
    middle = math.sqrt(run[at].size * run[at + 1].size)
    near = (p for p in run if middle / 1.5 <= p.size <= middle * 1.5)
    return sorted({*near, *run[at : at + 2]})


def _beyond(points: _Run, run: _Run, level: int, cache_bytes: int | None) -> _Run:
    """The points that are too slow to be the level that `run` shows."""

    def step(size: int) -> float:
        if level == 1:  # the TLB reaches further than L1 does
            return _STEP_PAST
        if cache_bytes is None:
            return _STEP
        past = size > cache_bytes * PAST_CACHE if level == 2 else size >= cache_bytes
        return _STEP_PAST if past else _STEP_WITHIN

    ns = _latency(run)
    return [p for p in points if p.size > run[-1].size and p.ns >= ns * step(p.size)]


def _shoulder(points: _Run, previous_bytes: int, cache_bytes: int) -> _Run:
    """For a cache with no plateau, the middle one of the points that only it can hold."""
    clear = [p for p in points if previous_bytes * _DOUBLE <= p.size < cache_bytes]
    return clear[(len(clear) - 1) // 2 :][:1]


def _is_cache(run: _Run, points: _Run, cache_bytes: int | None) -> bool:
    """Whether a plateau after L2 is a cache rather than RAM."""
    ns = _latency(run)
    if ns < _QUICKEST_RAM_NS or ns > _SLOWEST_CACHE_NS:
        return ns < _QUICKEST_RAM_NS
    if cache_bytes is None:
        if ns < _USUAL_RAM_NS:
            return points[-1].size < _LARGEST_UNLISTED_BYTES or points[-1].ns >= ns * _STEP
        slower = (_latency(later) >= ns * _STEP for later in _plateaus(points))
        return run[-1].size <= _LARGEST_SLOW_UNLISTED_BYTES and any(slower)
    after = next((p for p in points if p.size > cache_bytes * PAST_CACHE), None)
    return after is None or after.ns >= ns * _STEP_PAST or ns < _USUAL_RAM_NS


def _cache(level: int, points: _Run, caches: Caches) -> _Run:
    """The points that give a cache's latency, from among those past the cache before it."""
    cache_bytes, previous_bytes = caches.get(level), caches.get(level - 1)
    ends_by = cache_bytes or (_SMALLEST_L1_BYTES if level == 1 else math.inf)
    inside = [point for point in points if point.size <= ends_by]
    plateau = next(_plateaus(inside), [])
    if level == 1:
        return _flat_part(plateau) or plateau or inside[:1]
    if plateau and level == 2 and not cache_bytes and plateau[0].size > inside[0].size * 3:
        return []  # L2 begins where L1 ends, so this is the level after it
    if plateau and (level == 2 or _is_cache(plateau, points, cache_bytes)):
        # A guest's small share of L3 may be a mere shoulder, and the slow plateau after it RAM.
        quicker = [p for p in inside if p.ns <= _latency(plateau) / _STEP_WITHIN]
        hidden = cache_bytes and previous_bytes and _shoulder(quicker, previous_bytes, cache_bytes)
        if not hidden or _latency(plateau) < _USUAL_RAM_NS:
            return _flat_part(plateau) or plateau
    if cache_bytes is None or previous_bytes is None:
        return []
    slowest_ns = _latency(plateau) / _STEP if plateau else _USUAL_RAM_NS
    return _shoulder([p for p in inside if p.ns <= slowest_ns], previous_bytes, cache_bytes)


def _ram(points: _Run, last_cache_bytes: int | None) -> _Run:
    """The points that give RAM's latency, from among those past the caches."""
    plateaus = list(_plateaus(points))
    for run, following in itertools.zip_longest(plateaus, plateaus[1:]):
        ns = _latency(run)
        slower = _latency(following) if following else points[-1].ns
        ends_early = run[-1].size <= max(last_cache_bytes or 0, _LARGEST_UNLISTED_BYTES)
        further_cache = ns < _USUAL_RAM_NS and ends_early and slower >= ns * _STEP_PAST
        if ns >= _QUICKEST_RAM_NS and not further_cache:
            own = _before_tail(run, (last_cache_bytes or _LARGEST_SLOW_UNLISTED_BYTES) * _DOUBLE)
            return _flat_part(own) or _flattest_doubling(own, points[-1])
    past = (last_cache_bytes or math.inf) * _WELL_PAST_CACHE
    return [p for p in points[-1:] if p.size >= past and p.ns >= _QUICKEST_RAM_NS]


def find_levels(curve: Curve, caches: Caches) -> list[Level]:
    """The levels that the curve shows, in order."""
    points = _smoothed(curve)
    runs: dict[str, _Run] = {}
    for level, name in enumerate(NAMES[:-1], start=1):
        if run := _cache(level, points, caches):
            runs[name] = run
            points = _beyond(points, run, level, caches.get(level))
    # A kernel that lists no L3 may be leaving out a system-level cache of any size.
    if run := _ram(points, max(caches.values()) if 3 in caches else None):
        runs["RAM"] = run
    boundaries = {
        name: min(math.sqrt(run[-1].ns * following[0].ns), _latency(run) * _HIGHEST_BOUNDARY)
        for (name, run), (_, following) in itertools.pairwise(runs.items())
    }
    return [
        Level(
            name,
            tuple(p.size for p in run),
            boundaries.get(name),
            _shape_doubt(name, runs, curve, caches) or _name_doubt(name, runs, curve, caches),
        )
        for name, run in runs.items()
    ]


def _shape_doubt(name: str, runs: dict[str, _Run], curve: Curve, caches: Caches) -> str:
    """Why the points of a level may be no plateau."""
    run = runs[name]
    steep = (other for other in runs.values() if other[-1].ns > other[0].ns * _STEP)
    if sum(len(other) > 3 and min(_rises(other)) > FLAT for other in steep) > 1:
        return "the curve climbs steadily where its levels should be flat"
    if name == "L3" and len(run) == 2 and run[1].ns > run[0].ns * _STEP_PAST:
        return "its only two points lie far apart, and one may be on the way to another level"
    if name == "RAM" and 3 in caches and run[0].size > _LARGEST_UNLISTED_BYTES:
        # A cache holds at most its own share of the buffer, which bounds what it can hide.
        cache_ns = max((_latency(runs[cache]) for cache in runs if cache != "RAM"), default=0)
        bounds = (
            ns / (1 - caches[3] / size)
            for size, ns in _smoothed(curve)
            if size > caches[3] * _WELL_PAST_CACHE and ns > cache_ns * _STEP
        )
        if _latency(run) > min(bounds, default=math.inf) * FLAT:
            return "it is slower than the curve just past L3 allows, so it includes TLB misses"
    return ""


def _name_doubt(name: str, runs: dict[str, _Run], curve: Curve, caches: Caches) -> str:
    run, number = runs[name], NAMES.index(name) + 1
    if name in ("L2", "L3") and number not in caches and f"L{number - 1}" not in runs:
        return f"the curve shows no L{number - 1} to count from, and no size is known for {name}"
    if name in ("L1", "L2") or 3 in caches:
        return ""
    if "L3" in runs:
        unsure = _latency(runs["L3"]) >= (_USUAL_RAM_NS if "RAM" in runs else _USUAL_CACHE_NS)
    else:
        ns = _latency(run)
        reach = max(size for size in curve if curve[size] < ns * _STEP_PAST)
        like_l3 = reach <= _LARGEST_SLOW_UNLISTED_BYTES or curve[max(curve)] >= ns * _STEP
        unsure = not caches and (ns < _USUAL_RAM_NS or (ns <= _SLOWEST_CACHE_NS and like_l3))
    return "a slow L3 looks like RAM, and no size is known for L3" if unsure else ""


def crossing(curve: Curve, boundary_ns: float) -> Crossing | None:
    """Where the curve passes a latency, interpolated on log scales."""
    for (small, quick), (large, slow) in itertools.pairwise(_smoothed(curve)):
        if quick < boundary_ns <= slow:
            share = math.log(boundary_ns / quick) / math.log(slow / quick)
            return Crossing(small * math.pow(large / small, share), small, large)
    return None
