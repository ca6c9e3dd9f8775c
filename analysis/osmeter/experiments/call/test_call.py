"""Clocks, loops, calls and system calls."""

import re
import shutil
import subprocess

import pytest

from osmeter.build.toolchain import read_toolchain
from osmeter.build.zig import ensure_zig, zig_environment
from tests.support.bench import ROOT

EXPERIMENTS = ROOT / "analysis/osmeter/experiments"
GETPPID = [{"call": "getppid", "state": "warm", "ms": 1}]


def assembly(source, architecture, folder):
    """Each function's instructions, from the pinned compiler with the pinned flags."""
    toolchain = read_toolchain(ROOT)
    flags = [f for f in toolchain.pinned_flags(architecture) if f not in ("-s", "-static")]
    command = [ensure_zig(toolchain, print), "cc", *flags, "-g0", "-w", "-S", source]
    output = folder / "out.s"
    subprocess.run([*command, "-o", output], cwd=ROOT / "bench-src", env=zig_environment())
    return dict(re.findall(r"^(\w+):(.*?)^\.Lfunc_end", output.read_text(), re.M | re.S))


def jumps_back(code):
    return re.search(r"^(\.LBB\w+):.*^\t[^#/\n]*\s\1$", code, re.M | re.S) is not None


@pytest.mark.parametrize("architecture", ["x86_64", "aarch64"])
def test_loops_and_calls_survive_the_compiler(architecture, tmp_path):
    loops = assembly(EXPERIMENTS / "loop/loop.c", architecture, tmp_path)
    assert jumps_back(loops["loop_O0"])
    assert jumps_back(loops["loop_O2"])
    stack = r"\(%r[sb]p\)|\[(sp|x29)"
    assert len(re.findall(stack, loops["loop_O0"])) > len(re.findall(stack, loops["loop_O2"])) + 2

    calls = assembly(EXPERIMENTS / "call/call.c", architecture, tmp_path)
    names = [f"{opt}_{n}" for opt in ("O0", "O2") for n in range(8)] + ["struct_8", "struct_128"]
    for name in names:
        called = re.findall(r"\t(?:callq?|bl)\t(\w+)", calls[f"caller_{name}"])
        assert [callee for callee in called if callee != "sum_below"] == [f"callee_{name}"]
        assert jumps_back(calls[f"caller_{name}"])
    assert jumps_back(calls["baseline_O2"])
    assert not jumps_back(calls["callee_O2_7"])


@pytest.mark.parametrize(
    ("experiment", "metric", "counter"),
    [("timer", "timer.read", "backward_steps"), ("call", "call.args", "returns")],
)
def test_the_evidence_holds_on_a_real_run(bench, experiment, metric, counter):
    checks = [c for c in bench.run(experiment).tables().checks if c.against == counter]
    assert metric in {check.metric for check in checks}
    assert {check.verdict for check in checks} == {"pass"}


@pytest.mark.parametrize(
    ("experiment", "series", "spoiled", "metric", "words"),
    [
        ("clock", {"clock": "counter"}, {"invariant": 0}, "clock.rate", "keeps one rate"),
        ("timer", {"clock": "monotonic"}, {"backward_steps": 1}, "timer.read", "ran backwards"),
        ("loop", {"opt": "O2"}, {"trips_8192_ns": 1e9}, "loop.iteration", "in line with"),
        ("call", {"args": 3, "opt": "O2"}, {"returns": 5}, "call.args", "did not all happen"),
        ("call", {"args": 3, "opt": "O2"}, {"baseline_ns": 1e9}, "call.args", "not above zero"),
        ("syscall", GETPPID[0], {"kernel_entries": 0}, "syscall", "enter the kernel"),
    ],
)
def test_spoiled_evidence_makes_the_row_suspect(bench, experiment, series, spoiled, metric, words):
    result = bench.run(experiment, [series])
    result.samples()[0].update(spoiled)
    row = result.row(metric)
    assert row.status == "suspect"
    assert words in row.note


def test_a_core_clock_that_drifts_between_passes_is_suspect(bench):
    result = bench.run("clock", [{"clock": "core", "ms": 1}], rounds=2)
    first, last = result.samples()
    result.rounds_per_pass = 1
    for slowdown, status in ((1.0, "ok"), (0.8, "suspect")):
        last["hz"] = first["hz"] * slowdown
        assert result.row("clock.rate").status == status


def test_the_cost_per_argument_is_the_slope(bench):
    result = bench.run("call", [{"args": n, "opt": "O2", "ms": 0} for n in range(8)])
    for n in range(8):
        result.samples(args=n)[0].update(ns=3 + 0.25 * n, baseline_ns=1)
    assert result.row("call.per_arg").value == pytest.approx(0.25)
    assert result.row("call.args", args=4).value == pytest.approx(3)


def test_every_call_warm_or_first_enters_the_kernel(bench):
    checks = [c for c in bench.run("syscall").tables().checks if c.against == "kernel_entries"]
    assert [(check.verdict, check.theirs) for check in checks] == [("pass", 16)] * 10


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_strace_sees_one_entry_for_each_call_claimed(bench, tmp_path):
    log = tmp_path / "strace.log"
    result = bench.run("syscall", GETPPID, prefix=["strace", "-f", "-e", "getppid", "-o", log])
    own_checks = 2  # each forked child asks once whether its parent is still there
    assert log.read_text().count("getppid(") == result.samples()[0]["total_count"] + own_checks
    assert result.check("syscall", "kernel_entries").verdict == "skipped"
