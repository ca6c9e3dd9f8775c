"""`inspect --draft`, and `compare` on the draft as a spreadsheet saves it."""

import csv
import io

import openpyxl
import pytest

from osmeter.tables.reading import read_table
from tests.support.comparing import cli  # noqa: F401
from tests.support.table_files import figure, read_text, reasons

THEIRS = """Operation\tPredicted\tMeasured
System call\t100 ns\t1.234 us
=Kernel trip | fast\t1 us\t2.5 us
fork\t\t300000 cycles
File cache size\t\t200 GiB
"""


@pytest.fixture
def lines(cli, tmp_path):  # noqa: F811
    (tmp_path / "theirs").write_text(THEIRS)
    assert cli("inspect", tmp_path / "theirs", "--draft", tmp_path / "draft.csv").status == 0
    return list(csv.DictReader(io.StringIO((tmp_path / "draft.csv").read_text("utf-8-sig"))))


def test_each_figure_has_a_line_with_its_reading_or_a_blank(lines):
    assert [(line["metric"], line["value"], line["unit"]) for line in lines] == [
        ("syscall", "1.234", "us"),
        ("", "100", "ns"),
        ("", "2.5", "us"),
        ("", "1", "us"),
        ("task.create", "300000", "cycles"),
        ("file.cache.size", "200", "GiB"),
    ]
    assert lines[2]["written"].startswith("'=Kernel trip")


def as_csv(separator, encoding, mark="."):
    def save(rows, path):
        with path.open("w", encoding=encoding, newline="") as file:
            marked = ([*row[:3], row[3].replace(".", mark), *row[4:]] for row in rows)
            csv.writer(file, delimiter=separator).writerows(marked)

    return save


def as_workbook(rows, path):
    book = openpyxl.Workbook()
    for number, row in enumerate(rows):
        book.active.append([*row[:3], float(row[3]) if number else row[3], *row[4:]])
    book.save(path)


@pytest.mark.parametrize(
    "save", [as_csv(",", "utf-8"), as_csv(";", "cp1252", ","), as_csv("\t", "utf-16"), as_workbook]
)
def test_the_user_has_the_last_word_however_it_is_saved(lines, tmp_path, save):
    lines[0]["params"] = "call=getpid;state=warm"
    lines[2]["metric"] = "Thread switch"
    save([list(lines[0]), *(list(line.values()) for line in lines)], tmp_path / "saved")
    reading = read_table(tmp_path / "saved", clock_hz=3e9)
    assert figure(reading, "syscall", call="getpid").value == pytest.approx(1234)
    assert figure(reading, "context_switch", kind="thread").value == 2500
    assert figure(reading, "task.create", kind="process").value == pytest.approx(100_000)
    assert figure(reading, "file.cache.size").value == 200 * 2**30
    assert (len(reading.rows), reading.unused) == (4, [])


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("net.rtt,,3,us", "do not give path"),
        ("net.rt,path=remote,3,us", "nothing of this name"),
        ("syscall,,3,MB/s", "it is a rate"),
        ("file.read,order=random;size=big,3,us", "not a number of bytes"),
        ("syscall,,300,cycles", "--clock"),
        ("syscall,,01.Mai,ns", "is a date"),
    ],
)
def test_a_line_that_is_filled_in_wrongly_says_why(tmp_path, line, why):
    text = f"metric,params,value,unit\ntask.create,kind=exec,1,ms\n{line}\n"
    reading = read_text(tmp_path, text)
    assert [row.params for row in reading.rows] == [{"kind": "exec", "until": "started"}]
    assert why in reasons(reading)[0]


def test_a_file_that_is_refused_still_gives_a_draft(cli, tmp_path):  # noqa: F811
    (tmp_path / "theirs").write_text("Operation,Kim,Lee\nfork,7us,9us\n")
    assert "--draft" in cli("inspect", tmp_path / "theirs").err
    assert cli("inspect", tmp_path / "theirs", "--draft", tmp_path / "draft.csv").status == 0
    assert (tmp_path / "draft.csv").read_text().count(",us,line 2,") == 2


def test_an_edited_draft_is_never_overwritten(cli, lines, tmp_path):  # noqa: F811
    (tmp_path / "draft.csv").write_text("edited")
    assert cli("inspect", tmp_path / "theirs", "--draft", tmp_path / "draft.csv").status == 2
    assert (tmp_path / "draft.csv").read_text() == "edited"
