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
from osmeter.units import shown_unit

_FEWEST_POINTS = 3
_FEWEST_IN_TABLE = 2
_MOST_PICTURES = 40
_WIDE_RANGE = 8  # largest over smallest, past which an axis is logarithmic

_Sweep = tuple[str, str, str]  # the metric, the parameter that varies, and the fixed ones


def curve_pictures(comparison: Comparison) -> list[Picture]:
    """One for each sweep that both sides have. Their points need not be at the same sizes."""
    # A table may leave parameters unsaid, so its sweeps choose the bundle's.
    first, second = sorted(comparison.sides.items(), key=lambda side: not side[1].reading)
    fewest = _FEWEST_IN_TABLE if first[1].reading else _FEWEST_POINTS
    pictures = []
    for number, ((name, key, _), own) in enumerate(_sweeps(first[1]).items(), 1):
        like = [entry for entry in second[1].sweep_like(own[0], key) if entry.value is not None]
        metric = metric_of(name, own[0].params)
        if metric is None or len(own) < fewest or len(like) < (1 if first[1].reading else fewest):
            continue
        if not first[1].reading and like[0].params.keys() != own[0].params.keys():
            continue
        fixed = params_text({k: value for k, value in like[0].params.items() if k != key})
        caption = f"{metric.title}{f' ({fixed})' if fixed else ''}, against {key}."
        curves = dict(sorted([(first[0], _points(own, key)), (second[0], _points(like, key))]))
        anchor = re.sub(r"\W+", "-", f"{name}-{number}")
        pictures.append(
            Picture(anchor, caption, partial(_draw, curves, key, shown_unit(own[0])), 2.1)
        )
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
