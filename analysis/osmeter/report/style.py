"""How every figure looks, and its bytes as SVG or PDF. The same figure gives the same bytes."""

import gc
import io
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Literal

import matplotlib.style
from matplotlib.figure import Figure

from osmeter.report.document import Picture
from osmeter.report.figure_layout import fit_axes

INK = "#1b1f24"
GREY = "#667080"
FAINT = "#e6e8ec"

# Okabe and Ito's colours, which colour-blind readers can tell apart. Each series has its own
# marker and dashes too, so a grey print loses nothing.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9")
_MARKERS = "os^Dv<>P"
_DASHES = ("-", (0, (5, 1.2)), (0, (4, 1, 1, 1)))
_MEASURING_DPI = 144

_SETTINGS = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titley": 1.0,  # or every label is measured again, to keep clear of it
    "font.size": 7.5,
    "grid.color": FAINT,
    "grid.linewidth": 0.5,
    "legend.columnspacing": 0.9,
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
NO_DATES: dict[str, dict[str, Any]] = {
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


@contextmanager
def _without_collections() -> Iterator[None]:
    """A figure is thousands of objects that all live until it is saved."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def render_picture(picture: Picture, file_format: Literal["svg", "pdf"]) -> bytes:
    if not callable(picture.draw):
        return picture.draw[file_format]
    with styled(), _without_collections():
        figure = draw_picture(picture)
        content = io.BytesIO()
        figure.savefig(content, format=file_format, metadata=NO_DATES[file_format])
    return content.getvalue()


def draw_picture(picture: Picture) -> Figure:
    figure = Figure(figsize=(picture.width_in, picture.height_in), dpi=_MEASURING_DPI)
    axes = figure.add_axes((0.15, 0.15, 0.8, 0.8))
    if callable(picture.draw):
        picture.draw(axes)
    fit_axes(figure, axes)
    return figure
