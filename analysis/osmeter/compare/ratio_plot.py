"""Each headline row's ratio and interval, against its margin."""

import math
from functools import partial
from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

from osmeter.catalog.discovery import spec_of
from osmeter.compare.comparison import Comparison
from osmeter.compare.rows import RowComparison
from osmeter.report.charts.forest import Line, draw_forest
from osmeter.report.document import Picture

_PANELS = {"CPU and memory": ("cpu", "memory"), "Network and files": ("network", "files")}
_ROW_IN = 0.16
_MOST_TICKS = 5
_USUAL_MARGIN = 0.25
_WIDEST = 1e7
_TICK_SETS = (
    (1, 1.01, 1.02),
    (1, 1.02, 1.04),
    (1, 1.05, 1.1),
    (1, 1.1, 1.25, 1.5),
    (1, 1.25, 1.5, 2),
    (1, 1.5, 2, 3),
    (1, 2, 5, 10),
    (1, 3, 10, 30),
)


def ratio_pictures(comparison: Comparison) -> list[Picture]:
    """Two narrow panels, so that a phone can stack them."""
    rows = [row for row in comparison.rows if row.headline and row.ratio and not row.difference]
    near_zero = [row for row in comparison.rows if row.headline and row.ratio and row.difference]
    pictures = []
    for title, sections in _PANELS.items():
        own = [row for row in rows if _section(row) in sections]
        caption = f"{title}: B over A."
        if any(row.low for row in own):
            caption += " Bars are 95% intervals, and the shaded band is the margin."
        if any(_section(row) in sections for row in near_zero):
            caption += " Figures near zero are in the table only."
        if own:
            height_in = 0.5 + _ROW_IN * len(own)
            pictures.append(
                Picture(f"ratios-{sections[0]}", caption, partial(_draw, own), height_in)
            )
    return pictures


def _section(row: RowComparison) -> str:
    spec = spec_of(row.metric, row.params)
    return spec.section if spec else ""


def _draw(rows: list[RowComparison], axes: Axes) -> None:
    widest = 1 + 1.2 * max(row.margin or _USUAL_MARGIN for row in rows)
    ends = [1 / widest, widest, *(end for r in rows for end in (r.ratio, r.low, r.high) if end)]
    draw_forest([Line(r.label, r.verdict, r.ratio, r.low, r.high, r.margin) for r in rows], axes)
    _lay_out_ratios(axes, max(min(ends), 1 / _WIDEST), min(max(ends), _WIDEST))


def _lay_out_ratios(axes: Axes, low: float, high: float) -> None:
    room = (high / low) ** 0.05
    low, high = low / room, high * room
    decades = [[10.0 ** (step * n) for n in range(8)] for step in (1, 2, 4)]
    for tick_set in (*_TICK_SETS, *decades):
        ticks = sorted(t for t in {*tick_set, *(1 / t for t in tick_set)} if low <= t <= high)
        closest = min((b / a for a, b in pairwise(ticks)), default=math.inf)
        covers = tick_set[-1] * min(1.5, tick_set[-1]) >= max(high, 1 / low)
        if covers and closest >= (high / low) ** (1 / (_MOST_TICKS + 1)):
            break
    axes.set_xscale("log")
    axes.set_xlim(low, high)
    axes.xaxis.set_major_locator(FixedLocator(ticks))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(FuncFormatter(lambda t, _: f"{t:.2g}" if t < 1 else f"{t:g}"))
    axes.set_xlabel("B / A (log scale)")
