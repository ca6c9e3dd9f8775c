"""The time of a block against the file's size, log/log."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    chart = Curves(
        results,
        "file-read",
        "Direct reads of a local file, against its size.",
        "size",
        Axis("File size", "B", log=True),
        Axis("Time per block", "ns", log=True),
    )
    for order, rows in grouped(results.rows("file.read", where="local"), "order").items():
        chart.add(order, rows)
    yield chart
