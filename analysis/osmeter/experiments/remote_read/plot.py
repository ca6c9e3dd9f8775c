"""Remote reads beside local ones, log/log."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    for order, remote in grouped(results.rows("file.read", where="remote"), "order").items():
        chart = Curves(
            results,
            f"remote-read-{order}",
            f"Local and remote reads in {order} order. Cold and warm are the server's cache.",
            "size",
            Axis("File size", "B", log=True),
            Axis("Time per block", "ns", log=True),
        )
        for cache, rows in grouped(remote, "server_cache").items():
            chart.add(f"remote, {cache}", rows)
        chart.add("local", results.rows("file.read", where="local", order=order), predict=False)
        chart.add("on the server", results.rows("file.read", where="server", order=order))
        yield chart
