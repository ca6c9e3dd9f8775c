"""The pairs from nearest to farthest. Steps show where cores share a cache, a die or a socket."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.default import Chart
from osmeter.report.charts.dots import Dots
from osmeter.report.results import Results

_MOST_LINES = 28


def plots(results: Results) -> Iterator[Chart]:
    rows = sorted(results.rows("core.latency"), key=lambda row: row.value or 0)
    caption = "Moving a cache line between two CPUs, from the nearest pair to the farthest."
    if len(rows) > _MOST_LINES:
        caption += f" It shows {_MOST_LINES} of the {len(rows)} pairs, at even steps."
        rows = [rows[line * (len(rows) - 1) // (_MOST_LINES - 1)] for line in range(_MOST_LINES)]
    pairs = Dots(results, "core-latency", caption, Axis("Time", "ns"))
    pairs.add("measured", {"CPUs {cpu} and {other_cpu}".format_map(r.params): r for r in rows})
    yield pairs
