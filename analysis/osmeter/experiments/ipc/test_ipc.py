import os

import pytest

from tests.support.network import require
from tests.support.recording import recording

TRIP = {"mode": "rtt", "kind": "pipe", "cpus": "same", "ms": 1}
STREAM = TRIP | {"mode": "stream", "bytes": 100_000}


@recording
def every_link(bench):
    ends = [{"kind": kind, "cpus": c} for kind in ("pipe", "unix") for c in ("same", "different")]
    result = bench.run("ipc", [mode | each for mode in (TRIP, STREAM) for each in ends])
    assert result.verdicts("right_bytes") == result.verdicts("same_cpu") == {"pass"}
    return result


@pytest.mark.parametrize(("mode", "metric"), [("rtt", "ipc.rtt"), ("stream", "ipc.bandwidth")])
@pytest.mark.parametrize(
    ("cpus", "counter", "change", "words"),
    [
        ("same", "right_bytes", -1, "not every byte"),
        ("same", "same_cpu", -1, "different CPUs"),
        ("different", "same_cpu", 1, "shared a CPU"),
    ],
)
def test_a_lost_byte_or_a_wrong_cpu_is_suspect(mode, metric, cpus, counter, change, words):
    result = every_link.replay()
    assert {row.status for row in result.rows()} == {"ok"}
    result.samples(mode=mode, kind="unix", cpus=cpus)[0][counter] += change
    row = result.row(metric, kind="unix", cpus=cpus)
    assert (row.status, words in row.note) == ("suspect", True)


def test_one_cpu_costs_only_the_rows_that_need_two(bench):
    result = bench.run(
        "ipc", [TRIP, TRIP | {"cpus": "different"}], cpus=min(os.sched_getaffinity(0))
    )
    assert [row.status for row in result.rows()] == ["ok", "skipped"]


def test_perf_is_run_and_read(bench):
    require("perf")
    check = bench.run("ipc", [TRIP, TRIP | {"tool": "perf", "loops": 1000}]).check(
        "ipc.rtt", "perf"
    )
    assert check.theirs > 0, check.note
