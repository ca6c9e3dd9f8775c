"""osmeter's own summary.csv, as written and as spreadsheets save it again."""

import pytest

from osmeter.bundle.csv_files import format_rows
from osmeter.bundle.rows import RoundRow, SummaryRow
from osmeter.errors import BadInput
from tests.support.table_files import read_text, reasons

SYSCALL = {"call": "getppid", "state": "warm"}
ROWS = [
    SummaryRow("a", "syscall", SYSCALL, unit="ns", value=110.125, low=109.5, high=112),
    SummaryRow("b", "syscall", SYSCALL, unit="ns", value=95),
    SummaryRow("a", "memory.level.latency", {"level": "L1"}, unit="ns", value=1.234),
    SummaryRow("a", "net.bandwidth.peak", {"path": "remote"}, unit="B/s", value=1.136e10),
    SummaryRow("a", "page_fault", {"kind": "major"}, unit="ns", value=9, status="suspect"),
    SummaryRow("a", "net.setup", {"path": "remote"}, unit="ns", status="skipped", note="no server"),
]
WRITTEN = format_rows(SummaryRow, ROWS).decode()
GERMAN = """\
host;metric;params;unit;value;low;high;headline;status;note
a;syscall;"call=getppid;state=warm";ns;110,125;109,5;112;FALSCH;ok;
b;syscall;"call=getppid;state=warm";ns;95;;;FALSCH;ok;
a;memory.level.latency;level=L1;ns;1,234;;;FALSCH;ok;
a;net.bandwidth.peak;path=remote;B/s;1,136E+10;;;FALSCH;ok;
a;page_fault;kind=major;ns;9;;;FALSCH;suspect;
a;net.setup;path=remote;ns;;;;FALSCH;skipped;no server
"""


@pytest.mark.parametrize(
    "text",
    [
        WRITTEN,
        WRITTEN.replace(",", "\t"),
        WRITTEN.replace("11360000000", '"11,360,000,000"').replace("false", "FALSE"),
        GERMAN,
        GERMAN.replace("1,136E+10", "11.360.000.000"),
    ],
)
def test_a_summary_keeps_its_rows_intervals_and_hosts(tmp_path, text):
    reading = read_text(tmp_path, text)
    assert [(r.host, r.metric, r.params, r.value, r.low, r.high) for r in reading.rows] == [
        (r.host, r.metric, r.params, r.value, r.low, r.high) for r in ROWS[:4]
    ]
    assert reasons(reading) == ["its status is suspect", "its status is skipped: no server"]


def test_a_bundles_other_tables_point_to_the_summary(tmp_path):
    rounds = [RoundRow("a", "syscall", SYSCALL, pass_number=1, round_number=1, value=9)]
    with pytest.raises(BadInput, match=r"summary\.csv"):
        read_text(tmp_path, format_rows(RoundRow, rounds).decode())
