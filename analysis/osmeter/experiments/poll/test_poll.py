import pytest

from tests.support.recording import recording
from tests.support.spoiling import note_when_spoiled

CALLS = "select", "poll", "epoll"


def every_call(fds, ready="all"):
    return [{"call": call, "fds": fds, "ready": ready, "ms": 1} for call in CALLS]


@recording
def each_call_finds_the_sockets_prepared(bench):
    result = bench.run("poll", every_call(7) + every_call(10, "one"))
    assert [row.status for row in result.rows()] == ["ok"] * 6
    return result


@pytest.mark.parametrize("counter", ["wrong_counts", "wrong_descriptors"])
def test_another_ready_set_makes_the_row_suspect(counter):
    result = each_call_finds_the_sockets_prepared.replay()
    assert "prepared" in note_when_spoiled(result, {"call": "epoll", "fds": 7}, **{counter: 1})


def test_a_low_soft_limit_is_raised_and_only_select_stops_at_its_set_size(bench):
    rows = bench.run("poll", every_call(1100), prefix=["prlimit", "--nofile=64:2048"]).rows()
    assert [row.status for row in rows] == ["skipped", "ok", "ok"]
    assert "FD_SETSIZE" in rows[0].note


def test_the_usual_limit_allows_a_thousand_sockets_and_more_are_skipped(bench):
    result = bench.run("poll", every_call(1000) + every_call(1100), prefix=["prlimit", "-n1024"])
    assert [row.status for row in result.rows()] == ["ok"] * 3 + ["skipped"] * 3
    assert "ulimit -Hn" in result.row("poll", call="poll", fds=1100).note
