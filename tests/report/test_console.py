"""The one layout of tables in the terminal."""

import pytest

from osmeter.report.console import print_sections
from osmeter.report.document import Cell, Column, Paragraph, Row, Section, Table

LABEL = "Connection teardown, loopback, with a long name"
COLUMNS = [Column("Operation"), Column("Median", numeric=True), Column("Status")]
TABLE = Table(
    "t", "", COLUMNS, [Row([Cell(LABEL), Cell("1,234.5 µs", "3,700 cycles"), Cell("ok")])]
)


@pytest.fixture
def printed(monkeypatch, capsys):
    def lines(block, width):
        monkeypatch.setenv("COLUMNS", str(width))
        print_sections([Section("", "", [block])])
        return [line.rstrip() for line in capsys.readouterr().out.splitlines()]

    return lines


def test_a_row_is_one_line_where_there_is_room(printed):
    assert printed(TABLE, 200)[1:] == [f"{LABEL}  1,234.5 µs  3,700 cycles  ok"]


@pytest.mark.parametrize("width", [80, 60, 40])
def test_a_narrow_table_wraps_its_text_and_fits(printed, width):
    lines = printed(TABLE, width)
    assert max(map(len, lines)) <= width
    assert set(LABEL.split()) <= set(" ".join(lines).split())


@pytest.mark.parametrize("width", [30, 10, 1])
def test_no_figure_is_cut_or_split_however_narrow_the_terminal(printed, width):
    text = "\n".join(printed(TABLE, width))
    assert "1,234.5 µs" in text
    assert "3,700 cycles" in text


def test_a_long_path_stays_whole(printed):
    path = "/results/" + "a-long-name" * 9
    assert f"  {path}" in printed(Paragraph(f"See {path} for more."), 40)


def test_text_is_neither_markup_nor_a_control_code(printed):
    text = "[bold]:smile:\x1b[2J"
    table = Table("t", text, [Column(text)], [Row([Cell(text, text)], note=text)])
    assert "".join(printed(table, 200)).count("[bold]:smile:?[2J") == 6
