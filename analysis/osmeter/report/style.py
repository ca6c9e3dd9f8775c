"""How every figure looks, and its bytes as SVG or PDF. The same figure gives the same bytes."""

import io
from typing import Any, Literal

import matplotlib.style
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
_LEGEND_CHARACTERS_PER_IN = 16
_LEGEND_KEY_CHARACTERS = 6
_LEGEND_ROW_IN = 0.15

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
    "legend.columnspacing": 1.2,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.handlelength": 2.2,
    "legend.handletextpad": 0.5,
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


def render_picture(picture: Picture, file_format: Literal["svg", "pdf"]) -> bytes:
    # "default" first, so that the user's matplotlibrc has no say.
    with matplotlib.style.context(["default", _SETTINGS]):
        figure = draw_picture(picture)
        content = io.BytesIO()
        figure.savefig(content, format=file_format, metadata=_NO_DATES[file_format])
    return content.getvalue()


def draw_picture(picture: Picture) -> Figure:
    figure = Figure(figsize=(picture.width_in, picture.height_in), layout="constrained")
    axes = figure.add_subplot()
    picture.draw(axes)
    handles, labels = axes.get_legend_handles_labels()
    if labels:
        widest = max(map(len, labels)) + _LEGEND_KEY_CHARACTERS
        columns = max(1, int(picture.width_in * _LEGEND_CHARACTERS_PER_IN / widest))
        figure.legend(handles, labels, loc="outside upper center", ncols=columns)
        figure.set_figheight(picture.height_in + _LEGEND_ROW_IN * -(-len(labels) // columns))
    return figure
