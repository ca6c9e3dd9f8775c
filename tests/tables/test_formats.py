"""One table, saved or typed in each of the usual ways, always reads the same."""

import io
import zipfile

import openpyxl
import pytest

from osmeter.errors import BadInput
from osmeter.params import includes
from osmeter.tables.reading import read_table
from osmeter.tables.sheet import MAX_ROWS
from tests.support.table_files import figure, read_text, reasons, values
from tests.support.table_forms import FORMS, MEANT, TABLE, delimited


def assert_reads_as_meant(reading):
    assert [(row.metric, row.value) for row in reading.rows] == [
        (metric, pytest.approx(value)) for metric, _, value in MEANT
    ], reading.unused
    assert all(includes(row.params, m[1]) for row, m in zip(reading.rows, MEANT, strict=True))
    assert reading.rows[2].spread == 2000


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_the_same(tmp_path, form):
    assert_reads_as_meant(read_text(tmp_path, FORMS[form]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252", "mac-roman"])
def test_each_encoding_reads_the_same(tmp_path, encoding):
    assert_reads_as_meant(read_text(tmp_path, delimited(), encoding=encoding))


@pytest.mark.parametrize("encoding", ["gbk", "cp932", "cp949", "cp950"])
def test_another_code_page_loses_only_the_rows_with_a_mu_and_says_so(tmp_path, encoding):
    reading = read_text(tmp_path, "fork,120 μs\nSystem call,3 ns\n", encoding=encoding)
    assert values(reading) == [3]
    assert "is not a unit; write ns" in reasons(reading)[0]


def test_utf8_that_a_spreadsheet_garbled_is_restored(tmp_path):
    assert_reads_as_meant(read_text(tmp_path, delimited().encode().decode("cp1252")))


def test_columns_lined_up_by_hand_with_tabs_are_found(tmp_path):
    text = "Operation\tPredicted\tMeasured\nfork\t\t1 us\t\t2 us\nSystem call\t3 ns\t\t4 ns\n"
    assert values(read_text(tmp_path, text)) == [2000, 4]


def test_a_blank_measured_cell_is_not_filled_from_the_prediction(tmp_path):
    text = "Operation\tPredicted\tMeasured\nfork\t1 us\t\nSystem call\t3 ns\t4 ns\n"
    for form in (text, text.expandtabs(16)):
        reading = read_text(tmp_path, form)
        assert (values(reading), reasons(reading)) == ([4], ["the measured cell is empty"])


def test_unquoted_decimal_commas_in_csv_are_not_cut_short(tmp_path):
    reading = read_text(tmp_path, "Operation,Measured (us)\nfork,120,5\npthread,30\n")
    assert values(reading) == [30_000]
    assert "more cells than the header" in reasons(reading)[0]


def save(book, folder):
    book.save(folder / "book")
    return folder / "book"


def test_a_workbook_is_read_from_whichever_sheet_has_the_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Machine", "a laptop"])
    sheet = book.create_sheet("Summary")
    for row in TABLE:
        sheet.append([cell or None for cell in row])
    sheet.merge_cells("A3:A4")
    reading = read_table(save(book, tmp_path))
    assert_reads_as_meant(reading)
    assert reading.rows[0].where == "Summary row 2"


def test_a_workbooks_numbers_are_exact_and_may_take_their_unit_from_the_format(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Operation", "Measured (ms)"], ["fork", 1.234], ["pthread", 1234], ["L1", "1,5"]):
        book.active.append(row)
    book.active["B3"].number_format = '#,##0 "ns"'
    assert values(read_table(save(book, tmp_path))) == [1_234_000, 1234, 1_500_000]


@pytest.mark.parametrize(
    ("number_format", "nanoseconds"),
    [('0.0,"us"', 1200), ('#,##0 "us"', 1_200_000), ('[<1000]0 "ms";0.0,"s"', 1200)],
)
def test_a_format_that_scales_its_number_scales_the_reading(tmp_path, number_format, nanoseconds):
    book = openpyxl.Workbook()
    book.active.append(["fork (ns)", 1200])
    book.active["B1"].number_format = number_format
    book.save(tmp_path / "book.xlsx")
    assert values(read_table(tmp_path / "book.xlsx")) == [nanoseconds]


@pytest.mark.parametrize("header", ["Predicted Measured SD", "Hardware Predicted Measured"])
def test_a_pasted_row_that_lacks_cells_does_not_give_its_prediction(tmp_path, header):
    reading = read_text(tmp_path, f"Operation {header}\nfork 100 us 120 us")
    assert reading.rows == []
    assert "fewer figures" in reasons(reading)[0]


def test_a_pasted_name_may_end_on_the_next_line(tmp_path):
    text = "Operation   Measured\nContext switch   2 us\n(thread)\nRandom read   1 ms\n(remote)"
    reading = read_text(tmp_path, text)
    assert figure(reading, "context_switch", kind="thread").value == 2000
    assert figure(reading, "file.read", where="remote").value == 1e6


def test_unquoted_thousands_do_not_spill_into_the_notes(tmp_path):
    reading = read_text(tmp_path, "Operation,Measured (ns),Notes\nfork,15,000\nL1,1,fine")
    assert values(reading) == [1]


def zipped(name, content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


UNREADABLE = {
    "it is empty": b" \n",
    "a bundle's manifest": b'{"format": 1, "method_versions": {"loop": 1}}',
    "it is a PDF": b"%PDF-1.7",
    "it is not text": b"\x7fELF" + bytes(range(40)) + bytes(2000),
    "not an .xlsx workbook": zipped("word/document.xml", ""),
    "damaged workbook": zipped("xl/workbook.xml", "<")[:-5],
    "unpacks to over": zipped("xl/workbook.xml", bytes(33 * 2**20)),
    "more than 20,000 rows": b"fork,1 us\n" * (MAX_ROWS + 1),
    "more than 20,000 figures": (b"fork" + b",1" * 90 + b"\n") * 300,
    "more than 400,000 cells": (b"1," * 90 + b"\n") * 5000,
    "more than 5,000 lines of plain text": b"started worker\n" * 5001,
    "more than 100 columns": b"fork,1 us" + b",x" * 100,
    "does not close": b'Operation,Measured\nL1,1 ns\n"fork,1 us\nL2,4 ns\nL3,9 ns\nRAM,80 ns\n',
    "no row names an operation": b"Fruit,Price\napple,3\n",
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_a_file_that_holds_no_table_is_refused_with_the_cause(tmp_path, cause):
    (tmp_path / "file").write_bytes(UNREADABLE[cause])
    with pytest.raises(BadInput, match=cause):
        read_table(tmp_path / "file")


def test_a_report_gives_the_figures_of_all_its_tables(tmp_path):
    report = r"""
    \begin{tabular}{ll} Processor & Some 4-core chip \\ L1 cache & 32 KB \end{tabular}
    \begin{table}\begin{tabular}{lrr} Kind & Mean & Std.\ dev. \\
      Process & 3.1 & 0.2 \\ Thread & 2.4 & 0.1 \end{tabular}
    \caption{Context switch time on our laptop, in microseconds}\end{table}
    \subsection{Task creation}
    \begin{tabular}{lr} & Measured (\si{\us}) \\ Process & 210 \\ Thread & 19 \end{tabular}
    """
    reading = read_text(tmp_path, report)
    assert figure(reading, "memory.level.size", level="L1").value == 32768
    assert figure(reading, "context_switch", kind="thread").value == 2400
    assert figure(reading, "task.create", kind="process").value == 210_000
