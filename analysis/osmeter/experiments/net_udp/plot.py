"""The round trip against the datagram's size."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    caption = "A UDP round trip against the size of the datagram."
    size, time = Axis("Datagram size", "B", log=True), Axis("Round trip", "ns", log=True)
    sizes = Curves(results, "udp-round-trip", caption, "bytes", size, time)
    for path, rows in grouped(results.rows("net.rtt", proto="udp"), "path").items():
        sizes.add(path, rows)
    yield sizes
