import os
import subprocess

import pytest

from osmeter.report.wording import median_text
from tests.support.network import require
from tests.support.recording import known_answer, recording

SHARE, TAIL = {"stats": "share", "ms": 100}, {"stats": "tail", "ms": 20}


@recording
def beside_a_busy_loop(bench):
    cpu = max(os.sched_getaffinity(0))
    with subprocess.Popen(["taskset", "-c", str(cpu), "sh", "-c", "while :; do :; done"]) as loop:
        try:
            result = bench.run("os_noise", [SHARE, TAIL], cpus=cpu)
        finally:
            loop.kill()
    (sample,) = result.samples(stats="share")
    assert sample["gaps"] > 0 < sample["involuntary_switches"]
    return result


@known_answer(beside_a_busy_loop)
def test_the_share_is_the_half_or_more_that_the_kernel_gave_to_others(result):
    (sample,) = result.samples(stats="share")
    given_away = 1 - sample["cpu_ns"] / sample["elapsed_ns"]
    assert given_away > 0.4
    share = result.row("os.noise", stat="share")
    assert (share.unit, share.value) == ("ratio", pytest.approx(given_away, abs=0.05))
    assert result.row("os.noise", stat="max").unit == "ns"


@pytest.mark.parametrize(
    ("gaps", "virtualization", "verdict", "words"),
    [
        (30, "none", "pass", "counted 30 gaps"),
        (60, "none", "fail", "firmware"),
        (60, "kvm", "inconclusive", "hypervisor"),
    ],
)
def test_interrupts_and_switches_must_account_for_the_gaps(gaps, virtualization, verdict, words):
    result = beside_a_busy_loop.replay()
    result.machine.virtualization = virtualization
    result.samples(stats="share")[0].update(gaps=gaps, interrupts=25, involuntary_switches=5)
    check = result.check("os.noise", "interrupts", stat="share")
    assert (check.verdict, words in check.note) == (verdict, True)


def test_a_loop_that_missed_its_gaps_is_suspect():
    result = beside_a_busy_loop.replay()
    assert result.verdicts("lost_ns") == {"pass"}
    result.samples(stats="share")[0]["lost_ns"] /= 2
    assert result.check("os.noise", "lost_ns", stat="share").verdict == "fail"


def test_a_cpu_with_no_gap_has_figures_that_are_upper_limits():
    result = beside_a_busy_loop.replay()
    for sample in result.samples():
        sample.update(gaps=0, interrupts=0, lost_ns=0, p99_ns=0, max_ns=200)
        sample.update(elapsed_ns=1e8, cpu_ns=1e8)
    assert [(row.status, row.value) for row in result.rows()] == [
        ("ok", value) for value in (2e-6, 200, 200)
    ]


def test_the_share_reads_as_a_percentage():
    result = beside_a_busy_loop.replay()
    result.samples(stats="share")[0].update(lost_ns=507, elapsed_ns=1000)
    assert median_text(result.row("os.noise", stat="share")) == "50.7 %"


@pytest.mark.slow
def test_a_share_far_from_that_of_oslat_is_suspect(bench):
    require("oslat")
    result = bench.run("os_noise", [SHARE, TAIL, {"tool": "oslat"}]).repeat()
    check = result.check("os.noise", "oslat")
    if "longer than its histogram" in check.note:
        pytest.skip(check.note)
    for factor, verdict in ((1, "pass"), (3, "fail")):
        for sample in result.samples(tool=None):
            sample.update(gaps=1, lost_ns=factor * check.theirs * sample["elapsed_ns"])
        assert result.check("os.noise", "oslat").verdict == verdict


@pytest.mark.slow
def test_oslat_runs_within_the_memory_that_a_user_may_lock(bench):
    require("oslat", "prlimit", "setpriv")
    limits = ["prlimit", f"--memlock={8 << 20}", f"--stack={8 << 20}:"]
    limits += ["setpriv", "--bounding-set=-ipc_lock"] if os.getuid() == 0 else []
    (sample,) = bench.run("os_noise", [{"tool": "oslat"}], prefix=limits).samples()
    assert sample["exit_status"] == 0
