import subprocess

import pytest

from tests.support.network import require
from tests.support.recording import known_answer, recording

MEDIAN = {"stats": "median", "slack": "none", "ms": 10}
SLACK_NS = 400_000


@recording
def with_and_without_slack(bench):
    slack = ["sh", "-c", f'echo {SLACK_NS} >/proc/$$/timerslack_ns && exec "$@"', "sh"]
    series = [MEDIAN, MEDIAN | {"stats": "tail"}, MEDIAN | {"slack": "default"}]
    result = bench.run("timer_wakeup", series, rounds=3, prefix=slack)
    assert result.verdicts("early_wakeups") == {"pass"}
    return result


@known_answer(with_and_without_slack)
def test_the_threads_slack_is_found_without_being_told(result):
    late = {
        s: result.row("timer.wakeup", stat="median", slack=s).value for s in ("none", "default")
    }
    assert late["default"] - late["none"] == pytest.approx(SLACK_NS, rel=0.2)


@pytest.mark.parametrize(
    ("spoiled", "words"),
    [({"early_wakeups": 1}, "before its time"), ({"voluntary_switches": 0}, "did not go to sleep")],
)
def test_an_early_wakeup_or_a_sleep_that_was_none_is_suspect(spoiled, words):
    result = with_and_without_slack.replay()
    assert {row.status for row in result.rows()} == {"ok"}
    for sample in result.samples():
        sample.update(spoiled)
    assert [(row.status, words in row.note) for row in result.rows()] == [("suspect", True)] * 4


def test_cyclictest_is_read_and_changes_neither_idle_states_nor_its_priority(bench, tmp_path):
    require("cyclictest", "strace")
    log = tmp_path / "strace.log"
    tracing = ["strace", "-f", "--seccomp-bpf", "-o", log, "-e", "openat"]
    result = bench.run("timer_wakeup", [MEDIAN, MEDIAN | {"tool": "cyclictest"}], prefix=tracing)
    check = result.check("timer.wakeup", "cyclictest")
    if "Unable to change scheduling policy" in check.note:
        pytest.skip(check.note)
    assert check.theirs > 0, check.note
    assert "/dev/shm/cyclictest" in log.read_text()  # so it was traced
    assert "cpu_dma_latency" not in log.read_text()
    assert " P: 0 " in (result.out / result.samples(tool="cyclictest")[0]["output"]).read_text()


def test_a_real_time_run_has_no_figure_for_the_default_slack(bench):
    require("chrt")
    if subprocess.run(["chrt", "--rr", "1", "true"], check=False).returncode:
        pytest.skip("needs to use real-time priority")
    result = bench.run("timer_wakeup", [MEDIAN | {"slack": "default"}], realtime=1)
    assert "no timer slack" in result.row("timer.wakeup").note
