"""Fits the axes into a figure, round their labels.

Matplotlib's layout engines set every label several times over, which takes longer than drawing the
figure. Adding up the widths of the letters is as good.
"""

import math
from functools import cache

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation

_POINTS_PER_IN = 72
_LINE_EM = 1.2
_MARGIN_IN = 0.05
_TICK_IN = 0.085  # from the axis to its ticks' labels
_KEY_IN = 0.33  # a legend's mark, and the gaps round it
_LEGEND_POINTS = 7
_LEGEND_ROW_IN = 0.147
_SMALLEST_SHARE = 0.1


@cache
def _advance_em(character: str) -> float:
    font = get_font(findfont(FontProperties(family=["DejaVu Sans"])))
    font.set_size(100, _POINTS_PER_IN)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100


def text_width_in(text: str, points: float) -> float:
    return max(sum(map(_advance_em, line)) for line in text.split("\n")) * points / _POINTS_PER_IN


def _size_in(label: Text) -> tuple[float, float]:
    text, points = label.get_text(), float(label.get_fontsize())
    width = text_width_in(text, points)
    height = len(text.splitlines()) * _LINE_EM * points / _POINTS_PER_IN
    sin, cos = (abs(f(math.radians(label.get_rotation()))) for f in (math.sin, math.cos))
    return width * cos + height * sin, width * sin + height * cos


def _legend_columns(labels: list[str], width_in: float) -> int:
    """The fewest rows that fit the width, evenly filled. A legend is filled column by column."""
    widths = [_KEY_IN + text_width_in(label, _LEGEND_POINTS) for label in labels]
    for rows in range(1, len(labels)):
        columns, room = math.ceil(len(labels) / rows), width_in - 2 * _MARGIN_IN
        start = 0
        for column in range(columns):
            end = start + len(labels) // columns + (column < len(labels) % columns)
            room, start = room - max(widths[start:end]), end
        if room >= 0:
            return columns
    return 1


def _add_legend(figure: Figure, axes: Axes) -> float:
    """Above the axes, in height that is added for it. Returns that height."""
    handles, labels = axes.get_legend_handles_labels()
    if not labels:
        return 0
    columns = _legend_columns(labels, figure.get_figwidth())
    figure.legend(
        handles, labels, loc="upper center", ncols=columns, borderaxespad=0, fontsize=_LEGEND_POINTS
    )
    height_in = _LEGEND_ROW_IN * (0.5 + math.ceil(len(labels) / columns))
    figure.set_figheight(figure.get_figheight() + height_in)
    return height_in


def _overhangs(figure: Figure, axes: Axes) -> tuple[float, float, float]:
    """How far the horizontal ticks' labels and any annotations reach left, right and up."""
    box, dpi = axes.bbox, figure.dpi
    reaches = [(0.0, 0.0, 0.0)]
    for at, label in zip(axes.get_xticks(), axes.get_xticklabels(), strict=False):
        x, half = axes.get_xaxis_transform().transform((at, 0))[0], _size_in(label)[0] * dpi / 2
        reaches += [(box.x0 - x + half, x + half - box.x1, 0)] * bool(box.x0 <= x <= box.x1 + 1)
    if texts := [text for text in (*axes.texts, axes.title) if text.get_text()]:
        renderer = FigureCanvasAgg(figure).get_renderer()  # type: ignore[no-untyped-call]
        for extent in (text.get_window_extent(renderer) for text in texts):
            reaches.append((box.x0 - extent.x0, extent.x1 - box.x1, extent.y1 - box.y1))
    left, right, top = (max(side) / dpi for side in zip(*reaches, strict=True))
    return left, right, top


def fit_axes(figure: Figure, axes: Axes) -> None:
    def place(left: float, bottom: float, right: float, top: float) -> None:
        width, height = figure.get_size_inches()
        shares = (1 - (left + right) / width, 1 - (bottom + top) / height)
        across, up = (max(share, _SMALLEST_SHARE) for share in shares)
        axes.set_position((left / width, bottom / height, across, up))

    def shifted(x_in: float, y_in: float) -> ScaledTranslation:
        return ScaledTranslation(x_in, y_in, figure.dpi_scale_trans)

    left = _TICK_IN + max((_size_in(label)[0] for label in axes.get_yticklabels()), default=0)
    bottom = _TICK_IN + max((_size_in(label)[1] for label in axes.get_xticklabels()), default=0)
    axes.yaxis.set_label_coords(0, 0.5, axes.transAxes + shifted(-left - _MARGIN_IN, 0))
    axes.xaxis.set_label_coords(0.5, 0, axes.transAxes + shifted(0, -bottom - _MARGIN_IN / 2))
    left += _MARGIN_IN + (_MARGIN_IN + _size_in(axes.yaxis.label)[0] if axes.get_ylabel() else 0)
    # A formatter may put what its ticks share, such as the year, where the label is.
    axes.xaxis.offsetText.set_text(axes.xaxis.get_major_formatter().get_offset())
    bottom += _MARGIN_IN + max(_size_in(t)[1] for t in (axes.xaxis.label, axes.xaxis.offsetText))
    top = _MARGIN_IN + _add_legend(figure, axes)
    place(left, bottom, _MARGIN_IN, top)
    past_left, past_right, past_top = _overhangs(figure, axes)
    place(max(left, past_left + _MARGIN_IN), bottom, past_right + _MARGIN_IN, top + past_top)
