"""Remote reads beside local ones, log/log."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.results import Results

_SIZE = Axis("File size", "B", log=True)
_TIME = Axis("Time per block", "ns", log=True)


def plots(results: Results) -> Iterator[Chart]:
    caption = "Remote reads with the server's cache cold, and local ones, against the file's size."
    both = Curves(results, "remote-read", caption, "size", _SIZE, _TIME)
    cold = results.rows("file.read", where="remote", server_cache="cold")
    for order, rows in grouped(cold, "order").items():
        both.add(f"remote, {order}", rows)
        local = results.rows("file.read", where="local", order=order) if rows[1:] else []
        both.add(f"local, {order}", local, predict=False)
    yield both

    for order, remote in grouped(results.rows("file.read", where="remote"), "order").items():
        chart = Curves(
            results,
            f"remote-read-{order}",
            f"Local and remote reads in {order} order. Cold and warm are the server's cache.",
            "size",
            _SIZE,
            _TIME,
        )
        for cache, rows in grouped(remote, "server_cache").items():
            chart.add(f"remote, {cache}", rows)
        chart.add("local", results.rows("file.read", where="local", order=order), predict=False)
        chart.add("on the server", results.rows("file.read", where="server", order=order))
        yield chart
