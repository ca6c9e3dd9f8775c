"""The cross-compiled binary under an emulator: its figures mean nothing, its logic must hold."""

import shutil
import subprocess

import pytest

from osmeter.build.compile import build_binary
from osmeter.build.compilers import linux_architecture
from osmeter.catalog.discovery import specs
from tests.support.bench import Bench

EMULATOR = "qemu-aarch64"
# Evidence that the emulator itself spoils. Its pace is uneven. It ignores madvise(), so there are
# no huge pages and readahead stays on. It takes page faults of its own as it translates,
# and its own memory fills a sixth of the limit that the file cache is held to.
ABOUT_PACE = {"linear_fit", "positive"}
SPOILED = {
    "file_cache": {"memory_limit"},
    "memory_latency": {"huge_bytes", "page_faults"},
    "memory_bandwidth": {"page_faults"},
    "memory_fault": {"minor_faults"},
    "scaling": {"minor_faults"},
    "page_fault": {"device_read_bytes", "major_faults", "minor_faults"},
}
# Evidence that other work can spoil: it rests on a time, a difference of times or a shared count.
NEEDS_IDLE = {
    "call": {"bound.cycles"},
    "switch": {"bound.cycles", "kernel_switches"},
    "memory_latency": {"bound.cycles", "bound.dram", "close_points", "distinct_level", "plateau"},
    "core_latency": {"involuntary_switches"},
    "futex": {"kernel_switches"},
    "scaling": {"overlap_ns"},
    "net_rtt": {"replies"},
    "net_connect": {"time_wait"},
    "file_cache": {
        "cached_bytes",
        "device_bytes_above_knee",
        "device_bytes_below_knee",
        "device_read_bytes",
    },
    "file_read": {"device_read_bytes"},
    "contention": {"device_read_bytes"},
}

pytestmark = pytest.mark.skipif(not shutil.which(EMULATOR), reason=f"needs {EMULATOR}")


@pytest.fixture(scope="module")
def arm_binary():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("CC", raising=False)
        return build_binary("arm64", builder="make").path


def test_it_is_an_aarch64_program_with_the_same_experiments(arm_binary, binary):
    assert linux_architecture(arm_binary.read_bytes()) == "aarch64"
    listed = subprocess.check_output([EMULATOR, arm_binary, "list"])
    assert listed == subprocess.check_output([binary, "list"])


def failed_evidence(arm_binary, experiment, folder):
    """Of the smoke series, less what the emulator spoils."""
    result = Bench(arm_binary, folder, EMULATOR).run(experiment)
    tables = result.tables()
    assert result.status == 0
    assert not [row for row in tables.summary if row.status == "failed"]
    if all(row.status == "skipped" for row in tables.summary):
        pytest.skip(tables.summary[0].note)
    evidence = [check for check in tables.checks if check.kind == "evidence"]
    assert any(check.verdict == "pass" for check in evidence)
    spoiled = ABOUT_PACE | SPOILED.get(experiment, set())
    return {check.against for check in evidence if check.verdict == "fail"} - spoiled


@pytest.mark.parametrize("experiment", specs())
def test_the_smoke_series_run_and_their_evidence_holds(arm_binary, experiment, tmp_path):
    assert failed_evidence(arm_binary, experiment, tmp_path) <= NEEDS_IDLE.get(experiment, set())


@pytest.mark.slow
@pytest.mark.parametrize("experiment", NEEDS_IDLE)
def test_the_rest_of_their_evidence_holds_too(arm_binary, experiment, tmp_path):
    """Needs an idle machine."""
    assert not failed_evidence(arm_binary, experiment, tmp_path)


def test_the_vector_kernel_is_neon_and_moves_the_right_data(arm_binary, tmp_path):
    result = Bench(arm_binary, tmp_path, EMULATOR).run("memory_bandwidth")
    checks = [c for c in result.tables().checks if c.against == "wrong_checksums"]
    right = {
        c.params["op"] for c in checks if (c.params.get("kernel"), c.verdict) == ("neon", "pass")
    }
    assert right == {"read", "write", "copy"}
