"""A disturbed row is marked in the table itself, and each cause is said once."""

import pytest

from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import DISTURBED, SummaryRow
from osmeter.report.disturbances import causes
from osmeter.report.terminal import print_summary
from tests.support.report_bundles import make_bundle
from tests.support.report_text import line_of, report_of, text_of

PAUSED = "the run was paused for 30% of the time"
BUSY = "other work took 19 to 100% of the CPU"


@pytest.fixture
def bundle(tmp_path):
    """On alpha, the loop is calm, the system calls are disturbed, and the tasks suspect too."""
    clients, only = {"alpha": None, "beta": None}, ["loop", "syscall", "task"]
    bundle = Bundle(make_bundle(tmp_path, clients, only=only))
    for row in (row for row in bundle.summary if row.host == "alpha"):
        if row.metric == "syscall":
            row.note = f"{DISTURBED}other work took {100 if row.headline else 48}% of the CPU"
        elif row.metric.startswith("task"):
            row.status = "suspect"
            row.note = f"no child ran; {DISTURBED}other work took 19% of the CPU, {PAUSED}"
    return bundle


def test_the_terminal_marks_each_row_and_says_each_cause_once(bundle, capsys):
    print_summary(bundle)
    alpha, beta = capsys.readouterr().out.split("beta: ")
    lines = {line.split("  ")[0]: line for line in alpha.splitlines()}
    assert " ok" in lines["Loop iteration"]
    assert " disturbed" in lines["System call"]
    assert " ok" not in lines["System call"]
    assert " suspect, disturbed" in lines["Process creation"]
    assert [alpha.count(text) for text in ("other work", BUSY, PAUSED)] == [1, 1, 1]
    assert "disturbed" not in beta


def test_the_report_marks_each_row_and_says_each_cause_once(bundle):
    document = report_of(bundle)
    labels = "Loop iteration", "System call", "Process creation"
    cells = [line_of(document, "summary-1-alpha", label)["Status"] for label in labels]
    assert [(cell.text, cell.aside) for cell in cells] == [
        ("ok", ""),
        ("disturbed", ""),
        ("suspect", "disturbed"),
    ]
    hosts = line_of(document, "hosts-1", "System call")
    assert (hosts["alpha"].aside, hosts["beta"].aside) == ("disturbed", "")
    verdict = text_of(document, "verdict")
    assert [verdict.count(text) for text in ("other work", BUSY, PAUSED)] == [1, 1, 1]


def test_a_number_with_a_separator_is_one_number():
    notes = (f"{DISTURBED}devices interrupted {rate} times" for rate in ("12,000", "1,500", "999"))
    rows = [SummaryRow("alpha", "metric", {}, unit="ns", note=note) for note in notes]
    assert causes(rows) == [("devices interrupted 999 to 12,000 times", rows)]
