"""Throughput against the number of tasks."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.results import Results

_KINDS = {"thread": "threads of one process", "process": "processes"}


def plots(results: Results) -> Iterator[Chart]:
    x, y = Axis("Tasks, one on each CPU", log=True), Axis("Throughput", "ops/s", log=True)
    for kind, tasks in _KINDS.items():
        chart = Curves(results, f"scaling-{kind}", f"The throughput of {tasks}.", "tasks", x, y)
        for op, rows in sorted(grouped(results.rows("scaling", kind=kind), "op").items()):
            chart.add(op.replace("_", " "), rows)
        yield chart
