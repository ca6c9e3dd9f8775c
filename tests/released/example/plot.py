from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    x, y = Axis("Message size", "B", log=True), Axis("Time", "ns")
    chart = Curves(results, "my-figure", "The caption.", "bytes", x, y)
    chart.add("measured", results.rows("my.metric"))
    yield chart
