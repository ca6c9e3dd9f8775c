"""The time of a block against the number of readers."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    chart = Curves(
        results,
        "contention",
        "Each reader's time for a block, against the number of readers.",
        "readers",
        Axis("Readers", log=True),
        Axis("Time per block", "ns", log=True),
    )
    for files, group in grouped(results.rows("file.contention"), "files").items():
        for order, rows in grouped(group, "order").items():
            shared = files == "shared"
            chart.add(f"{order}, one file" if shared else order, rows, predict=not shared)
    yield chart
