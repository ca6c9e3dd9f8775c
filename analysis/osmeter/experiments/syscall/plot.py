"""Each call, warm and for the first time."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.default import Chart, grouped, named
from osmeter.report.charts.dots import Dots
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    caption = "System calls, in a warm loop and the first time that a process makes them."
    calls = Dots(results, "system-calls", caption, Axis("Time per call", "ns", log=True))
    for state, rows in grouped(results.rows("syscall"), "state").items():
        calls.add(state, named(rows, "call"))
    yield calls
