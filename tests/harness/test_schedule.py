"""Rounds and visits, and several plans by turns."""

import itertools
import json
import signal
import subprocess

import pytest

from osmeter.catalog.plan import plan_text

VISITED = {"args": 0, "opt": "O2", "ms": 0, "often": 1}
SWEPT = {"args": 1, "opt": "O2", "ms": 0}
CORE = {"clock": "core", "ms": 0, "often": 1}
HUNG = {"clock": "counter", "ms": 600_000}


def run(binary, *plans, env=None):
    text = "".join(plan_text(settings, series) for settings, series in plans)
    return subprocess.run(
        [binary, "plan", "-"], input=text, capture_output=True, text=True, env=env
    )


def outputs(done):
    """Each plan's records."""
    found = []
    for record in map(json.loads, done.stdout.splitlines()):
        found += [[]] * (record["type"] == "header")
        found[-1].append(record)
    return found


def rounds_of(records, series, kind="sample"):
    return [r["round"] for r in records if r["type"] == kind and r["series"] == series]


def test_visits_hold_only_the_series_that_ask_for_them_and_lie_between_the_rounds(bench):
    records = bench.run("call", [VISITED, SWEPT], rounds=3, visits=9, first_round=21).records
    assert rounds_of(records, VISITED) == list(range(21, 33))
    first, *later = rounds_of(records, SWEPT)
    assert later == [first + 4, first + 8]
    assert [r["round"] for r in records if r["type"] == "audit"] == list(range(21, 33))


@pytest.mark.parametrize(("keep_going", "status", "samples"), [(1, 3, 2), (0, 2, None)])
def test_a_wrong_parameter_need_not_cost_the_other_series(binary, keep_going, status, samples):
    wrong, settings = {**SWEPT, "opt": "O7"}, {"rounds": 2, "keep_going": keep_going}
    done = run(binary, ({"experiment": "call", **settings}, [VISITED, wrong]))
    (records,) = outputs(done)
    kept = len(rounds_of(records, VISITED)) if records[-1]["type"] == "end" else None
    assert (done.returncode, kept) == (status, samples)
    assert "O7" in done.stdout + done.stderr


def test_per_pass_counts_rounds_and_not_visits(bench):
    result = bench.run("call", [VISITED, {**SWEPT, "per_pass": 2}], rounds=3, visits=9)
    assert len(result.samples(args=1)) == 2


def test_a_cross_check_may_take_some_visits_but_none_of_a_budget(bench):
    checked = {**SWEPT, "visits": 3}
    records = bench.run("call", [VISITED, checked], rounds=2, visits=9, visit_ms=10**6).records
    assert (len(rounds_of(records, checked)), len(rounds_of(records, VISITED))) == (2 + 3, 2 + 6)
    assert not bench.run("call", [VISITED, checked], rounds=0, visits=9).samples(args=1)


@pytest.mark.parametrize(("key", "visit_ms"), [({"often": 1}, 60), ({"visits": 40}, 30)])
def test_visits_are_left_out_to_keep_within_their_time(bench, key, visit_ms):
    slow = {"clock": "counter", "ms": 20, **key}
    result = bench.run("clock", [slow], rounds=1, visits=40, visit_ms=visit_ms)
    # Three fit, besides the round. The longest is not counted, and the last may begin just in time.
    assert 3 <= len(result.samples()) <= 6
    assert result.status == 0


def test_plans_take_turns_and_each_has_a_whole_output(binary, tmp_path):
    launcher = tmp_path / "launcher"  # a round's plan is in its standard input
    launcher.write_text(
        f'#!/bin/sh\ngrep -ao "set experiment=.*" /dev/stdin >>"{tmp_path}/log"\nexec "$@"\n'
    )
    launcher.chmod(0o755)
    done = run(
        binary,
        ({"experiment": "call", "rounds": 2, "visits": 4}, [VISITED, SWEPT]),
        ({"experiment": "clock", "rounds": 2, "pass": 2}, [CORE]),
        env={"OSMETER_LAUNCHER": str(launcher)},
    )
    turns = (tmp_path / "log").read_text().replace("set experiment=", "").split()
    assert turns == ["call", "call", "clock", "call", "call", "call", "clock", "call"]
    calls, clocks = outputs(done)
    assert [(r[0]["experiment"], r[0]["pass"], r[-1]["type"]) for r in (calls, clocks)] == [
        ("call", 1, "end"),
        ("clock", 2, "end"),
    ]
    assert (len(rounds_of(calls, VISITED)), rounds_of(clocks, CORE)) == (6, [1, 2])


def reasons(records):
    return [record["reason"] for record in records if "reason" in record]


def test_a_plan_that_hangs_costs_the_others_nothing(binary):
    done = run(
        binary,
        ({"experiment": "clock", "deadline_s": 1}, [{**HUNG, "limit_s": 900}]),
        ({"experiment": "call", "rounds": 4}, [SWEPT]),
    )
    clocks, calls = outputs(done)
    assert (done.returncode, reasons(clocks)) == (3, ["the experiment passed its deadline of 1 s"])
    assert (reasons(calls), rounds_of(calls, SWEPT)) == ([], [1, 2, 3, 4])


def test_all_plans_end_at_the_deadline_of_the_pass(binary):
    done = run(
        binary,
        ({"experiment": "clock", "pass_deadline_s": 1}, [HUNG]),
        ({"experiment": "call"}, [SWEPT]),
    )
    for records in outputs(done):
        assert records[-1] == {"type": "end"}
        assert [reason[:24] for reason in reasons(records)] == ["the pass ran out of time"]


def test_a_signal_ends_the_sleep_between_visits_and_leaves_no_end_record(binary):
    plans = [({"experiment": "clock", "spread_ms": 600_000}, [CORE])] * 2
    pipe = subprocess.PIPE
    with subprocess.Popen([binary, "plan", "-"], stdin=pipe, stdout=pipe, text=True) as child:
        child.stdin.write("".join(itertools.starmap(plan_text, plans)))
        child.stdin.close()
        assert '"header"' in child.stdout.readline()
        child.send_signal(signal.SIGTERM)
        assert [json.loads(line)["type"] for line in child.stdout] == ["header"]
    assert child.returncode == 3


@pytest.mark.parametrize(
    ("second", "count", "message"),
    [
        (({"experiment": "call"}, [{"arg": 1}]), 1, "unknown parameter 'arg' of call"),
        (({"experiment": "call", "visits": "many"}, [SWEPT]), 1, "visits must be a whole number"),
        (({}, [SWEPT]), 1, "experiment=... is missing"),
        (({"experiment": "call"}, [SWEPT]), 128, "more than 128 plans"),
    ],
)
def test_a_fault_in_a_later_plan_is_refused_before_any_is_run(binary, second, count, message):
    done = run(binary, ({"experiment": "clock"}, [CORE]), *[second] * count)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
