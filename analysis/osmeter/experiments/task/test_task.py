"""Task creation and context switches."""

import json
import os
import shutil

import pytest

from tests.support.bench import Bench

LAUNCHER_NS = 400e3
EXEC = [{"kind": "exec", "ms": 1}, {"tool": "hyperfine", "kind": "exec", "ms": 1, "runs": 3}]
needs_hyperfine = pytest.mark.skipif(not shutil.which("hyperfine"), reason="needs hyperfine")


def exec_check(result):
    return result.check("task.create", "hyperfine", until="reaped")


def set_figures(result, ours_ns, theirs_ns):
    for tool in (None, "hyperfine"):
        for sample, ns in zip(result.samples(tool=tool), ours_ns, strict=True):
            sample["reaped_ns"] = ns
    for sample, ns in zip(result.samples(tool="hyperfine"), theirs_ns, strict=True):
        path = result.out / sample["output"]
        alone_ns = ns + LAUNCHER_NS
        totals_s = alone_ns / 1e9, (alone_ns + ns * sample["starts"]) / 1e9
        path.write_text(json.dumps({"results": [{"command": "x", "mean": s} for s in totals_s]}))


def test_every_task_runs_before_it_is_reaped(bench):
    result = bench.run("task")
    assert {row.status for row in result.rows()} == {"ok"}
    for kind in ("process", "thread", "exec"):
        times = {row.params["until"]: row.value for row in result.rows(kind=kind)}
        assert 0 < max(times["returned"], times["started"]) < times["reaped"]


@pytest.mark.parametrize("counter", ["children_ran", "kernel_forks"])
def test_tasks_that_did_not_happen_make_the_row_suspect(bench, counter):
    result = bench.run("task", [{"kind": "thread", "ms": 1}])
    result.samples()[0][counter] = 1
    assert {row.status for row in result.rows()} == {"suspect"}


@needs_hyperfine
def test_hyperfine_starts_the_same_program_even_from_an_awkward_path(binary, tmp_path):
    moved = shutil.copy(binary, tmp_path / "it's a $(bench)")
    check = exec_check(Bench(moved, tmp_path).run("task", EXEC))
    assert check.theirs > 0
    assert (check.verdict, check.note) == ("inconclusive", "a verdict needs 6 rounds on each side")


@needs_hyperfine
def test_hyperfine_s_verdict_follows_the_figures(bench):
    result = bench.run("task", EXEC, rounds=6)
    steady = [500e3, 505e3, 510e3, 495e3, 490e3, 502e3]
    for theirs, verdict, status in (
        ([ns * 1.1 for ns in steady], "pass", "ok"),
        ([200e3, 300e3, 500e3, 700e3, 900e3, 1500e3], "inconclusive", "ok"),
        ([ns * 3 for ns in steady], "fail", "suspect"),
    ):
        set_figures(result, steady, theirs)
        assert exec_check(result).verdict == verdict
        assert result.row("task.create", until="reaped").status == status
    assert "0.33 times the figure of hyperfine" in result.row("task.create", until="reaped").note


def test_a_missing_hyperfine_is_skipped_with_how_to_install_it(bench):
    result = bench.run("task", EXEC, env={"PATH": "/nonexistent"})
    assert exec_check(result).verdict == "skipped"
    assert "install hyperfine" in exec_check(result).note
    assert (result.status, result.row("task.create", until="reaped").status) == (0, "ok")


def test_a_hyperfine_too_old_for_no_shell_is_skipped_with_its_reason(bench, tmp_path):
    old = tmp_path / "hyperfine"
    old.write_text("#!/bin/sh\necho \"error: Found argument '-N' which wasn't expected\"; exit 1\n")
    old.chmod(0o755)
    check = exec_check(bench.run("task", EXEC, env={"PATH": str(tmp_path)}))
    assert check.verdict == "skipped"
    assert "'-N'" in check.note


def test_the_kernel_counts_two_switches_for_each_pipe_round_trip(bench):
    result = bench.run("switch", [{"kind": k, "method": "pipe"} for k in ("process", "thread")])
    for kind in ("process", "thread"):
        assert result.check("context_switch", "kernel_switches", kind=kind).verdict == "pass"
        switch = result.row("context_switch", kind=kind)
        assert 2 * switch.value < result.row("switch.round_trip", kind=kind).value


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
@pytest.mark.parametrize("method", ["pipe", "yield"])
def test_a_partner_on_another_cpu_is_no_context_switch(bench, method):
    result = bench.run("switch", [{"kind": "process", "method": method, "partner": 1}])
    row = result.row("context_switch")
    assert row.status == "suspect"
    assert "different CPUs" in row.note


def test_a_hand_over_that_never_blocks_is_suspect(bench):
    result = bench.run("switch", [{"kind": "thread", "method": "pipe"}])
    result.samples()[0].update(own_switches=0, partner_switches=1)
    assert {row.status for row in result.rows()} == {"suspect"}


@pytest.mark.skipif(not shutil.which("perf"), reason="needs perf")
@pytest.mark.parametrize("experiment", ["syscall", "switch"])
def test_perf_is_run_and_read(bench, experiment):
    (check,) = (c for c in bench.run(experiment).tables().checks if c.against == "perf")
    assert check.theirs > 0, check.note
