"""Latency against the buffer's size: with the levels named, and by stride."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped, named
from osmeter.report.results import Results
from osmeter.report.wording import param_text, quote

_SIZE = Axis("Buffer size", "B", log=True)
_TIME = Axis("Time per load", "ns", log=True)


def _name_levels(chart: Curves, results: Results, sizes: list[int]) -> None:
    start = float(min(sizes))
    ends = named(results.rows("memory.level.size"), "level")
    for level in named(results.rows("memory.level.latency"), "level"):
        end = (ends[level].value if level in ends else None) or max(sizes)
        chart.region(level, (start * end) ** 0.5)
        if level in ends:
            chart.edge(quote(ends[level]), end)
        start = end


def plots(results: Results) -> Iterator[Chart]:
    by_pages = grouped(results.rows("memory.latency", pattern="random"), "pages")
    longest = max(by_pages.values(), key=len, default=[])
    by_stride = grouped(results.rows("memory.latency", pattern="stride"), "stride")
    strides = [rows for rows in by_stride.values() if rows[1:]]
    caption = (
        f"Latency of dependent loads, in random order{' and at fixed strides' * bool(strides)}. "
        "The levels and their sizes are found from the random curve; the prediction steps at the "
        "sizes that the kernel reports."
    )
    levels = Curves(results, "memory-latency", caption, "size", _SIZE, _TIME)
    levels.add("random", longest)
    for rows in strides:
        levels.add(f"stride {param_text('stride', rows[0].params['stride'])}", rows)
    if longest:
        _name_levels(levels, results, [int(row.params["size"]) for row in longest])
    yield levels

    caption = "Latency by stride. The prefetcher hides the levels from a short, fixed stride."
    alone = Curves(results, "memory-latency-strides", caption, "size", _SIZE, _TIME)
    for rows in strides:
        alone.add(f"stride {param_text('stride', rows[0].params['stride'])}", rows)
    yield alone

    caption = "Latency in random order, by the size of a page. Base pages add the TLB's misses."
    pages = Curves(results, "memory-latency-pages", caption, "size", _SIZE, _TIME)
    for name, rows in by_pages.items() if len(by_pages) > 1 else ():
        pages.add(f"{name} pages", rows, predict=False)
    yield pages
