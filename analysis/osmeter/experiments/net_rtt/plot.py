"""TCP against ICMP, and the round trip against the message's size."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped, named
from osmeter.report.charts.dots import Dots
from osmeter.report.results import Results

_TIME = Axis("Round trip", "ns", log=True)


def plots(results: Results) -> Iterator[Chart]:
    caption = "TCP against ICMP, with the same small message."
    protocols = Dots(results, "round-trip", caption, _TIME)
    headline = [
        row for row in results.rows("net.rtt") if row.headline and row.params["proto"] != "udp"
    ]
    for proto, rows in grouped(headline, "proto").items():
        protocols.add(proto.upper(), named(rows, "path"))
    yield protocols

    caption = "A TCP round trip against the size of the message."
    size = Axis("Message size", "B", log=True)
    sizes = Curves(results, "round-trip-sizes", caption, "bytes", size, _TIME)
    for path, rows in grouped(results.rows("net.rtt", proto="tcp"), "path").items():
        if len(rows) > 1:
            sizes.add(path, rows)
    yield sizes
