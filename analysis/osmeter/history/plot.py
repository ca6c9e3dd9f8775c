"""One row's nights, with the band within which they count as usual."""

import math
from datetime import timedelta, timezone
from typing import Any

from matplotlib import dates
from matplotlib.axes import Axes

from osmeter.history.tracker import Point
from osmeter.history.trend import Trend
from osmeter.report.style import GREY
from osmeter.units import scale_for, shown_unit

_BLUE, _ORANGE, _RED, _GREEN = "#0072b2", "#e69f00", "#b3261e", "#009e73"
_MARKS: dict[str, dict[str, Any]] = {
    "warning": {"marker": "^", "color": _ORANGE},
    "regression": {"marker": "s", "color": _RED},
    "drift": {"marker": "D", "color": _RED, "markerfacecolor": "white"},
    "improved": {"marker": "v", "color": _GREEN},
    "accepted": {"marker": "P", "color": GREY},
    "invalid": {"marker": "x", "color": GREY},
}
_MOST_DOTS = 90


def _value(point: Point) -> float:
    return math.nan if point.row is None or point.row.value is None else point.row.value


def _days(points: list[Point]) -> Any:
    return dates.date2num([point.night.started for point in points])  # type: ignore[no-untyped-call]


def _time_axis(axes: Axes, points: list[Point]) -> None:
    first, last = points[0].night.started, points[-1].night.started
    margin = max((last - first) * 0.03, timedelta(minutes=5))
    axes.set_xlim(*dates.date2num([first - margin, last + margin]))  # type: ignore[no-untyped-call]
    locator = dates.AutoDateLocator(timezone.utc, minticks=2, maxticks=6)  # type: ignore[no-untyped-call]
    formats = ["%Y", "%b", "%-d %b", "%H:%M", "%H:%M", "%S"]
    zeros = ["", "%Y", "%-d %b", "%-d %b", "%H:%M", "%H:%M"]
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(
        dates.ConciseDateFormatter(  # type: ignore[no-untyped-call]
            locator, timezone.utc, formats, zero_formats=zeros, show_offset=False
        )
    )


def draw_trend(trend: Trend, axes: Axes) -> None:
    valid = [point for point in trend.points if point.cost is not None]
    factor, symbol = scale_for(_value(valid[-1]), shown_unit(trend.row))
    judged = [(point, point.baseline) for point in valid if point.baseline]
    if judged:
        ends = [(b.best_value / factor, b.worst_value / factor) for _, b in judged]
        best, worst = zip(*ends, strict=True)
        days = _days([point for point, _ in judged])
        axes.fill_between(days, best, worst, step="mid", color=_BLUE, alpha=0.12, linewidth=0)
    few = len(valid) <= _MOST_DOTS
    values = [_value(point) / factor for point in valid]
    axes.plot(
        _days(valid), values, ".-" if few else "-", color=_BLUE, linewidth=0.8 if few else 0.4
    )
    # A flat row is not stretched until its noise looks like a trend.
    level = valid[-1].cost or 0
    around = (level + side * trend.scale.floor(level) for side in (-1, 1))
    axes.update_datalim([(_days(valid)[-1], trend.scale.value(cost) / factor) for cost in around])
    axes.autoscale_view()
    low, high = axes.get_ylim()
    for state, mark in _MARKS.items():
        points = [p for p in trend.points if p.state == state and not math.isnan(_value(p))]
        if points:  # an invalid figure may be anything, so it is held at the edge
            heights = [min(max(_value(point) / factor, low), high) for point in points]
            style = {"linestyle": "", "clip_on": False, "markersize": 3.4 if few else 1.8, **mark}
            axes.plot(_days(points), heights, label=state, **style)
    if gaps := [point for point in trend.points if point.state in ("broken", "missing")]:
        axes.plot(_days(gaps), [low] * len(gaps), "|", color=_RED, clip_on=False, label="no figure")
    for change in trend.change_points:
        day = dates.date2num(change.night.started)  # type: ignore[no-untyped-call]
        axes.axvline(day, color=GREY, linewidth=0.7, linestyle=":")
    if trend.alert and trend.alert.kind == "drift":
        limit = trend.alert.baseline.worst_value / factor
        axes.axhline(limit, color=_RED, linewidth=0.7, linestyle="--", label="fixed limit")
    axes.set_ylim(low, high)
    axes.set_ylabel(symbol)
    axes.ticklabel_format(axis="y", useOffset=False)
    _time_axis(axes, trend.points)
