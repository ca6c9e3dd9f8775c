"""Latency against the number of lines, for each layout."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, named
from osmeter.report.results import Results
from osmeter.report.wording import quote

_LAYOUTS = {"base": "a page apart", "huge": "on huge pages", "packed": "packed"}


def plots(results: Results) -> Iterator[Chart]:
    caption = "Latency against the lines in use. What packing them saves is the TLB's cost."
    x, y = Axis("Cache lines", log=True), Axis("Time per load", "ns", log=True)
    chart = Curves(results, "memory-tlb", caption, "entries", x, y)
    for layout, label in _LAYOUTS.items():
        chart.add(label, results.rows("memory.tlb.latency", layout=layout))
    for level, row in named(results.rows("memory.tlb.reach"), "level").items():
        if row.value and (page_bytes := results.machine.memory.page_bytes):
            chart.edge(f"{level} {quote(row)}", row.value / page_bytes)
    yield chart
