"""The comparison as HTML, and other people's text in it."""

import base64
import re

from osmeter.compare.comparison import compare
from osmeter.compare.curves import curve_pictures
from osmeter.compare.ratio_plot import ratio_pictures
from osmeter.compare.sides import load_side
from osmeter.report.style import draw_picture
from tests.support.comparing import invented_run
from tests.support.report_bundles import HOSTILE, described_machine


def lines_of(picture):
    return {line.get_label(): line for line in draw_picture(picture).axes[0].get_lines()}


def test_the_plots_show_the_ratios_and_both_curves(usual, tmp_path):
    slow = invented_run(tmp_path, lambda _: 2, only=["contention"])
    comparison = compare(load_side(usual), load_side(slow))
    (ratios,) = ratio_pictures(comparison)
    assert [round(x, 1) for x in lines_of(ratios)["differs"].get_xdata()] == [2, 2]
    curves = lines_of(curve_pictures(comparison)[0])
    assert list(curves["A"].get_xdata()) == [1, 2, 4, 8, 16]
    assert list((curves["B"].get_ydata() / curves["A"].get_ydata()).round(1)) == [2] * 5


def test_the_page_stands_alone_and_their_text_stays_text(cli, usual, tmp_path):
    def odd(host):
        machine = described_machine(host)
        machine.cpu.model = f"{HOSTILE} [/red]\x1b[2J"
        return machine

    theirs = invented_run(tmp_path / "b", only=["syscall", "contention"], machine=odd)
    done = cli("compare", usual, theirs, "--html", tmp_path / "new" / "page.html")
    page = (tmp_path / "new" / "page.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    sources = re.findall(r'src="([^,"]*),([^"]*)"', page)
    assert len(sources) == 4
    assert all(b"<svg" in base64.b64decode(content) for _, content in sources)
    assert "[/red]" in done.out
    assert "\x1b" not in done.out
