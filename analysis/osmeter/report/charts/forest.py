"""A forest plot: each row's ratio and interval, against its margin."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKS = {
    "reproduced": ("#009e73", "o"),
    "same": ("#009e73", "o"),
    "inconclusive": ("#e69f00", "s"),
    "differs": ("#d55e00", "D"),
    "slower": ("#d55e00", "D"),
    "faster": ("#0072b2", "^"),
    "ratio only": ("#0072b2", "o"),
}
_BAND = "#dfe9e4"


class Line(NamedTuple):
    label: str
    verdict: str
    ratio: float | None
    low: float | None
    high: float | None
    margin: float | None


def draw_forest(lines: Sequence[Line], axes: "Axes") -> None:
    """The caller lays out the axis of ratios."""
    from osmeter.report.style import GREY, INK

    for place, line in enumerate(lines):
        if line.margin and line.low and line.high:
            left, right = 1 / (1 + line.margin), 1 + line.margin
            axes.barh(place, right - left, 1, left, color=_BAND, linewidth=0, zorder=0.4)
            axes.hlines(place, line.low, line.high, color=_MARKS[line.verdict][0], linewidth=1.2)
    for verdict, (colour, marker) in _MARKS.items():
        if points := [(line.ratio, at) for at, line in enumerate(lines) if line.verdict == verdict]:
            axes.plot(*zip(*points, strict=True), marker, color=colour, label=verdict)
    axes.axvline(1, color=GREY, linewidth=0.7, zorder=1)
    axes.set_yticks(range(len(lines)), [line.label for line in lines], color=INK)
    axes.set_ylim(len(lines) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
