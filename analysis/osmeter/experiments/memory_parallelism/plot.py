"""Loads in flight against chains."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    caption = "Loads in flight against independent chains. It levels off at what the core can keep."
    x, y = Axis("Chains", log=True), Axis("Loads in flight", "ratio")
    chart = Curves(results, "memory-parallelism", caption, "chains", x, y)
    chart.add("measured", results.rows("memory.parallelism"))
    yield chart
