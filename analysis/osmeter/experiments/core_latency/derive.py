"""The one-way time for each pair of CPUs."""

import math
from collections.abc import Iterator
from dataclasses import replace

from osmeter.derive.evidence import attest, expect
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Measured, Sample, Series
from osmeter.params import Params


def _most_switches(sample: Sample) -> float:
    """The figure is a median, so it stands until the scheduler has a hand in half of the trips."""
    return sample["count"] / 2


def _latency(series: Series, cpus: list[int]) -> Figure:
    places = series.number("first"), series.number("second")
    pair = tuple(cpus[place] for place in places) if max(places) < len(cpus) else ()
    params: Params = dict(zip(("cpu", "other_cpu"), pair, strict=False))
    # A round in which the threads waited for their CPUs timed the scheduler, in milliseconds.
    counted = [s for s in series.samples if "involuntary_switches" in s]
    together = [s for s in counted if s["involuntary_switches"] <= _most_switches(s)]
    kept = replace(series, samples=together or series.samples)
    figure = figure_of(kept, "core.latency", params, lambda s: s["ns"] / 2)
    if left_out := len(series.samples) - len(kept.samples):
        figure.notes.append(f"{left_out} round(s) left out: the threads did not run together")
    expect(
        figure,
        "returns",
        lambda s: s["total_count"],
        otherwise="the count of the cache line's round trips is wrong",
    )
    expect(
        figure,
        "involuntary_switches",
        _most_switches,
        relation="at most",
        otherwise="the two threads did not run at the same time",
    )
    if series.samples:
        placed = all((s["first_cpu"], s["second_cpu"]) == pair for s in series.samples)
        attest(figure, "placement", placed, otherwise="a thread ran on another CPU")
    return figure


def derive(measured: Measured) -> Iterator[Figure]:
    cpus, planned = measured.machine.measuring_cpus, measured.ours()
    possible = math.comb(len(cpus), 2)
    for series in planned:
        figure = _latency(series, cpus)
        if len(planned) < possible:
            figure.notes.append(f"one of {len(planned)} pairs chosen from {possible:,}")
        yield figure
