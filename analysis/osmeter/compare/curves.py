"""The sweeps of both sides, laid over one another."""

import re
from collections import defaultdict
from functools import partial

from matplotlib.axes import Axes

from osmeter.catalog.discovery import metric_of
from osmeter.compare.comparison import Comparison
from osmeter.compare.sides import Entry, Side
from osmeter.params import format_params
from osmeter.report.charts.axis import Axis, lay_out
from osmeter.report.charts.marks import Point, draw_points, mark_suspects
from osmeter.report.document import Picture
from osmeter.report.style import series_style
from osmeter.report.wording import SIZE_PARAMS, params_text

_FEWEST_POINTS = 3
_MOST_PICTURES = 40
_WIDE_RANGE = 8  # largest over smallest, past which an axis is logarithmic

_Sweep = tuple[str, str, str]  # the metric, the parameter that varies, and the fixed ones


def curve_pictures(comparison: Comparison) -> list[Picture]:
    """One for each sweep that both sides have. Their points need not be at the same sizes."""
    ours, theirs = _sweeps(comparison.a), _sweeps(comparison.b)
    pictures = []
    for number, sweep in enumerate((s for s in ours if s in theirs), 1):
        (name, key, _), first = sweep, ours[sweep][0]
        metric = metric_of(name, first.params)
        if metric is None or min(len(ours[sweep]), len(theirs[sweep])) < _FEWEST_POINTS:
            continue
        fixed = params_text({k: value for k, value in first.params.items() if k != key})
        caption = f"{metric.title}{f' ({fixed})' if fixed else ''}, against {key}."
        curves = {"A": _points(ours[sweep], key), "B": _points(theirs[sweep], key)}
        anchor = re.sub(r"\W+", "-", f"{name}-{number}")
        pictures.append(Picture(anchor, caption, partial(_draw, curves, key, metric.unit), 2.1))
    return pictures[:_MOST_PICTURES]


def _sweeps(side: Side) -> dict[_Sweep, list[Entry]]:
    sweeps = defaultdict(list)
    for entry in side.entries.values():
        numeric = [key for key, value in entry.params.items() if isinstance(value, int)]
        # A latency sweep at a fixed stride is one over size, not also one over stride at each size.
        for key in ["size"] if "size" in numeric else numeric:
            if entry.value is not None:
                fixed = format_params({k: v for k, v in entry.params.items() if k != key})
                sweeps[entry.metric, key, fixed].append(entry)
    return sweeps


def _points(entries: list[Entry], key: str) -> list[Point]:
    points = []
    for entry in entries:
        value = entry.value or 0.0
        low, high = (value if end is None else end for end in (entry.low, entry.high))
        points.append(Point(float(entry.params[key]), value, low, high, entry.status == "suspect"))
    return sorted(points)


def _draw(curves: dict[str, list[Point]], key: str, unit: str, axes: Axes) -> None:
    for index, (letter, curve) in enumerate(curves.items()):
        draw_points(axes, curve, letter, series_style(index) | {"markersize": 2.6})
    points = [point for curve in curves.values() for point in curve]
    mark_suspects(axes, points)
    places = [point.at for point in points]
    ends = [end for point in points for end in (point.low, point.high)]
    x = Axis(key.capitalize(), "B" if key in SIZE_PARAMS else "", _is_wide(places))
    lay_out(axes, "x", x, places)
    lay_out(axes, "y", Axis("Time" if unit == "ns" else "Measured", unit, _is_wide(ends)), ends)


def _is_wide(values: list[float]) -> bool:
    return min(values) > 0 and max(values) > _WIDE_RANGE * min(values)
