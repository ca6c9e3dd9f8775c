"""How every figure looks, and its bytes as SVG or PDF. The same figure gives the same bytes."""

import io
from contextlib import AbstractContextManager
from typing import Any, Literal

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from osmeter.report.document import Picture

INK = "#1b1f24"
GREY = "#667080"
FAINT = "#e6e8ec"

# Okabe and Ito's colours, which colour-blind readers can tell apart. Each series has its own
# marker and dashes too, so a grey print loses nothing.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9")
_MARKERS = "os^Dv<>P"
_DASHES = ("-", (0, (5, 1.2)), (0, (4, 1, 1, 1)))
_MEASURING_DPI = 144
_MARGIN_IN = 0.05
_CHARACTER_IN = 0.055
_KEY_IN = 0.31
_LEGEND_ROW_IN = 0.147

_SETTINGS = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 7.5,
    "grid.color": FAINT,
    "grid.linewidth": 0.5,
    "legend.columnspacing": 0.9,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.handlelength": 2,
    "legend.handletextpad": 0.4,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.4,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.hashsalt": "osmeter",
    "text.color": INK,
    "text.parse_math": False,
    **{f"{axis}tick.color": GREY for axis in "xy"},
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
    **{f"{axis}tick.labelsize": 7 for axis in "xy"},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
}
_NO_DATES: dict[str, dict[str, Any]] = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None},
}


def series_style(index: int) -> dict[str, Any]:
    """Keywords for `plot` or `errorbar` that mark the index-th series of a figure."""
    return {
        "color": _COLOURS[index % len(_COLOURS)],
        "marker": _MARKERS[index % len(_MARKERS)],
        "linestyle": _DASHES[index % len(_DASHES)],
    }


def styled() -> AbstractContextManager[None]:
    # "default" first, so that the user's matplotlibrc has no say.
    return matplotlib.style.context(["default", _SETTINGS])


def render_picture(picture: Picture, file_format: Literal["svg", "pdf"]) -> bytes:
    with styled():
        figure = draw_picture(picture)
        content = io.BytesIO()
        figure.savefig(content, format=file_format, metadata=_NO_DATES[file_format])
    return content.getvalue()


def _legend_columns(labels: list[str], width_in: float) -> int:
    """The fewest rows that fit the width, evenly filled. A legend is filled column by column."""
    for rows in range(1, len(labels)):
        columns = np.array_split([len(label) for label in labels], -(-len(labels) // rows))
        if sum(_KEY_IN + _CHARACTER_IN * column.max() for column in columns) <= width_in:
            return len(columns)
    return 1


def draw_picture(picture: Picture) -> Figure:
    """Measures what surrounds the axes once, which takes half the time of a layout engine."""
    width, height = picture.width_in, picture.height_in
    figure = Figure(figsize=(width, height), dpi=_MEASURING_DPI)
    renderer = FigureCanvasAgg(figure).get_renderer()  # type: ignore[no-untyped-call]
    axes = figure.add_axes((0.15, 0.15, 0.8, 0.8))
    picture.draw(axes)
    inner, outer = axes.bbox, axes.get_tightbbox(renderer, bbox_extra_artists=list(axes.texts))
    overhangs = np.abs((outer or inner).extents - inner.extents) / _MEASURING_DPI + _MARGIN_IN
    left, bottom, right, top = overhangs
    handles, labels = axes.get_legend_handles_labels()
    if labels:
        columns = _legend_columns(labels, width)
        figure.legend(handles, labels, loc="upper center", ncols=columns, borderaxespad=0)
        legend_in = _LEGEND_ROW_IN * (0.5 + -(-len(labels) // columns))
        height, top = height + legend_in, top + legend_in
        figure.set_figheight(height)
    plot_width, plot_height = 1 - (left + right) / width, 1 - (bottom + top) / height
    axes.set_position((left / width, bottom / height, max(plot_width, 0.1), max(plot_height, 0.1)))
    return figure
