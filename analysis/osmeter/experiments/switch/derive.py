"""The round trip, and the one switch that is left of it without the hand-over's own cost."""

from collections.abc import Iterator

from osmeter.derive.evidence import expect
from osmeter.derive.figure import Figure, figure_of, inherited_checks
from osmeter.derive.measured import Measured, Sample
from osmeter.derive.perf_pipe import crosscheck_with_perf


def _switch_ns(sample: Sample) -> float:
    if "baseline_ns" in sample:
        return (sample["ns"] - sample["baseline_ns"]) / 2
    # The scheduler may answer a yield by running the same task again, so they are counted.
    yields_per_trip = sample["yields"] / sample["total_count"]
    return (sample["ns"] - yields_per_trip * sample["lone_yield_ns"]) / 2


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
        crosscheck_with_perf(trip, measured, kind=series.params["kind"])
        switch.checks = inherited_checks([trip])
        yield switch
        yield trip
