import subprocess
import sys

import pytest

from osmeter.bundle.rows import DISTURBED
from tests.support.bench import plain_machine

SERIES = [{"clock": "counter", "ms": 1}]
CALM = {"elapsed_ns": 10**9, "cpu_count": 1, "busy_ns": 10**9, "own_ns": 10**9, "steal_ns": 0}
CALM |= {"device_interrupts": 0, "thermal_throttles": 0, "quota_throttles": 0}


def audited(bench, **counts):
    result = bench.run("timer", SERIES)
    next(r for r in result.records if r["type"] == "audit").update({**CALM, **counts})
    return result


def test_a_calm_row_has_no_note(bench):
    result = audited(bench)
    assert result.row("timer.read").note == ""
    assert result.check("timer.read", "audit.other_load").verdict == "pass"


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ({"steal_ns": 3 * 10**8}, "the hypervisor took 25%"),
        ({"thermal_throttles": 2}, "throttled for heat"),
        ({"quota_throttles": 4}, "CPU quota"),
        ({"device_interrupts": 50_000}, "50,000 times a second"),
    ],
)
def test_a_disturbed_row_says_so(bench, counts, words):
    note = audited(bench, **counts).row("timer.read").note
    assert note.startswith(DISTURBED)
    assert words in note


def test_a_real_busy_process_on_the_measuring_cpu_is_noticed(bench):
    cpu = str(plain_machine().measuring_cpus[0])
    with subprocess.Popen(["taskset", "-c", cpu, sys.executable, "-c", "while 1: pass"]) as hog:
        try:
            result = bench.run("timer", [{"clock": "counter", "ms": 600}], cpus=cpu)
        finally:
            hog.kill()
    assert "other work took" in result.row("timer.read").note
    assert next(r for r in result.records if r["type"] == "audit")["interrupts"] > 0
