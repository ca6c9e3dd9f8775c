"""Each kind of task, to each moment of its life."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.default import Chart, grouped, named
from osmeter.report.charts.dots import Dots
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    caption = "Creating a task: until the call returns, the child first runs, or it is reaped."
    tasks = Dots(results, "task-creation", caption, Axis("Time", "ns", log=True))
    for until, rows in grouped(results.rows("task.create"), "until").items():
        tasks.add(until, named(rows, "kind"))
    yield tasks
