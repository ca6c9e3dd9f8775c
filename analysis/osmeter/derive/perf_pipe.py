"""`perf bench sched pipe`, as a cross-check of a round trip through pipes on one CPU."""

import statistics
from contextlib import suppress
from functools import partial

from osmeter.crosscheck_tools import perf
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.derive.figure import Figure
from osmeter.derive.measured import Measured, Sample, Series
from osmeter.derive.paired import crosscheck_in_pairs
from osmeter.params import Param

_FEWEST_SWITCHES = 0.9  # for each of perf's operations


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


def crosscheck_with_perf(trip: Figure, measured: Measured, **params: Param) -> None:
    """Our half of a pair gives `baseline_ns` too: the same calls, made by one task alone."""
    start_ns = _perf_start_ns(measured.tool("perf", only="start", **params))
    crosscheck_in_pairs(
        trip,
        measured.tool("perf", only=None, **params),
        partial(_perf_round_trip_ns, start_ns),
        measured.spec.tolerances["perf"],
        beside=lambda s: s["ns"],
    )
