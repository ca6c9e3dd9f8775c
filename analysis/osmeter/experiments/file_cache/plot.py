"""The knee where the working set outgrows the cache."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart
from osmeter.report.results import Results
from osmeter.report.wording import quote


def plots(results: Results) -> Iterator[Chart]:
    chart = Curves(
        results,
        "file-cache",
        "Reading a file again, against how much of it is in use. The knee is the cache's size.",
        "size",
        Axis("Working set", "B", log=True),
        Axis("Time per block", "ns", log=True),
    )
    chart.add("measured", results.rows("file.cache.read"))
    for size in results.rows("file.cache.size"):
        chart.edge(f"cache: {quote(size)}", size.value or 1)
    yield chart
