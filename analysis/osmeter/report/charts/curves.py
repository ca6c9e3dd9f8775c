"""Measurements against a numeric parameter."""

import math
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

from osmeter.bundle.rows import SummaryRow
from osmeter.report.charts.axis import Axis, lay_out
from osmeter.report.charts.marks import PREDICTED, Point, draw_points, mark_suspects, point_of
from osmeter.report.document import Picture
from osmeter.report.figure_layout import text_width_in
from osmeter.report.prediction import predicted
from osmeter.report.results import Results
from osmeter.report.style import GREY, INK, series_style

_TOP = ("data", "axes fraction")
_DOTTED = (0, (1, 1.4))
_LIMIT_DASHES = ((0, (7, 2)), (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (2.5, 2.5)))
_FEWEST_POINTS = 3
_CROWDED_POINTS = 30
_DODGE_IN = 0.016
_EDGE_POINTS = 6.5
_EDGE_GAP_IN = 0.06
_PLOT_WIDTH_IN = 2.6  # about what the labels leave of a column


@dataclass
class Curves:
    results: Results
    name: str
    caption: str
    param: str
    x: Axis
    y: Axis
    _curves: list[tuple[str, list[Point], list[tuple[float, float]]]] = field(default_factory=list)
    _tools: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    _limits: dict[str, float] = field(default_factory=dict)
    _edges: dict[str, float] = field(default_factory=dict)
    _regions: dict[str, float] = field(default_factory=dict)

    def add(self, label: str, rows: list[SummaryRow], predict: bool = True) -> None:
        """One curve, with its prediction and any independent tool's figures for its rows."""
        placed = [(at, r) for r in rows if isinstance(at := r.params.get(self.param), int)]
        placed.sort(key=lambda pair: pair[0])
        points, guesses = [point_of(row, at) for at, row in placed], []
        for at, row in placed:
            if predict and (total := predicted(self.results, row).total) is not None:
                guesses.append((float(at), total))
            for tool, figure in self.results.tool_figures(row).items():
                self._tools.setdefault(tool, []).append((at, figure))
        if points:
            self._curves.append((label, points, guesses))

    def limit(self, label: str, value: float) -> None:
        """A level line, such as the link's speed."""
        self._limits[label] = value

    def edge(self, label: str, at: float) -> None:
        """An upright line, such as the size of a cache."""
        self._edges[label] = at

    def region(self, label: str, middle: float) -> None:
        """A name written over a stretch of the curves."""
        self._regions[label] = middle

    def is_empty(self) -> bool:
        return not self._curves

    def is_sweep(self) -> bool:
        """Whether it shows a shape that a short table would not."""
        return any(len(points) >= _FEWEST_POINTS for _, points, _ in self._curves)

    def picture(self) -> Picture:
        return Picture(self.name, self.caption, self._draw)

    def _draw(self, axes: Axes) -> None:
        points = [point for _, curve, _ in self._curves for point in curve]
        size = {"markersize": 2.4} if len(points) > _CROWDED_POINTS else {}
        for index, (label, curve, _) in enumerate(self._curves):
            # A hair's breadth apart, so that one curve's intervals do not hide another's.
            shift_in = (index - (len(self._curves) - 1) / 2) * _DODGE_IN
            shift = ScaledTranslation(shift_in, 0, axes.figure.dpi_scale_trans)
            place = {"transform": axes.transData + shift}
            draw_points(axes, curve, label, series_style(index) | size | place)
        others = [*self._draw_predictions(axes), *self._draw_references(axes)]
        mark_suspects(axes, points)
        ends = [end for point in points for end in (point.low, point.high)]
        lay_out(axes, "x", self.x, [*(point.at for point in points), *self._edges.values()])
        headroom = [1.4 * max(ends + others)] if self._regions else []
        lay_out(axes, "y", self.y, ends + others + headroom)
        self._name_edges(axes)

    def _draw_predictions(self, axes: Axes) -> list[float]:
        lines = [(i, guesses) for i, (_, _, guesses) in enumerate(self._curves) if guesses]
        alone = len({tuple(guesses) for _, guesses in lines}) == 1
        for index, guesses in lines:
            # Where predictions differ, each ends in its curve's marker, which shows in grey too.
            style: dict[str, Any] = {"color": INK, "marker": "" if guesses[1:] else "d"}
            style = (style if alone else series_style(index)) | {"linestyle": _DOTTED}
            xs, ys = zip(*guesses, strict=True)
            axes.plot(xs, ys, mfc="white", mew=0.7, markevery=[0, -1], zorder=1.9, **style)
        if lines:
            axes.plot([], [], linestyle=_DOTTED, color=INK, label=PREDICTED)
        return [value for _, guesses in lines for _, value in guesses]

    def _draw_references(self, axes: Axes) -> list[float]:
        for tool, places in self._tools.items():
            xs, ys = zip(*places, strict=True)
            axes.plot(xs, ys, "o", color=INK, fillstyle="none", markersize=7, mew=0.7, label=tool)
        for index, (label, value) in enumerate(self._limits.items()):
            dashes = _LIMIT_DASHES[index % len(_LIMIT_DASHES)]
            axes.axhline(value, color=GREY, linewidth=0.9, linestyle=dashes, label=label)
        for label, at in self._regions.items():
            axes.annotate(
                label, (at, 1), (0, -9), _TOP, "offset points", ha="center", weight="bold"
            )
        tools = [value for places in self._tools.values() for _, value in places]
        return [*tools, *self._limits.values()]

    def _name_edges(self, axes: Axes) -> None:
        """Above the axes. A label that would touch its neighbour goes a line higher."""
        line_ends: dict[int, float] = {}
        for label, at in sorted(self._edges.items(), key=lambda edge: edge[1]):
            share = (axes.transScale + axes.transLimits).transform((at, 1))[0]
            middle, half = share * _PLOT_WIDTH_IN, text_width_in(label, _EDGE_POINTS) / 2
            line = next(n for n in count() if line_ends.get(n, -math.inf) < middle - half)
            line_ends[line] = middle + half + _EDGE_GAP_IN
            axes.axvline(at, color=GREY, linewidth=0.6, zorder=1)
            lift = (0, 3 + 1.35 * _EDGE_POINTS * line)
            axes.annotate(
                label, (at, 1), lift, _TOP, "offset points", ha="center", size=_EDGE_POINTS
            )
