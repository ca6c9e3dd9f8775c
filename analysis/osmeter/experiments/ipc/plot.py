"""Bandwidth against the size of a write, and the round trips."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, named
from osmeter.report.charts.dots import Dots
from osmeter.report.results import Results

_PLACES = {"same": "one CPU", "different": "two CPUs"}


def plots(results: Results) -> Iterator[Chart]:
    caption = "Bandwidth between two processes, against the size of a write."
    size, rate = Axis("Bytes per write", "B", log=True), Axis("Bandwidth", "B/s", log=True)
    streams = Curves(results, "ipc-bandwidth", caption, "bytes", size, rate)
    caption = "One byte to another process and back."
    trips = Dots(results, "ipc-round-trip", caption, Axis("Round trip", "ns"))
    for cpus, place in _PLACES.items():
        trips.add(place, named(results.rows("ipc.rtt", cpus=cpus), "kind"))
        for kind in ("pipe", "unix"):
            rows = results.rows("ipc.bandwidth", kind=kind, cpus=cpus)
            streams.add(f"{kind}, {place}", rows, predict=cpus == "same")
    yield streams
    yield trips
