import subprocess
import sys
from contextlib import contextmanager

import pytest

from osmeter.bundle.rows import DISTURBED
from tests.support.bench import plain_machine
from tests.support.storage import require_root

SERIES = [{"clock": "counter", "ms": 1}]
CALM = {"elapsed_ns": 10**9, "cpu_count": 1, "busy_ns": 10**9, "own_ns": 10**9, "steal_ns": 0}
CALM |= {"device_interrupts": 0, "thermal_throttles": 0, "quota_throttles": 0}


@contextmanager
def busy_process(cpu):
    command = ["taskset", "-c", str(cpu), sys.executable, "-c", "while 1: pass"]
    with subprocess.Popen(command) as hog:
        try:
            yield
        finally:
            hog.kill()


def audit_of(result):
    return next(r for r in result.records if r["type"] == "audit")


def audited(bench, **counts):
    result = bench.run("timer", SERIES)
    audit_of(result).update({**CALM, **counts})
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
    with busy_process(cpu):
        result = bench.run("timer", [{"clock": "counter", "ms": 600}], cpus=cpu)
    assert "other work took" in result.row("timer.read").note
    assert audit_of(result)["interrupts"] > 0


@pytest.mark.skipif(len(plain_machine().measuring_cpus) < 2, reason="needs two CPUs")
def test_only_the_cpus_in_use_are_counted(bench, tmp_path):
    require_root("mounts")
    first, second = plain_machine().measuring_cpus[:2]
    both = f"{first},{second}"
    (tmp_path / "stat").write_text(f"cpu{second} 5 0 5 0 0 0 0 0\n")  # counts that never rise
    script = 'mount --bind "$0" /proc/stat && exec "$@"'
    idle = bench.run(
        "timer", SERIES, cpus=both, prefix=["unshare", "-m", "sh", "-c", script, tmp_path / "stat"]
    )
    with busy_process(second):
        busy = bench.run("timer", [{"clock": "counter", "ms": 300}], cpus=both)
    assert [audit_of(result)["cpu_count"] for result in (idle, busy)] == [1, 2]
