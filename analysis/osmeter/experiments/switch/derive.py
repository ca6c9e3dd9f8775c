"""The round trip, and the one switch that is left of it without the hand-over's own cost."""

import statistics
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from osmeter.crosscheck_tools import perf
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.derive.evidence import expect
from osmeter.derive.figure import Figure, figure_of, inherited_checks
from osmeter.derive.measured import Measured, Sample, Series
from osmeter.derive.paired import crosscheck_in_pairs

_FEWEST_SWITCHES = 0.9  # for each of perf's operations


def _switch_ns(sample: Sample) -> float:
    if "baseline_ns" in sample:
        return (sample["ns"] - sample["baseline_ns"]) / 2
    # The scheduler may answer a yield by running the same task again, so they are counted.
    yields_per_trip = sample["yields"] / sample["total_count"]
    return (sample["ns"] - yields_per_trip * sample["lone_yield_ns"]) / 2


def _perf_start_ns(lone_loops: Series | None) -> float:
    """perf also times its partner's start and exit: milliseconds, for so large a process."""
    totals_ns = []
    for sample in lone_loops.samples if lone_loops else []:
        with suppress(Refused):
            totals_ns.append(perf.read(sample.output()).ns_per_op)
    return statistics.median(totals_ns or [0])


def _perf_round_trip_ns(start_ns: float, sample: Sample) -> float:
    """perf's operation, brought to the two switches of a round trip.

    It is always two writes and two reads. From perf 6.15 both tasks write first, so that they may
    switch only once for it. The kernel's count tells, whatever the version.
    """
    run = perf.read(sample.output())
    switches = min(2, sample["tool_switches"] / run.operations)
    if switches < _FEWEST_SWITCHES:
        raise Refused("perf", "its two tasks did not take turns")
    switching_ns = run.ns_per_op - start_ns / run.operations - sample["baseline_ns"]
    return sample["baseline_ns"] + switching_ns * 2 / switches


def _add_evidence(figure: Figure, tolerance: float) -> None:
    expect(
        figure,
        "kernel_switches",
        lambda s: 2 * s["total_count"],
        counted=lambda s: s["own_switches"] + s["partner_switches"],
        tolerance=tolerance,
        otherwise="the kernel did not count two switches for each round trip",
    )
    expect(
        figure,
        "same_cpu",
        lambda _: 1,
        counted=lambda s: s["partner_cpu"] == s.cpu,
        otherwise="the two tasks were on different CPUs, so this is a wake-up and not a switch",
    )


def derive(measured: Measured) -> Iterator[Figure]:
    tolerances = measured.spec.tolerances
    for series in measured.ours():
        switch = figure_of(series, "context_switch", series.pick("kind", "method"), _switch_ns)
        if series.params["method"] != "pipe":
            _add_evidence(switch, tolerances["kernel_switches"])
            yield switch
            continue
        trip = figure_of(series, "switch.round_trip", series.pick("kind"), lambda s: s["ns"])
        _add_evidence(trip, tolerances["kernel_switches"])
        kind = series.params["kind"]
        start_ns = _perf_start_ns(measured.tool("perf", kind=kind, only="start"))
        crosscheck_in_pairs(
            trip,
            measured.tool("perf", kind=kind, only=None),
            partial(_perf_round_trip_ns, start_ns),
            tolerances["perf"],
            beside=lambda s: s["ns"],
        )
        switch.checks = inherited_checks([trip])
        yield switch
        yield trip
