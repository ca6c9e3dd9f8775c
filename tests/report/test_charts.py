"""Every figure, measured as it is drawn at the width of a column."""

import re
from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from osmeter.report.document import COLUMN_WIDTH_IN, Picture
from osmeter.report.style import draw_picture, styled
from tests.support.report_text import report_of

SMALLEST_POINTS = 6.5
HAS_UNIT = re.compile(r"\((?:[nµm]?s|[kMG]?B/s)\)|\d (?:[nµm]?s|[KMG]i?B|B)\b")


def drawn(picture):
    """The figure, and each piece of text that was put on it with its box."""
    seen, draw = {}, Text.draw

    def recording(text, renderer):
        if text.get_visible() and text.get_text():
            seen[text] = Text.get_window_extent(text, renderer).frozen()
        draw(text, renderer)

    with styled(), pytest.MonkeyPatch.context() as patch:
        figure = draw_picture(picture)
        patch.setattr(Text, "draw", recording)
        FigureCanvasAgg(figure).draw()
    return figure, seen


def faults(figure, texts):
    page = figure.bbox.padded(0.5)
    cut = [
        t.get_text()
        for t, box in texts.items()
        if not all(page.contains(*c) for c in box.corners())
    ]
    small = [text.get_text() for text in texts if text.get_fontsize() < SMALLEST_POINTS]
    pairs = combinations(texts, 2)
    return (
        cut
        + small
        + [(a.get_text(), b.get_text()) for a, b in pairs if texts[a].overlaps(texts[b])]
    )


@pytest.fixture(scope="module")
def figures(pair):
    return {picture.name: drawn(picture) for picture in report_of(pair).pictures()}


def words_in(figures, name):
    return {text.get_text() for text in figures[name][1]}


def test_no_text_is_cut_off_too_small_or_on_other_text(figures):
    assert {figure.get_figwidth() for figure, _ in figures.values()} == {COLUMN_WIDTH_IN}
    assert {name: found for name, drawing in figures.items() if (found := faults(*drawing))} == {}


def test_text_on_text_would_be_noticed():
    def draw(axes):
        axes.text(0.5, 0.5, "one")
        axes.text(0.51, 0.5, "two")

    assert faults(*drawn(Picture("clash", "", draw))) == [("one", "two")]


def test_every_figure_names_its_axis_and_its_unit(figures):
    for name, (figure, _) in figures.items():
        assert figure.axes[0].get_xlabel(), name
        assert any(HAS_UNIT.search(word) for word in words_in(figures, name)), name


def test_series_can_be_told_apart_without_colour(figures):
    for name, (figure, _) in figures.items():
        keys = [key for legend in figure.legends for key in legend.legend_handles]
        looks = {
            (k.get_marker(), k.get_markerfacecolor() == "none", str(k._unscaled_dash_pattern))
            for k in keys
        }
        assert len(looks) == len(keys), name


def test_every_point_and_interval_is_inside_its_axes(figures):
    for name, (figure, _) in figures.items():
        axes = figure.axes[0]
        bars = [end for bars in axes.collections for bar in bars.get_segments() for end in bar]
        marks = [
            xy for line in axes.lines if line.get_marker() != "None" for xy in line.get_xydata()
        ]
        assert bars, name
        assert all(axes.bbox.contains(*at) for at in axes.transData.transform(bars + marks)), name


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("memory-latency", {"L1", "L2", "L3", "RAM", "predicted", "random", "stride 128 B"}),
        ("tcp-bandwidth-remote", {"link speed", "iperf3", "predicted"}),
        ("round-trip", {"TCP", "ICMP"}),
        ("system-calls", {"perf"}),
        ("remote-read-random", {"local", "remote, cold", "remote, warm"}),
    ],
)
def test_a_figure_labels_what_the_course_asks_about(figures, name, words):
    assert words <= words_in(figures, name)


@pytest.mark.parametrize(("name", "tool"), [("context-switches", "perf"), ("round-trip", "ping")])
def test_a_tool_s_figure_for_another_quantity_is_not_drawn_on_a_row(pair, figures, name, tool):
    assert any(check.against == tool for check in pair.checks)
    assert not {tool, "round trip"} & words_in(figures, name)


@pytest.mark.parametrize("name", ["memory-latency", "file-read", "remote-read-sequential"])
def test_sweeps_over_size_are_log_log(figures, name):
    axes = figures[name][0].axes[0]
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")
