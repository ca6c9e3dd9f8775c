"""The cost of each call, with its count of kernel entries."""

from collections.abc import Iterator

from osmeter.crosscheck_tools import perf
from osmeter.derive.evidence import expect, unavailable
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Measured
from osmeter.derive.paired import crosscheck_in_pairs


def derive(measured: Measured) -> Iterator[Figure]:
    for series in measured.ours():
        figure = figure_of(series, "syscall", series.pick("call", "state"), lambda s: s["ns"])
        if all("kernel_entries" in sample for sample in series.samples):
            expect(
                figure,
                "kernel_entries",
                lambda s: s["traced_calls"],
                otherwise="the calls did not each enter the kernel once",
            )
        else:
            unavailable(figure, "kernel_entries", "this host does not allow ptrace")
        if series.params["state"] == "warm":
            crosscheck_in_pairs(
                figure,
                measured.tool("perf", call=series.params["call"]),
                lambda s: perf.read(s.output()).ns_per_op,
                measured.spec.tolerances["perf"],
                beside=lambda s: s["ns"],
            )
        yield figure
