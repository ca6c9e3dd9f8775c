"""Bandwidth by kernel, by threads and by stride."""

from collections.abc import Iterator
from contextlib import suppress

from osmeter.bundle.rows import SummaryRow
from osmeter.report import costs
from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.charts.dots import Dots
from osmeter.report.prediction import Known
from osmeter.report.results import Results, Unknown

_RATE = Axis("Bandwidth", "B/s")


def _loop_name(row: SummaryRow) -> str:
    streams = row.params.get("streams", 1)
    return str(row.params["kernel"]) + (f", {streams} streams" if streams != 1 else "")


def plots(results: Results) -> Iterator[Chart]:
    caption = "Bandwidth of one thread, by kernel. Those ending in _nt use non-temporal stores."
    kernels = Dots(results, "memory-bandwidth-kernels", caption, _RATE)
    for op, rows in grouped(results.rows("memory.bandwidth", threads=1, stride=None), "op").items():
        kernels.add(op, {_loop_name(row): row for row in rows})
    yield kernels

    caption = "The best kernel's bandwidth against the number of threads."
    threads = Curves(
        results, "memory-bandwidth-threads", caption, "threads", Axis("Threads"), _RATE
    )
    for op, rows in grouped(results.rows("memory.bandwidth.peak"), "op").items():
        if len(rows) > 1:
            threads.add(op, rows)
    with suppress(Unknown):
        threads.limit("memory bus", costs.memory_bus(Known(results)).value)
    yield threads

    caption = "Reading one word at each stride. Each cache line touched counts in full."
    stride = Axis("Stride", "B", log=True)
    strides = Curves(results, "memory-bandwidth-strides", caption, "stride", stride, _RATE)
    strided = [row for row in results.rows("memory.bandwidth") if "stride" in row.params]
    if len(strided) > 1:
        strides.add("read", strided)
    yield strides
