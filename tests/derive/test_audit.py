from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter.bundle.rows import DISTURBED
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import fit_series
from osmeter.derive.audit import Auditor
from osmeter.derive.figure import Figure
from osmeter.derive.load import crowded_share, stolen_share, waiting_share
from osmeter.derive.measured import Measured, RoundId
from osmeter.derive.raw import Audit, Load
from tests.support.bench import Result, plain_machine
from tools.disturbance import busy_loop

MS = 10**6
GETPPID = {"call": "getppid", "state": "warm"}
GETPID = {"call": "getpid", "state": "warm"}
PERF = {**GETPPID, "tool": "perf"}
CALM_AUDIT = {"cpu_count": 1, "elapsed_ns": 1000 * MS, "paused_ns": 0, "interrupts": 0}
CALM_AUDIT |= {"device_interrupts": 0, "thermal_throttles": 0, "quota_throttles": 0}


def load(cpu_count=1, elapsed=1000, **times_ms):
    zeros = dict.fromkeys(
        ["own", "thread", "waited", "idle", "least_idle", "interrupt", "steal"], 0
    )
    times = {f"{name}_ns": ms * MS for name, ms in (zeros | times_ms).items()}
    return {"cpu_count": cpu_count, "elapsed_ns": elapsed * MS, **times}


CALM = load(own=1000, thread=1000)
HALVED = load(own=500, thread=500, waited=500)


def syscalls(folder, *, spoilt=10, during=CALM, perf_ns=100, clocks=(3e9, 3e9), **audit):
    """Ten rounds in two passes. The first `spoilt` have the load and the audit that are given."""
    Path(folder, "perf").write_text(f"# Executed 1 getppid() calls\n{perf_ns / 1000} usecs/op\n")
    records = [{"type": "header", "format": 1, "experiment": "syscall", "pass": 1}]
    for number in range(1, 11):
        at, bad = {"round": number}, number <= spoilt
        values = {"ns": 100, "output": "perf", "exit_status": 0}
        records += [{"type": "clock", **at, "core_hz": clocks[number > 5]}]
        for series in GETPPID, GETPID, PERF:
            loads = during if isinstance(during, list) else [during] * 3
            own = loads[[GETPPID, GETPID, PERF].index(series)] if bad else CALM
            records += [{"type": "sample", **at, "series": series, "values": values, "cpu": 0}]
            records += [{"type": "load", **at, "during": series, **own}]
        records += [{"type": "audit", **at, **CALM_AUDIT, **(audit if bad else {})}]
    records += [{"type": "end"}]
    series = [GETPPID, GETPID, PERF]
    return Result("syscall", series, plain_machine(), folder, 0, records, None, 5, audited=True)


def note(result, call="getppid"):
    return result.row("syscall", call=call).note


def test_a_calm_row_has_no_note(tmp_path):
    result = syscalls(tmp_path)
    assert note(result) == ""
    assert result.check("syscall", "audit.other_load").verdict == "pass"


@pytest.mark.parametrize(
    ("cause", "words"),
    [
        ({"during": HALVED}, "other work took 50% of the CPU"),
        ({"during": load(own=750, steal=250)}, "the hypervisor took 25% of the CPU"),
        ({"paused_ns": 600 * MS}, "the run was paused for 60% of the time"),
        ({"paused_ns": 3_600_000 * MS}, "the run was paused for 100% of the time"),
        ({"thermal_throttles": 2}, "the CPU was throttled for heat 2 times a round"),
        ({"quota_throttles": 4}, "a CPU quota paused the run 4 times a round"),
        ({"device_interrupts": 50_000}, "devices interrupted each CPU 50,000 times a second"),
        ({"clocks": (3e9, 2e9)}, "the core clock was 33% slower than in the fastest pass"),
    ],
)
def test_a_disturbed_row_says_why(tmp_path, cause, words):
    assert note(syscalls(tmp_path, **cause)) == DISTURBED + words


@pytest.mark.parametrize(("spoilt", "disturbed"), [(4, False), (5, True)])
def test_a_row_is_disturbed_once_its_median_can_be(tmp_path, spoilt, disturbed):
    assert (DISTURBED in note(syscalls(tmp_path, spoilt=spoilt, during=HALVED))) == disturbed


@pytest.mark.parametrize(("steal", "causes"), [(70, []), (300, ["audit.steal"])])
def test_a_hypervisor_may_take_some_time_to_serve_our_own_reads(steal, causes):
    at = RoundId(1, 1)
    measured = Measured(specs()["file_read"], plain_machine(), None, [])
    measured.loads[at] = {"": Load(1, {}, **load(own=300, idle=600, least_idle=600, steal=steal))}
    measured.audits[at] = Audit(**CALM_AUDIT | {"paused_ns": steal * MS})  # the beats came late
    checks = Auditor(measured).checks(Figure("file.read", {}, {at: 1.0}))
    assert [check.against for check in checks if check.verdict != "pass"] == causes


