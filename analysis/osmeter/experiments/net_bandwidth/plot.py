"""Bandwidth by payload on each path, with the link's limit and iperf3's figures."""

from collections.abc import Iterator
from contextlib import suppress

from osmeter.report import costs
from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.prediction import Known
from osmeter.report.results import Results, Unknown

_PAYLOAD = Axis("Payload", "B", log=True)
_PLACES = {"loopback": "over loopback", "remote": "to and from the server"}


def _both_paths(results: Results) -> Curves:
    caption = "Bandwidth of one TCP stream from the client, against the size of each write."
    rate = Axis("Bandwidth", "B/s", log=True)
    chart = Curves(results, "tcp-bandwidth", caption, "payload", _PAYLOAD, rate)
    streams = results.rows("net.bandwidth", direction="up", reads=None)
    for path, rows in grouped(streams, "path").items():
        chart.add(path, rows)
    with suppress(Unknown):
        chart.limit("link speed", costs.link_rate(Known(results)).value)
    return chart


def plots(results: Results) -> Iterator[Chart]:
    if results.rows("net.bandwidth", path="remote"):
        yield _both_paths(results)
    for path, place in _PLACES.items():
        chart = Curves(
            results,
            f"tcp-bandwidth-{path}",
            f"Bandwidth of one TCP stream {place}, against the size of each write.",
            "payload",
            _PAYLOAD,
            Axis("Bandwidth", "B/s"),
        )
        streams = results.rows("net.bandwidth", path=path)
        for index, (direction, rows) in enumerate(grouped(streams, "direction").items()):
            chart.add(direction, [r for r in rows if "reads" not in r.params], predict=index == 0)
            for reads, special in grouped(rows, "reads").items():
                chart.add(f"{direction}, {reads}", special, predict=False)
        if path == "remote":
            with suppress(Unknown):
                chart.limit("link speed", costs.link_rate(Known(results)).value)
        yield chart
