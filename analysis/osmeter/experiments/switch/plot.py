"""Switches by kind of task and by what causes them."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.default import Chart, grouped, named
from osmeter.report.charts.dots import Dots
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    caption = "One switch, by its cause, and the raw round trip through two pipes."
    switches = Dots(results, "context-switches", caption, Axis("Time", "ns"))
    for kind, rows in grouped(results.rows("context_switch"), "kind").items():
        causes = named(rows, "method")
        for trip in results.rows("switch.round_trip", kind=kind):
            causes["round trip"] = trip
        switches.add(kind, causes)
    yield switches
