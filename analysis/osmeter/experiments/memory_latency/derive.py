"""The latency curves, and the levels in the finest random one."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

from osmeter.bundle.machine import Machine
from osmeter.derive.evidence import attest, expect, unavailable
from osmeter.derive.figure import Figure, combine, figure_of
from osmeter.derive.measured import Gap, Measured, Series
from osmeter.experiments.memory_latency.levels import NAMES, Level, crossing_size, find_levels
from osmeter.stats.interval import FEWEST_ROUNDS
from osmeter.units import format_size

_WITH_TLB = "measured on base pages, so TLB misses are part of it"


def _point(series: Series, huge_tolerance: float) -> Figure:
    params = series.pick("size", "pattern", "stride", "pages")
    figure = figure_of(
        series, "memory.latency", params, lambda s: s["ns"] / s["loads_per_operation"]
    )
    expect(
        figure,
        "cycle_length",
        lambda s: s["slots"],
        otherwise="the cycle misses part of the buffer",
    )
    expect(
        figure,
        "page_faults",
        lambda _: 0,
        counted=lambda s: s["major_faults"] + max(0, s["minor_faults"] - 1),  # one may be our stack
        otherwise="pages were faulted in while timing",
    )
    huge = params["pages"] == "huge"
    expect(
        figure,
        "huge_bytes",
        lambda s: s["resident_bytes"] * huge,
        tolerance=huge_tolerance,
        otherwise="the kernel did not grant huge pages" if huge else "the kernel used huge pages",
    )
    return figure


def derive(measured: Measured) -> Iterator[Figure]:
    points = [_point(series, measured.spec.tolerances["huge_bytes"]) for series in measured.ours()]
    yield from points
    random = [point for point in points if point.params["pattern"] == "random"]
    huge = [point for point in random if point.params["pages"] == "huge"]
    for figure in _levels({int(p.params["size"]): p for p in huge or random}, measured):
        figure.notes += [] if huge else [_WITH_TLB]
        yield figure


def _levels(points: dict[int, Figure], measured: Measured) -> Iterator[Figure]:
    curve = {size: statistics.median(p.rounds.values()) for size, p in points.items() if p.rounds}
    found = {level.name: level for level in find_levels(curve)}
    first_gap = next((point.gap for point in points.values() if point.gap), None)
    for name in NAMES:
        level = found.get(name)
        reason = f"the curve, up to {format_size(max(curve, default=0))}, has no plateau for {name}"
        gap = Gap("skipped", reason) if curve else first_gap
        if level is None:
            yield Figure("memory.level.latency", {"level": name}, gap=gap)
        else:
            yield _latency(level, points, measured.machine)
        if name == "RAM":
            continue
        if level is None or level.boundary_ns is None:
            gap = Gap("skipped", f"the curve ends within {name}") if level else gap
            yield Figure("memory.level.size", {"level": name}, gap=gap)
        else:
            yield _size(name, level.boundary_ns, {size: points[size] for size in curve}, measured)


def _latency(level: Level, points: dict[int, Figure], machine: Machine) -> Figure:
    sources = [points[size] for size in level.sizes]
    figure = combine(
        "memory.level.latency", {"level": level.name}, sources, lambda *ns: statistics.median(ns)
    )
    last_cache = max(machine.cpu.data_cache_sizes().values(), default=0)
    if level.name == "RAM" and last_cache:
        attest(
            figure,
            "past_last_cache",
            max(level.sizes) > 1.5 * last_cache,
            ours=max(level.sizes),
            theirs=last_cache,
            otherwise=f"the sweep ends at {format_size(max(level.sizes))}, not well past the "
            f"last cache's {format_size(last_cache)}",
            miss="inconclusive" if machine.virtualization not in (None, "none") else "fail",
        )
    return figure


def _at_its_quickest(point: Figure) -> Figure:
    """Whatever shares a cache can only make it look smaller, and one quick batch proves a fit."""
    rounds = {s.round: s["quickest_ns"] / s["loads_per_operation"] for s in point.samples}
    return replace(point, rounds=rounds)


def _size(name: str, boundary_ns: float, points: dict[int, Figure], measured: Measured) -> Figure:
    def crossing(*ns: float) -> float:
        return crossing_size(dict(zip(points, ns, strict=True)), boundary_ns) or float("nan")

    sources = [_at_its_quickest(point) for point in points.values()]
    figure = combine("memory.level.size", {"level": name}, sources, crossing)
    figure.rounds = {at: round(size) for at, size in figure.rounds.items() if size > 0}
    reported = measured.machine.cpu.data_cache_sizes().get(int(name[1]))
    if not figure.rounds:
        figure.gap = figure.gap or Gap("skipped", f"no single round shows where {name} ends")
    elif reported is None:
        unavailable(figure, "kernel_cache_size", f"the kernel reports no size for {name}")
    else:
        _check_size(figure, reported, measured.spec.tolerances["kernel_cache_size"])
    return figure


def _check_size(figure: Figure, reported: int, tolerance: float) -> None:
    found = statistics.median(figure.rounds.values())
    shared = figure.params["level"] == "L3" and found < reported
    why = ": it is shared, and a guest or one core may get only part of it" if shared else ""
    if found < reported and not shared:
        why = ": another thread on the same core may be using the rest"
    attest(
        figure,
        "kernel_cache_size",
        max(found, reported) <= min(found, reported) * (1 + tolerance),
        ours=found,
        theirs=reported,
        tolerance=tolerance,
        otherwise=f"the kernel reports {format_size(reported)}{why}",
        miss="inconclusive" if shared or len(figure.rounds) < FEWEST_ROUNDS else "fail",
    )
