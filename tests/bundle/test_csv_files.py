import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter.bundle.csv_files import columns, format_rows, read_rows
from osmeter.bundle.rows import CheckRow, SummaryRow
from osmeter.errors import Finding

text = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=20)
figures = st.floats(-1e15, 1e15).filter(lambda value: value == 0 or abs(value) > 1e-50)


def test_the_columns_are_those_of_the_public_contract():
    assert ",".join(columns(SummaryRow)) == (
        "host,metric,params,unit,value,low,high,mean,sd,rounds,cycles,headline,status,note"
    )
    assert ",".join(columns(CheckRow)) == (
        "host,metric,params,kind,against,ours,theirs,ratio,tolerance,verdict,note"
    )


@given(text, text | st.sampled_from(["=1+1", "'=1", "-x", "a\rb"]), figures)
def test_any_text_reads_back(tmp_path_factory, host, note, value):
    path = tmp_path_factory.getbasetemp() / "rows.csv"
    row = SummaryRow(host, "m", {"size": 4096}, unit="ns", value=value, note=note)
    path.write_bytes(format_rows(SummaryRow, [row]))
    (read,) = read_rows(path, SummaryRow)
    assert (read.host, read.note, read.params, read.low) == (host, note, row.params, None)
    assert read.value == pytest.approx(value, rel=1e-8)


def test_a_spreadsheet_takes_no_text_for_a_formula_and_no_gap_for_zero():
    row = SummaryRow("=cmd()", "m", {}, unit="ns", status="skipped", note="@SUM(1)")
    (cells,) = csv.DictReader(io.StringIO(format_rows(SummaryRow, [row]).decode()))
    assert (cells["host"], cells["note"], cells["value"]) == ("'=cmd()", "'@SUM(1)", "")


@pytest.mark.parametrize(
    ("good", "bad"), [(b",ns,", b",ms,"), (b",5,", b",nan,"), (b",ok,", b",ok"), (b"host", b"Host")]
)
def test_a_row_outside_the_schema_is_refused_with_its_line(tmp_path, good, bad):
    content = format_rows(SummaryRow, [SummaryRow("a", "m", {}, unit="ns", value=5.0)])
    (tmp_path / "summary.csv").write_bytes(content.replace(good, bad))
    with pytest.raises(Finding, match=r"summary\.csv: line \d"):
        read_rows(tmp_path / "summary.csv", SummaryRow)
