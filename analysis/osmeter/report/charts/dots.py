"""Measurements of named things, one line of the chart for each."""

import textwrap
from dataclasses import dataclass, field

from matplotlib.axes import Axes

from osmeter.bundle.rows import SummaryRow
from osmeter.report.charts.axis import Axis, lay_out
from osmeter.report.charts.marks import PREDICTED, draw_points, mark_suspects, point_of
from osmeter.report.document import Picture
from osmeter.report.prediction import predicted
from osmeter.report.results import Results
from osmeter.report.style import FAINT, INK, series_style

_LINE_IN = 0.17
_SERIES_IN = 0.07
_AXIS_IN = 0.55
_NAME_CHARACTERS = 22
_MOST_IN_A_TABLE = 12


@dataclass
class Dots:
    results: Results
    name: str
    caption: str
    x: Axis
    _series: dict[str, dict[str, SummaryRow]] = field(default_factory=dict)

    def add(self, label: str, rows: dict[str, SummaryRow]) -> None:
        """One series: its row for each name. Names are listed as they first appear."""
        if rows:
            self._series[label] = rows

    def is_empty(self) -> bool:
        return not self._series

    def is_sweep(self) -> bool:
        return len(self._names()) > _MOST_IN_A_TABLE

    def picture(self) -> Picture:
        line_in = _LINE_IN + _SERIES_IN * len(self._series)
        return Picture(self.name, self.caption, self._draw, _AXIS_IN + line_in * len(self._names()))

    def _names(self) -> list[str]:
        return list(dict.fromkeys(name for rows in self._series.values() for name in rows))

    def _draw(self, axes: Axes) -> None:
        names, points = self._names(), []
        guesses: list[tuple[float, float]] = []
        tools: dict[str, list[tuple[float, float]]] = {}
        for index, (label, rows) in enumerate(self._series.items()):
            shift = (index + 0.5) / len(self._series) * 0.7 - 0.35
            series = [point_of(row, names.index(name) + shift) for name, row in rows.items()]
            draw_points(axes, series, label, series_style(index) | {"linestyle": ""}, upright=False)
            points += series
            for point, row in zip(series, rows.values(), strict=True):
                if (total := predicted(self.results, row).total) is not None:
                    guesses.append((total, point.at))
                for tool, figure in self.results.tool_figures(row).items():
                    tools.setdefault(tool, []).append((figure, point.at))
        others = {PREDICTED: guesses, **tools}
        for label, places in others.items():
            if places:
                marker, size = ("d", 4.5) if label == PREDICTED else ("o", 7)
                xs, ys = zip(*places, strict=True)
                axes.plot(xs, ys, marker, color=INK, mfc="none", ms=size, mew=0.7, label=label)
        mark_suspects(axes, points, upright=False)
        values = [end for point in points for end in (point.low, point.high)]
        lay_out(axes, "x", self.x, values + [x for places in others.values() for x, _ in places])
        axes.set_yticks(range(len(names)), [textwrap.fill(n, _NAME_CHARACTERS) for n in names])
        axes.set_ylim(len(names) - 0.5, -0.5)
        axes.tick_params(axis="y", length=0)
        axes.grid(False, axis="y")
        for between in range(1, len(names)):
            axes.axhline(between - 0.5, color=FAINT, linewidth=0.5, zorder=0)
