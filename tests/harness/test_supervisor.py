import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from osmeter.catalog.plan import plan_text
from tests.support.disturbances import state_of
from tests.support.network import wait_until

CALLS = [{"args": n, "opt": "O2", "ms": 0} for n in range(8)]
SLOW = {"clock": "counter", "ms": 600_000}


def orders(result):
    by_round = {}
    for record in (r for r in result.records if r["type"] == "sample"):
        by_round.setdefault(record["round"], []).append(record["series"]["args"])
    return list(by_round.values())


def problems(result):
    return [(r["type"], r["reason"]) for r in result.records if "reason" in r]


def start_slow_round(binary):
    command = [binary, "run", "clock", "clock=counter", "ms=600000"]
    supervisor = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    children = Path(f"/proc/{supervisor.pid}/task/{supervisor.pid}/children")
    assert '"header"' in supervisor.stdout.readline()
    assert '"clock"' in supervisor.stdout.readline()
    return supervisor, int(children.read_text())


def test_each_round_has_its_own_order_and_the_seed_repeats_it(bench):
    first = orders(bench.run("call", CALLS, rounds=3, seed=5))
    assert all(sorted(order) == list(range(8)) for order in first)
    assert len({tuple(order) for order in first}) == 3
    assert orders(bench.run("call", CALLS, rounds=3, seed=5)) == first
    assert orders(bench.run("call", CALLS, rounds=3, seed=6)) != first


def test_each_round_is_a_newly_executed_process(bench, tmp_path):
    launcher = tmp_path / "launcher"
    launcher.write_text(f'#!/bin/sh\necho $$ >>"{tmp_path}/pids"\nexec "$@"\n')
    launcher.chmod(0o755)
    bench.run("call", CALLS, rounds=4, env={"OSMETER_LAUNCHER": str(launcher)})
    assert len(set((tmp_path / "pids").read_text().split())) == 4


def test_series_run_on_the_first_measuring_cpu(bench):
    cpus = sorted(os.sched_getaffinity(0), reverse=True)
    result = bench.run("call", CALLS, cpus=",".join(map(str, cpus)))
    assert {r["cpu"] for r in result.records if r["type"] == "sample"} == {cpus[0]}


def test_per_pass_limits_a_series_to_the_first_rounds(bench):
    result = bench.run("call", [CALLS[0], {**CALLS[1], "per_pass": 2}], rounds=4)
    assert [len(result.samples(args=n)) for n in (0, 1)] == [4, 2]


def test_a_hung_series_is_stopped_and_costs_only_itself(bench):
    result = bench.run("clock", [{**SLOW, "limit_s": 1}, {"clock": "core", "ms": 1}], rounds=3)
    assert problems(result) == [("failed", "it hung, and was stopped at its time limit")]
    assert result.status == 3
    assert result.row("clock.rate", clock="counter").status == "failed"
    assert result.row("clock.rate", clock="core").rounds == 3


def test_the_plan_ends_at_its_deadline(bench):
    result = bench.run("clock", [{**SLOW, "limit_s": 900}], deadline_s=1)
    assert problems(result) == [("failed", "the experiment passed its deadline of 1 s")]
    assert result.records[-1] == {"type": "end"}


def test_a_failed_system_call_is_reported_and_not_timed(bench):
    result = bench.run("syscall", [{"call": "dup", "state": "warm"}], prefix=["prlimit", "-n12"])
    row = result.row("syscall")
    assert (row.status, row.value) == ("failed", None)
    assert "No file descriptors available" in row.note


def test_a_crash_is_named(binary):
    supervisor, round_pid = start_slow_round(binary)
    os.kill(round_pid, signal.SIGSEGV)
    assert "the round crashed: Segmentation fault" in supervisor.communicate()[0]
    assert supervisor.returncode == 3


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_stopped_run_leaves_no_process_and_no_end_record(binary, stop):
    supervisor, round_pid = start_slow_round(binary)
    supervisor.send_signal(stop)
    assert '"end"' not in supervisor.communicate()[0]
    assert supervisor.returncode != 0
    wait_until(lambda: state_of(round_pid) == "Z")


def test_a_full_disk_is_an_error(binary):
    with open("/dev/full", "w") as full:
        done = subprocess.run([binary, "run", "loop"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 3
    assert b"No space left" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "fork"], "unknown experiment 'fork'. Valid choices: call, clock"),
        (["run", "syscall", "call=open"], "unknown call 'open'. Valid choices: getppid"),
        (["run", "syscall", "cal=dup"], "unknown parameter 'cal' of syscall. Valid choices: call"),
        (["run", "call", "args=8"], "args must be from 0 to 7"),
        (["run", "memory_latency", "size=4k"], "size must be a whole number"),
        (["run", "loop", "--round", "2"], "unknown option '--round'"),
        (["run", "loop", "--set", "cpus=3-1"], "cpus must be a list"),
        (["run", "loop", "--set", "a\nb=c"], "holds a line break"),
        (["run", "loop", "ms=18446744073710"], "ms must be from 0 to"),
        (["run", "loop", "limit_s=4294967297"], "limit_s must be from 0 to"),
        (["run", "loop", "--set", "deadline_s=18446744074"], "deadline_s must be from 0 to"),
        (["run", "memory_latency", f"span={2**64 - 1}"], "more memory than any machine has"),
        (["plan", "/dev/null"], "this is not a plan"),
        (["plan", "/dev/zero"], "the plan is longer than"),
        (["plan", "absent"], "cannot open absent"),
        (["measure"], "unknown command 'measure'"),
    ],
)
def test_bad_usage_gets_status_2_and_its_cause(binary, arguments, message):
    done = subprocess.run([binary, *arguments], capture_output=True, text=True)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_reason_with_quotes_and_accents_stays_valid_json(binary, tmp_path):
    folder = tmp_path / 'no "such" \\ café\t'
    plan = plan_text({"experiment": "task"}, [{"tool": "hyperfine", "kind": "exec"}])
    (tmp_path / "hyperfine").touch(0o755)
    done = subprocess.run(
        [binary, "plan", "-", "--out", folder],
        input=plan.encode(),
        capture_output=True,
        env={"PATH": str(tmp_path)},
    )
    records = map(json.loads, done.stdout.splitlines())
    assert str(folder) in next(r["reason"] for r in records if r["type"] == "failed")


def test_a_plan_with_a_zero_byte_is_refused_rather_than_cut_short(binary):
    plan = plan_text({"experiment": "call"}, CALLS).replace("args=4", "\0args=4")
    done = subprocess.run([binary, "plan", "-"], input=plan, capture_output=True, text=True)
    assert done.returncode == 2
    assert "zero byte" in done.stderr
