"""fork against the resident size, and against the number of mappings."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    time = Axis("Time until fork returns", "ns", log=True)
    caption, x = "fork against the memory that the parent has touched.", Axis("Resident", "B", True)
    by_size = Curves(results, "fork-resident", caption, "resident", x, time)
    by_size.add("measured", results.rows("task.fork", mappings=None))
    yield by_size
    rows = [row for row in results.rows("task.fork") if "mappings" in row.params]
    if len(rows) > 1:
        caption, x = "fork against the parent's mappings.", Axis("Mappings", log=True)
        by_count = Curves(results, "fork-mappings", caption, "mappings", x, time)
        by_count.add("measured", rows)
        yield by_count
