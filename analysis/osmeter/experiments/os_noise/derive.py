"""The gaps' share of the time and their tail, and what the kernel has to account for them."""

from collections.abc import Iterator

from osmeter.crosscheck_tools import oslat
from osmeter.derive.crosscheck import crosscheck
from osmeter.derive.evidence import expect, unavailable
from osmeter.derive.figure import Figure, Reading, figure_of
from osmeter.derive.measured import Measured, Sample, Series

_FIRMWARE_GAPS_PER_NS = 16e-9  # no counter sees these, and a CPU with no tick has no others
_CLOCKS_DIFFER = 0.001  # the scheduler's is not steered by NTP


def _share(sample: Sample) -> float:
    return sample["lost_ns" if sample["gaps"] else "max_ns"] / sample["elapsed_ns"]


def _causes(s: Sample) -> float:
    return s["interrupts"] + s["involuntary_switches"] + _FIRMWARE_GAPS_PER_NS * s["elapsed_ns"]


def _row(measured: Measured, series: Series, stat: str, value: Reading) -> Figure:
    figure = figure_of(series, "os.noise", {"stat": stat}, value)
    expect(
        figure,
        "lost_ns",
        lambda s: max(0, s["elapsed_ns"] * (1 - _CLOCKS_DIFFER) - s["cpu_ns"]),
        relation="at least",
        tolerance=measured.spec.tolerances["lost_ns"],
        otherwise="the gaps add up to less than the time that the kernel says the loop did not run",
    )
    if not all("interrupts" in sample for sample in figure.samples):
        unavailable(figure, "interrupts", "this host hides /proc/interrupts")
        return figure
    guest = measured.machine.is_guest()
    cause = "a hypervisor" if guest else "firmware or the hardware"
    expect(
        figure,
        "interrupts",
        _causes,
        counted=lambda s: s["gaps"],
        of="gaps",
        relation="at most",
        tolerance=measured.spec.tolerances["interrupts"],
        otherwise=f"interrupts and switches cannot account for the gaps, so {cause} made some",
        miss="inconclusive" if guest else "fail",
    )
    return figure


def derive(measured: Measured) -> Iterator[Figure]:
    tails = measured.ours(stats="tail")
    for series in measured.ours(stats="share"):
        share = _row(measured, series, "share", _share)
        tool, tolerance = measured.tool("oslat"), measured.spec.tolerances["oslat"]
        longest = [_share(sample) for tail in tails for sample in tail.samples]
        crosscheck(share, tool, lambda s: oslat.read(s.output()).share, tolerance, ours=longest)
        yield share
    for series in tails:
        yield _row(measured, series, "p99", lambda s: s["p99_ns" if s["gaps"] else "max_ns"])
        yield _row(measured, series, "max", lambda s: s["max_ns"])
