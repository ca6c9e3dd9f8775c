"""The knee where the working set outgrows the cache."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart
from osmeter.report.results import Results
from osmeter.report.wording import quote


def plots(results: Results) -> Iterator[Chart]:
    sizes = results.rows("file.cache.size")
    timed = max(sizes, key=lambda row: len(row.params), default=None)
    if timed and "check" in timed.params:
        name, knee = "found", "the memory limit that the run set, not the machine's cache"
    elif timed and "beside" in timed.params:
        name, knee = "beside the memory hog", "the cache's size less the memory hog"
    else:
        name, knee = "cache", "the cache's size"
    chart = Curves(
        results,
        "file-cache",
        f"Reading a file again, against how much of it is in use. The knee is {knee}.",
        "size",
        Axis("Working set", "B", log=True),
        Axis("Time per block", "ns", log=True),
    )
    chart.add("measured", results.rows("file.cache.read"))
    if timed:
        chart.edge(f"{name}: {quote(timed)}", timed.value or 1)
    yield chart
