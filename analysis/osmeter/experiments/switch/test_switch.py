import os
import shutil

import pytest

from osmeter.crosscheck_tools import perf
from tests.support.recording import known_answer, recording

KINDS = "process", "thread"
PIPES = [{"kind": kind, "method": "pipe"} for kind in KINDS]


@recording
def each_task_is_switched_out_for_each_pipe_round_trip(bench):
    result = bench.run("switch", PIPES)
    for sample in result.samples():  # other work on the CPU can only add switches
        assert min(sample["own_switches"], sample["partner_switches"]) >= sample["total_count"] > 0
    assert result.verdicts("same_cpu") == {"pass"}
    return result


@known_answer(each_task_is_switched_out_for_each_pipe_round_trip)
def test_the_kernel_counts_two_switches_for_each_round_trip(result):
    for kind in KINDS:
        assert result.check("context_switch", "kernel_switches", kind=kind).verdict == "pass"


@pytest.mark.parametrize("kind", KINDS)
def test_a_round_trip_is_two_switches_and_the_hand_over(kind):
    result = each_task_is_switched_out_for_each_pipe_round_trip.replay()
    switch = result.row("context_switch", kind=kind)
    assert 0 < 2 * switch.value < result.row("switch.round_trip", kind=kind).value


def test_a_hand_over_that_never_blocks_is_suspect():
    result = each_task_is_switched_out_for_each_pipe_round_trip.replay()
    result.samples(kind="thread")[0].update(own_switches=0, partner_switches=1)
    assert {row.status for row in result.rows(kind="thread")} == {"suspect"}


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
@pytest.mark.parametrize("method", ["pipe", "yield"])
def test_a_partner_on_another_cpu_is_no_context_switch(bench, method):
    result = bench.run("switch", [{"kind": "process", "method": method, "partner": 1}])
    row = result.row("context_switch")
    assert row.status == "suspect"
    assert "different CPUs" in row.note


@pytest.mark.skipif(not shutil.which("perf"), reason="needs perf")
@recording
def perf_is_run_with_and_without_its_loops(bench):
    result = bench.run("switch")
    outputs = (result.out / sample["output"] for sample in result.samples(tool="perf"))
    assert {perf.read(path.read_text()).operations for path in outputs} == {1, 1000}
    return result


def test_perf_s_output_gives_a_figure():
    check = perf_is_run_with_and_without_its_loops.replay().check("switch.round_trip", "perf")
    assert check.theirs > 0, check.note
