"""Each round trip's median and tail, with the replies matched and ping's word on ICMP."""

from collections.abc import Iterator
from dataclasses import replace

from osmeter.crosscheck_tools import ping
from osmeter.derive.evidence import expect, unavailable
from osmeter.derive.figure import Check, Figure, figure_of, inherited_checks
from osmeter.derive.measured import Measured, Sample, Series
from osmeter.derive.paired import crosscheck_in_pairs

# ping cuts its mean down to whole microseconds, of which a loopback echo takes only a few.
_PING_ROUNDING_NS = 500
_TRIPS_FOR_P99 = 100


def derive(measured: Measured) -> Iterator[Figure]:
    for series in measured.ours():
        params = series.pick("path", "proto", "bytes")
        median = figure_of(series, "net.rtt", params, lambda s: s["median_ns"])
        expect(
            median,
            "matching_replies",
            lambda s: s["replies"],
            otherwise="some replies were not the message that was sent",
        )
        if params["proto"] == "tcp":
            _check_tcp(median, series, measured)
            if params["path"] == "loopback" and len(measured.machine.measuring_cpus) == 1:
                median.notes.append(
                    "both ends shared one CPU, so the time includes context switches, not wake-ups"
                )
        else:
            _check_icmp(median, series, measured)
        tail = figure_of(series, "net.rtt.p99", params, lambda s: s["p99_ns"])
        tail.checks = inherited_checks([median])
        trips = max((sample["replies"] for sample in series.samples), default=_TRIPS_FOR_P99)
        if trips < _TRIPS_FOR_P99:
            tail.notes.append(f"about the slowest of {trips:.0f} trips, too few for a percentile")
        yield median
        yield tail


def _check_tcp(figure: Figure, series: Series, measured: Measured) -> None:
    if all("kernel_bytes" in sample for sample in series.samples):
        expect(
            figure,
            "kernel_bytes",
            lambda s: s["sent"] * series.number("bytes"),
            # Only Linux counts a byte once if it arrives twice.
            relation="equal" if measured.system.is_linux else "at least",
            otherwise="the kernel did not receive one echo for each message",
        )
    else:
        unavailable(figure, "kernel_bytes", "this kernel does not count a connection's bytes")


def _check_icmp(figure: Figure, series: Series, measured: Measured) -> None:
    tolerances = measured.spec.tolerances
    expect(
        figure,
        "replies",
        lambda s: s["sent"],
        tolerance=tolerances["lost_replies"],
        otherwise="echoes were lost, perhaps to a rate limit",
    )
    crosscheck_in_pairs(
        figure,
        measured.tool("ping", **figure.params),
        _ping_mean_ns,
        tolerances["ping"],
        beside=lambda s: s["mean_at_ping_pace_ns"],
        ours=[sample["mean_at_ping_pace_ns"] for sample in series.samples],
    )
    figure.checks = [_allowing_for_rounding(check) for check in figure.checks]


def _allowing_for_rounding(check: Check) -> Check:
    """A miss that ping's rounding could explain shows nothing either way."""
    if (check.against, check.verdict) != ("ping", "fail") or not (check.ours and check.theirs):
        return check
    factor = 1 + (check.tolerance or 0)
    least, most = check.theirs - _PING_ROUNDING_NS, check.theirs + _PING_ROUNDING_NS
    if not least / factor <= check.ours <= most * factor:
        return check
    note = "ping gives whole microseconds, which is too coarse for so short a round trip"
    return replace(check, verdict="inconclusive", note=note)


def _ping_mean_ns(sample: Sample) -> float:
    return ping.read(sample.output()).mean_ns + _PING_ROUNDING_NS
