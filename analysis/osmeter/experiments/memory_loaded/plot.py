"""Latency, and the load that caused it, against threads."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    caption = "RAM latency of one thread while all the others read at full speed."
    time, threads = Axis("Time per load", "ns"), Axis("Threads")
    latency = Curves(results, "memory-loaded", caption, "threads", threads, time)
    latency.add("measured", results.rows("memory.latency.loaded"))
    yield latency

    caption, rate = "What those threads read together.", Axis("Bandwidth", "B/s")
    load = Curves(results, "memory-loaded-bandwidth", caption, "threads", threads, rate)
    load.add("measured", results.rows("memory.latency.loaded.bandwidth"))
    yield load
