import os
import shutil

import pytest

from tests.support.recording import known_answer, recording
from tests.support.spoiling import note_when_spoiled

WAIT = {"op": "wait_changed", "ms": 1}
BESIDE_PERF = [WAIT, WAIT | {"tool": "perf"}]


@recording
def waiters_sleep_and_lone_calls_do_not(bench):
    result = bench.run("futex")
    assert result.verdicts("sleeps") == result.verdicts("slow_paths") == {"pass"}
    return result


@known_answer(waiters_sleep_and_lone_calls_do_not)
def test_a_hand_off_is_one_switch_and_half_a_round_trip(result):
    row = result.row("futex", op="handoff")
    assert (row.status, row.value) == ("ok", result.samples(op="handoff")[0]["ns"] / 2)


@pytest.mark.parametrize(
    ("op", "spoiled", "words"),
    [
        ("handoff", {"sleeps": 0}, "did not sleep"),
        ("handoff", {"kernel_switches": 1}, "a switch for each"),
        ("wake_none", {"slow_paths": 1}, "woke a thread"),
        ("wait_changed", {"kernel_entries": 0}, "enter the kernel"),
    ],
)
def test_calls_that_did_something_else_make_the_row_suspect(op, spoiled, words):
    result = waiters_sleep_and_lone_calls_do_not.replay()
    assert words in note_when_spoiled(result, {"op": op}, **spoiled)


@pytest.mark.skipif(not shutil.which("perf"), reason="needs perf")
@recording
def a_second_beside_perf(bench):
    return bench.run("futex", BESIDE_PERF)


@known_answer(a_second_beside_perf)
def test_perf_times_the_same_call(result):
    assert result.check("futex", "perf").ratio == pytest.approx(1, abs=0.3)


@pytest.mark.skipif(max(os.sched_getaffinity(0)) == 0, reason="needs a CPU other than 0")
def test_perf_is_not_compared_with_another_cpu(bench):
    check = bench.run("futex", BESIDE_PERF, cpus=max(os.sched_getaffinity(0))).check(
        "futex", "perf"
    )
    assert (check.verdict, "CPU 0" in check.note) == ("skipped", True)
