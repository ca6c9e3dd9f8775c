"""The marks that every chart uses for a measurement and for a suspect one."""

from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from osmeter.bundle.rows import SummaryRow
from osmeter.report.style import INK

PREDICTED = "predicted"


class Point(NamedTuple):
    at: float  # along the axis that is not the measurement's
    value: float
    low: float
    high: float
    suspect: bool


def point_of(row: SummaryRow, at: float) -> Point:
    value = row.value or 0.0
    low, high = (value if end is None else end for end in (row.low, row.high))
    return Point(at, value, low, high, row.status == "suspect")


def draw_points(
    axes: Axes, points: list[Point], label: str, style: dict[str, Any], upright: bool = True
) -> None:
    """`upright` charts have the measurement on the vertical axis."""
    order = 1 if upright else -1
    bars = [[(p.at, end)[::order] for end in (p.low, p.high)] for p in points]
    transform = style.get("transform", axes.transData)
    axes.add_collection(LineCollection(bars, color=style["color"], lw=0.8, transform=transform))
    axes.plot(*zip(*((p.at, p.value)[::order] for p in points), strict=True), label=label, **style)


def mark_suspects(axes: Axes, points: list[Point], upright: bool = True) -> None:
    places = [(p.at, p.value) if upright else (p.value, p.at) for p in points if p.suspect]
    if places:
        xs, ys = zip(*places, strict=True)
        axes.plot(xs, ys, "x", color=INK, markersize=6.5, markeredgewidth=0.8, label="suspect")
