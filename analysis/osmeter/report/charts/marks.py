"""The marks that every chart uses for a measurement and for a suspect one."""

from typing import Any, NamedTuple

from matplotlib.axes import Axes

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
    at, values, lows, highs, _ = zip(*points, strict=True)
    (axes.vlines if upright else axes.hlines)(at, lows, highs, color=style["color"], linewidth=0.8)
    axes.plot(*((at, values) if upright else (values, at)), label=label, **style)


def mark_suspects(axes: Axes, points: list[Point], upright: bool = True) -> None:
    places = [(p.at, p.value) if upright else (p.value, p.at) for p in points if p.suspect]
    if places:
        xs, ys = zip(*places, strict=True)
        axes.plot(xs, ys, "x", color=INK, markersize=6.5, markeredgewidth=0.8, label="suspect")
