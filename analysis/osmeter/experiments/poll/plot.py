"""Each call against the number of descriptors."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    x, y = Axis("Descriptors", log=True), Axis("Time per call", "ns", log=True)
    for ready, rows in grouped(results.rows("poll"), "ready").items():
        caption = f"One call against the number of sockets, with {ready} of them ready."
        chart = Curves(results, f"poll-{ready}-ready", caption, "fds", x, y)
        for call, curve in grouped(rows, "call").items():
            chart.add(call, curve)
        yield chart
