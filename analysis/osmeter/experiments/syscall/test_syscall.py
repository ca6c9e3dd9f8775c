import shutil

import pytest

from tests.support.recording import recording

GETPPID = {"call": "getppid", "state": "warm", "ms": 1}


def test_every_call_warm_or_first_enters_the_kernel(bench):
    checks = [c for c in bench.run("syscall").tables().checks if c.against == "kernel_entries"]
    assert [(check.verdict, check.theirs) for check in checks] == [("pass", 16)] * 10


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_strace_sees_one_entry_for_each_call_claimed(bench, tmp_path):
    log = tmp_path / "strace.log"
    result = bench.run("syscall", [GETPPID], prefix=["strace", "-f", "-e", "getppid", "-o", log])
    own_checks = 2  # each forked child asks once whether its parent is still there
    assert log.read_text().count("getppid(") == result.samples()[0]["total_count"] + own_checks
    assert result.check("syscall", "kernel_entries").verdict == "skipped"


@recording
def getppid_is_no_quicker_than_a_core_allows(bench):
    result = bench.run("syscall", [GETPPID])
    assert result.check("syscall", "bound.cycles").verdict == "pass"
    return result


@pytest.mark.parametrize(
    ("spoiled", "words"),
    [({"kernel_entries": 0}, "enter the kernel"), ({"ns": 1.0}, "it cannot take under 20 cycles")],
)
def test_a_spoiled_count_or_an_impossible_figure_is_suspect(spoiled, words):
    result = getppid_is_no_quicker_than_a_core_allows.replay()
    assert result.row("syscall").status == "ok"
    result.samples()[0].update(spoiled)
    row = result.row("syscall")
    assert (row.status, words in row.note) == ("suspect", True)


@pytest.mark.skipif(not shutil.which("perf"), reason="needs perf")
def test_perf_is_run_and_read(bench):
    result = bench.run("syscall")
    check = result.check("syscall", "perf")
    assert check.theirs > 0, check.note
