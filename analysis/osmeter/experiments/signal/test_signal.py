import pytest

from tests.support.recording import recording
from tests.support.spoiling import note_when_spoiled


@recording
def every_signal_is_handled(bench):
    result = bench.run("signal", rounds=2)
    assert [row.status for row in result.rows()] == ["ok"] * 4
    return result


@pytest.mark.parametrize(
    ("op", "spoiled", "words"),
    [
        ("install", {"replaced": 1}, "replace the handler"),
        ("deliver", {"handled": 1}, "once for each signal"),
        ("fault", {"handled": 1}, "once for each write"),
        ("null", {"kernel_entries": 0}, "enter the kernel"),
    ],
)
def test_signals_that_were_lost_make_the_row_suspect(op, spoiled, words):
    assert words in note_when_spoiled(every_signal_is_handled.replay(), {"op": op}, **spoiled)
