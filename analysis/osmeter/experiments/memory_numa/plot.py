"""Each node's memory, as the CPUs of each node see it."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.default import Chart, grouped, named
from osmeter.report.charts.dots import Dots
from osmeter.report.results import Results

_MOST_SERIES = 4


def plots(results: Results) -> Iterator[Chart]:
    by_cpu = [*grouped(results.rows("memory.numa"), "cpu_node").items()]
    caption = "RAM latency of each node's memory, by the node of the CPU."
    if len(by_cpu) > _MOST_SERIES:
        caption += f" It shows {_MOST_SERIES} of the {len(by_cpu)} CPU nodes, at even steps."
        by_cpu = [by_cpu[step * len(by_cpu) // _MOST_SERIES] for step in range(_MOST_SERIES)]
    chart = Dots(results, "memory-numa", caption, Axis("Time per load", "ns"))
    for cpu, rows in by_cpu if len(results.rows("memory.numa")) > 1 else ():
        by_memory = named(rows, "memory_node")
        chart.add(f"CPU on node {cpu}", {f"memory on node {n}": r for n, r in by_memory.items()})
    yield chart
