"""Each operation against the size of the mapping."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    caption = "Reserving, mapping and touching, protecting and unmapping memory, against its size."
    x, y = Axis("Size", "B", log=True), Axis("Time", "ns", log=True)
    chart = Curves(results, "memory-map", caption, "size", x, y)
    for op, rows in grouped(results.rows("memory.map"), "op").items():
        chart.add(op, rows)
    yield chart
