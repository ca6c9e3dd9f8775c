"""Each level's latency and size, with their checks: for a run's curve or for someone's file."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from osmeter.catalog.spec import Spec
from osmeter.derive.evidence import attest, unavailable
from osmeter.derive.figure import Figure, combine
from osmeter.derive.measured import Gap
from osmeter.experiments.memory_latency import levels
from osmeter.experiments.memory_latency.levels import FLAT, Caches, Crossing, Curve, Level
from osmeter.units import format_size

Points = Mapping[int, Figure]

_WIDEST_GAP = 2.1  # between the two points that place a size
_LEAST_SHARE = 0.5  # of a shared cache, for a core that has the machine to itself


@dataclass(frozen=True)
class Setting:
    """What is known of a curve, besides its points."""

    caches: Caches
    guest: bool = False
    l3_nodes: int = 1  # the memory nodes that share L3, each of which fills only its own part
    few_rounds: bool = False  # too few to tell a wrong size from noise


def _medians(points: Points) -> Curve:
    return {size: statistics.median(p.rounds.values()) for size, p in points.items() if p.rounds}


def level_figures(
    points: Points, quickest: Points, setting: Setting, spec: Spec, visited: Sequence[int] = ()
) -> Iterator[Figure]:
    """Latencies come from `points`, and sizes from the same points at their `quickest`.

    A `visited` size has many more rounds than the rest, and speaks for the plateau that it is on.
    """
    curve = _medians(points)
    found = {level.name: level for level in levels.find_levels(curve, setting.caches)}
    first_gap = next((point.gap for point in points.values() if point.gap), None)
    for name in levels.NAMES:
        latency = Figure("memory.level.latency", {"level": name})
        size = Figure("memory.level.size", {"level": name})
        if level := found.get(name):
            sources = [points[at] for at in _on_plateau(level, curve, visited)[:1] or level.sizes]
            latency = combine(latency.metric, latency.params, sources, _median)
            if level.boundary_ns is None:
                size.gap = Gap("skipped", f"the curve shows no level after {name}")
            else:
                size = _size(size, level.boundary_ns, {at: quickest[at] for at in curve})
                _check_size(size, levels.crossing(curve, level.boundary_ns), setting, spec)
            _check_level(level, latency, size, max(curve), setting)
        elif curve:
            reason = f"the curve, up to {format_size(max(curve))}, has no plateau for {name}"
            latency.gap = size.gap = Gap("skipped", reason)
        else:
            latency.gap = size.gap = first_gap
        yield from [latency] if name == "RAM" else [latency, size]


def _on_plateau(level: Level, curve: Curve, sizes: Sequence[int]) -> list[int]:
    plateau_ns = statistics.median(curve[at] for at in level.sizes)
    near = (at for at in sizes if at in curve)
    return [at for at in near if at in level.sizes or 1 / FLAT <= curve[at] / plateau_ns <= FLAT]


def _median(*ns: float) -> float:
    return statistics.median(ns)


def _size(named: Figure, boundary_ns: float, points: Points) -> Figure:
    def crossing_bytes(*ns: float) -> float:
        crossing = levels.crossing(dict(zip(points, ns, strict=True)), boundary_ns)
        return crossing.size if crossing else math.nan

    figure = combine(named.metric, named.params, [*points.values()], crossing_bytes)
    figure.rounds = {at: round(size) for at, size in figure.rounds.items() if size > 0}
    if not figure.rounds and not figure.gap:
        figure.gap = Gap("skipped", f"no single round shows where {named.params['level']} ends")
    return figure


def _check_size(figure: Figure, crossing: Crossing | None, setting: Setting, spec: Spec) -> None:
    if not figure.rounds or crossing is None:
        return
    name = str(figure.params["level"])
    reported = setting.caches.get(int(name[1]))
    close = crossing.above <= crossing.below * _WIDEST_GAP
    gap = f"no point lies between {format_size(crossing.below)} and {format_size(crossing.above)}"
    if reported is None:
        why = f"the kernel reports no size for {name}" + " that a guest can trust" * setting.guest
        unavailable(figure, "kernel_cache_size", why)
        if not close:
            attest(figure, "close_points", False, otherwise=gap)
        return
    found = statistics.median(figure.rounds.values())
    tolerance = spec.tolerances["kernel_cache_size"]
    agrees = max(found, reported) <= min(found, reported) * (1 + tolerance)
    agrees |= close and all(crossing.below <= size <= crossing.above for size in (found, reported))
    excused = False
    if found > reported or not close:
        why = "" if close else f", and {gap}"
    elif name != "L3":
        why = ": another thread on the same core may be using the rest"
    else:
        why = ": it is shared, and a guest or one core may get only part of it"
        excused = setting.guest or found * setting.l3_nodes >= reported * _LEAST_SHARE
        if not excused:
            why = ": other work, cache allocation or sub-NUMA clustering may be taking the rest"
    attest(
        figure,
        "kernel_cache_size",
        agrees,
        ours=found,
        theirs=reported,
        tolerance=tolerance,
        otherwise=f"the kernel reports {format_size(reported)}{why}",
        remark=f"found {format_size(found)}; the kernel reports {format_size(reported)}",
        miss="inconclusive" if excused or setting.few_rounds else "fail",
    )


def _check_level(level: Level, latency: Figure, size: Figure, end: int, setting: Setting) -> None:
    """Whether the level is what it is called."""
    for figure in (latency, size) if level.doubt else ():
        attest(figure, "distinct_level", False, otherwise=level.doubt)
    if len(level.sizes) == 1 and level.name == "RAM":
        why = "the curve still rises at its last point, so RAM may be slower"
        attest(latency, "plateau", False, otherwise=why, miss="inconclusive")
    elif len(level.sizes) == 1 and level.name != "L1":
        # Only a step where the kernel says that the cache ends shows that the point is inside it.
        ratios = (check.ratio for check in size.checks if check.against == "kernel_cache_size")
        vouched = any(ratio and _LEAST_SHARE <= ratio <= 1 / _LEAST_SHARE for ratio in ratios)
        why = f"it has no plateau, so this is the one point at {format_size(level.sizes[0])}"
        excused = vouched or setting.few_rounds
        attest(latency, "plateau", False, otherwise=why, miss="inconclusive" if excused else "fail")
    if level.name == "RAM" and setting.caches:
        last_cache = max(setting.caches.values())
        attest(
            latency,
            "past_last_cache",
            end > levels.PAST_CACHE * last_cache,
            ours=end,
            theirs=last_cache,
            otherwise=f"the sweep ends at {format_size(end)}, not well past the "
            f"last cache's {format_size(last_cache)}",
            remark=f"a sweep to {format_size(end)}, and a last cache of {format_size(last_cache)}",
            miss="inconclusive" if setting.guest else "fail",
        )