@pytest.mark.parametrize(
    ("lost", "cause"), [({"waited": 4}, "audit.other_load"), ({"steal": 10}, "audit.steal")]
)
def test_brief_visits_are_judged_together_with_their_neighbours(lost, cause):
    """Only one in three meets the loss, and alone each is too short to show any steal."""
    measured = Measured(specs()["timer"], plain_machine(), None, [])
    rounds = [RoundId(1, number) for number in range(60)]
    for at in rounds:
        times = (
            load(elapsed=8, own=4, thread=4, **lost)
            if at[1] % 3 == 0
            else load(elapsed=4, own=4, thread=4)
        )
        measured.loads[at] = {"": Load(at.round_number, {}, **times)}
        measured.audits[at] = Audit(**CALM_AUDIT)
    checks = Auditor(measured).checks(Figure("timer.read", {}, dict.fromkeys(rounds, 1.0)))
    assert [check.against for check in checks if check.verdict != "pass"] == [cause]


def test_one_busy_cpu_of_64_disturbs_only_the_row_that_uses_it(tmp_path):
    long = load(elapsed=9000, own=9000, thread=9000)
    result = syscalls(tmp_path, during=[long, load(64, own=63_500, thread=1000), long])
    assert (note(result), DISTURBED in note(result, "getpid")) == ("", True)


@pytest.mark.parametrize(
    ("cause", "verdict", "status"),
    [
        ({}, "fail", "suspect"),
        ({"during": HALVED, "spoilt": 2}, "fail", "suspect"),
        ({"clocks": (3e9, 2e9)}, "fail", "suspect"),
        ({"during": HALVED}, "inconclusive", "ok"),
        ({"paused_ns": 500 * MS}, "inconclusive", "ok"),
    ],
)
def test_only_lost_time_excuses_a_disagreement_with_a_tool(tmp_path, cause, verdict, status):
    result = syscalls(tmp_path, perf_ns=204, **cause)
    assert result.check("syscall", "perf").verdict == verdict
    assert result.row("syscall", call="getppid").status == status


def other_work(*loads):
    records = [Load(1, {}, **each) for each in loads]
    return max(crowded_share(records), waiting_share(records))


@pytest.mark.parametrize(
    "calm",
    [
        pytest.param(load(own=1000, thread=500, waited=500), id="our two tasks share the CPU"),
        pytest.param(load(own=20, thread=20, idle=980, least_idle=980), id="a throttled disk"),
        pytest.param(load(own=200, thread=200, idle=500, least_idle=500), id="NFS's threads"),
        pytest.param(load(own=600, thread=600, interrupt=400), id="our own packets"),
        pytest.param(load(64, own=12_800, idle=44_800, least_idle=650), id="64 readers"),
        pytest.param(load(elapsed=9, own=1, thread=1), id="idle time rounded away"),
        pytest.param(load(0, own=1000, thread=1000), id="no /proc/stat"),
    ],
)
def test_our_own_work_and_waits_are_not_other_work(calm):
    assert other_work(calm) == 0


@pytest.mark.parametrize(
    "busy",
    [
        pytest.param(load(own=600, thread=300, waited=450), id="beside our two tasks"),
        pytest.param(load(own=100, thread=100), id="while we sleep on a disk"),
        pytest.param(load(2, own=700, thread=400, idle=700), id="on one end of loopback"),
        pytest.param(load(elapsed=12, own=6, thread=6, waited=6), id="in a tiny round"),
        pytest.param(
            load(own=100, thread=100, waited=300, idle=550, least_idle=550), id="part of the time"
        ),
    ],
)
def test_a_busy_loop_is_other_work(busy):
    assert other_work(busy) > 0.25


COUNTS = st.integers(0, 10**12)


@given(st.lists(st.fixed_dictionaries(dict.fromkeys(CALM, COUNTS)), max_size=4))
def test_any_counts_give_a_share(loads):
    records = [Load(1, {}, **each) for each in loads]
    assert all(0 <= share(records) <= 1 for share in (crowded_share, waiting_share, stolen_share))


@pytest.mark.parametrize("experiment", ["timer", "switch", "net_connect"])
def test_a_real_busy_loop_is_caught_in_the_shortest_run(bench, experiment):
    machine = plain_machine()
    series = fit_series(experiment, "smoke", machine)[:1]
    with busy_loop(machine.measuring_cpus[0]):
        result = bench.run(experiment, series)
    result.audited = True
    notes = [row.note for row in result.rows() if row.rounds]
    assert notes
    assert all("other work took" in each for each in notes)


def test_a_real_busy_loop_is_caught_in_the_briefest_visits(bench):
    with busy_loop(plain_machine().measuring_cpus[0]):
        result = bench.run("timer", [{"clock": "counter", "ms": 3, "often": 1}], visits=30)
    result.audited = True
    assert "other work took" in result.row("timer.read").note


@pytest.mark.skipif(len(plain_machine().measuring_cpus) < 2, reason="needs two CPUs")
def test_only_the_cpus_that_a_series_runs_on_are_counted(bench):
    with busy_loop(plain_machine().measuring_cpus[1]):
        alone = bench.run("timer", [{"clock": "counter", "ms": 30}])
    pair = bench.run("core_latency", [{"first": 0, "second": 1, "ms": 1}])
    counts = [next(r["cpu_count"] for r in x.records if r["type"] == "load") for x in (alone, pair)]
    assert counts == [1, 2]
