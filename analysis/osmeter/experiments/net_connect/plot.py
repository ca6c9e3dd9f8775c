"""Each step of a connection's life, on each path."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.default import Chart
from osmeter.report.charts.dots import Dots
from osmeter.report.results import Results

_STEPS = {"setup": "net.setup", "teardown": "net.teardown", "close() alone": "net.close"}


def plots(results: Results) -> Iterator[Chart]:
    caption = "Setting up and tearing down a TCP connection."
    chart = Dots(results, "connections", caption, Axis("Time", "ns", log=True))
    for path in ("loopback", "remote"):
        steps = {s: row for s, metric in _STEPS.items() for row in results.rows(metric, path=path)}
        chart.add(path, steps)
    yield chart
