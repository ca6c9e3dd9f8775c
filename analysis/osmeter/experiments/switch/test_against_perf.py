"""perf's figure is brought to a round trip, whichever perf gave it."""

import pytest

from osmeter.bundle.machine import Machine
from osmeter.catalog.discovery import specs
from osmeter.derive.measured import Measured, RoundId, Sample, Series
from osmeter.derive.tabulate import Tables

PIPES_NS, SWITCH_NS, LOOPS = 600, 1000, 5000
PIPE = {"kind": "process", "method": "pipe"}
OURS = {"ns": PIPES_NS + 2 * SWITCH_NS, "baseline_ns": PIPES_NS, "total_count": 100}
OURS |= {"own_switches": 100, "partner_switches": 100, "partner_cpu": 0}


def perf_check(folder, switches, start_ns, switch_ns=SWITCH_NS):
    def printed(loops):
        us = (PIPES_NS + switches * switch_ns + start_ns / loops) / 1000
        text = f"# Executed {loops} pipe operations between two processes\n{us:f} usecs/op\n"
        (folder / str(loops)).write_text(text)
        return {"output": str(loops), "exit_status": 0, "tool_switches": switches * loops + 9}

    def series(params, values):
        return Series(params, [Sample(RoundId(1, n), 0, values, folder) for n in range(6)])

    every = [
        series(PIPE, OURS),
        series({"tool": "perf", "kind": "process", "only": "start"}, printed(1)),
        series(PIPE | {"tool": "perf"}, OURS | printed(LOOPS)),
    ]
    tables = Tables()
    tables.add(Measured(specs()["switch"], Machine(host="test"), None, every))
    return next(check for check in tables.checks if check.against == "perf")


@pytest.mark.parametrize("start_ns", [0, 8e6])
@pytest.mark.parametrize("switches", [2, 1, 1.4])
def test_like_is_compared_with_like(tmp_path, switches, start_ns):
    check = perf_check(tmp_path, switches, start_ns)
    assert check.verdict == "pass"
    assert check.theirs == pytest.approx(OURS["ns"], rel=0.01)


@pytest.mark.parametrize("switches", [2, 1])
def test_a_switch_that_costs_perf_twice_as_much_still_fails(tmp_path, switches):
    assert perf_check(tmp_path, switches, 8e6, switch_ns=2 * SWITCH_NS).verdict == "fail"


def test_tasks_that_did_not_take_turns_give_no_figure(tmp_path):
    check = perf_check(tmp_path, 0.1, 0)
    assert (check.verdict, check.theirs) == ("skipped", None)
    assert "did not take turns" in check.note
