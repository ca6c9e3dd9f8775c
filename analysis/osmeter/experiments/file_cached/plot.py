"""The time of a call against its size."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    caption = "A read or a write in the page cache, against its size."
    size, time = Axis("Bytes per call", "B", log=True), Axis("Time per call", "ns", log=True)
    calls = Curves(results, "cached-calls", caption, "bytes", size, time)
    for op, rows in grouped(results.rows("file.cached"), "op").items():
        calls.add(op, rows)
    yield calls
