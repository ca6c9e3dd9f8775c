"""The latency curves, and the levels in the finest random one."""

import math
from collections.abc import Iterator
from dataclasses import replace

from osmeter.derive.evidence import expect
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Measured, Sample, Series
from osmeter.derive.stats.interval import FEWEST_ROUNDS
from osmeter.experiments.memory_latency.level_figures import Setting, level_figures

_WITHIN_L1_BYTES = 16 * 1024
_WITH_TLB = "measured on base pages, so TLB misses are part of it"


def _faults(sample: Sample) -> float:
    """Less one, which may be our stack's."""
    if "page_faults" in sample:
        return max(0, sample["page_faults"] - 1)
    return sample["major_faults"] + max(0, sample["minor_faults"] - 1)


def _point(series: Series, measured: Measured) -> Figure:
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
        counted=_faults,
        otherwise="pages were faulted in while timing",
    )
    if not measured.system.is_linux:  # no other gives huge pages unasked
        return figure
    huge = params["pages"] == "huge"
    expect(
        figure,
        "huge_bytes",
        lambda s: s["resident_bytes"] * huge,
        tolerance=measured.spec.tolerances["huge_bytes"],
        otherwise="the kernel did not grant huge pages" if huge else "the kernel used huge pages",
    )
    return figure


def derive(measured: Measured) -> Iterator[Figure]:
    points = [_point(series, measured) for series in measured.ours()]
    yield from points
    random = [point for point in points if point.params["pattern"] == "random"]
    huge = [point for point in random if point.params["pages"] == "huge"]
    curve = {int(point.params["size"]): point for point in huge or random}
    if measured.series_digest and min(curve, default=math.inf) > _WITHIN_L1_BYTES:
        return  # a user's curve that starts past L1 would give its first plateau that name
    setting = Setting(
        caches=measured.machine.real_cache_sizes(),
        guest=measured.machine.is_guest(),
        l3_nodes=max((cache.memory_nodes for cache in measured.machine.cpu.caches), default=1),
        few_rounds=max((len(point.rounds) for point in random), default=0) < FEWEST_ROUNDS,
    )
    quickest = {size: _at_its_quickest(point) for size, point in curve.items()}
    visited = [series.number("size") for series in measured.ours(often=1)]
    for figure in level_figures(curve, quickest, setting, measured.spec, visited):
        figure.notes += [] if huge else [_WITH_TLB]
        yield figure


def _at_its_quickest(point: Figure) -> Figure:
    """Whatever shares a cache can only make it look smaller, and one quick batch proves a fit."""
    rounds = {s.round: s["quickest_ns"] / s["loads_per_operation"] for s in point.samples}
    return replace(point, rounds=rounds)
