"""Bandwidth by payload on each path, with the link's limit and iperf3's figures."""

from collections.abc import Iterator
from contextlib import suppress

from osmeter.report import costs
from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.prediction import Known
from osmeter.report.results import Results, Unknown

_PLACES = {"loopback": "over loopback", "remote": "to and from the server"}


def plots(results: Results) -> Iterator[Chart]:
    for path, place in _PLACES.items():
        chart = Curves(
            results,
            f"tcp-bandwidth-{path}",
            f"Bandwidth of one TCP stream {place}, against the size of each write.",
            "payload",
            Axis("Payload", "B", log=True),
            Axis("Bandwidth", "B/s"),
        )
        by_direction = grouped(results.rows("net.bandwidth", path=path), "direction")
        for index, (direction, rows) in enumerate(by_direction.items()):
            chart.add(direction, rows, predict=index == 0)
        if path == "remote":
            with suppress(Unknown):
                chart.limit("link speed", costs.link_rate(Known(results)).value)
        yield chart
