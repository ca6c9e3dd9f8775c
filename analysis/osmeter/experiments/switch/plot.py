"""Switches by kind of task and by what causes them."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.default import Chart, grouped, named
from osmeter.report.charts.dots import Dots
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    caption = "One context switch, by what causes it."
    switches = Dots(results, "context-switches", caption, Axis("Time per switch", "ns"))
    for kind, rows in grouped(results.rows("context_switch"), "kind").items():
        switches.add(kind, named(rows, "method"))
    yield switches

    caption = "A round trip through two pipes: two switches, two writes and two reads."
    trips = Dots(results, "pipe-round-trips", caption, Axis("Time per round trip", "ns"))
    trips.add("measured", named(results.rows("switch.round_trip"), "kind"))
    yield trips
