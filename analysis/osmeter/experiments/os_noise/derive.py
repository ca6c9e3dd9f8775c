"""The gaps' share of the time and their tail, and what the kernel has to account for them."""

from collections.abc import Iterator

from osmeter.crosscheck_tools import oslat
from osmeter.derive.crosscheck import crosscheck
from osmeter.derive.evidence import attest, expect, unavailable
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Measured, Sample

_FIRMWARE_GAPS_PER_S = 20  # no counter sees these, and on a CPU with no tick they are all there is
_CLOCKS_DIFFER = 0.001  # the scheduler's is not steered by NTP


def _value(sample: Sample, name: str) -> float:
    return sample[name if sample["gaps"] else "max_ns"]


def _share(sample: Sample) -> float:
    return _value(sample, "lost_ns") / sample["elapsed_ns"]


def _account(figure: Figure, measured: Measured) -> Figure:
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
    elif figure.samples:
        gaps, interrupts, switches, elapsed_ns = (
            sum(sample[name] for sample in figure.samples)
            for name in ("gaps", "interrupts", "involuntary_switches", "elapsed_ns")
        )
        tolerance, guest = measured.spec.tolerances["interrupts"], measured.machine.is_guest()
        most = (interrupts + switches) * (1 + tolerance) + _FIRMWARE_GAPS_PER_S * elapsed_ns / 1e9
        found = f"{gaps:,.0f} gaps, {interrupts:,.0f} interrupts and {switches:,.0f} switches"
        cause = "a hypervisor" if guest else "firmware or the hardware"
        attest(
            figure,
            "interrupts",
            gaps <= most,
            ours=gaps,
            theirs=interrupts + switches,
            tolerance=tolerance,
            otherwise=f"the kernel cannot account for the gaps, so {cause} made some ({found})",
            miss="inconclusive" if guest else "fail",
            remark=found,
        )
    return figure


def derive(measured: Measured) -> Iterator[Figure]:
    tails = measured.ours(stats="tail")
    for series in measured.ours(stats="share"):
        share = _account(figure_of(series, "os.noise", {"stat": "share"}, _share), measured)
        tool, tolerance = measured.tool("oslat"), measured.spec.tolerances["oslat"]
        longest = [_share(sample) for tail in tails for sample in tail.samples]
        crosscheck(share, tool, lambda s: oslat.read(s.output()).share, tolerance, ours=longest)
        yield share
    for series in tails:
        for stat, value in (("p99", lambda s: _value(s, "p99_ns")), ("max", lambda s: s["max_ns"])):
            yield _account(figure_of(series, "os.noise", {"stat": stat}, value), measured)
