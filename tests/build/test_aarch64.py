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
# no huge pages and readahead stays on. It takes page faults of its own as it translates.
ABOUT_PACE = {"linear_fit", "positive"}
SPOILED = {
    "memory_latency": {"huge_bytes", "page_faults"},
    "memory_bandwidth": {"page_faults"},
    "page_fault": {"device_read_bytes", "major_faults", "minor_faults"},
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


@pytest.mark.parametrize("experiment", specs())
def test_the_smoke_series_run_and_their_evidence_holds(arm_binary, experiment, tmp_path):
    result = Bench(arm_binary, tmp_path, EMULATOR).run(experiment)
    tables = result.tables()
    assert result.status == 0
    assert not [row for row in tables.summary if row.status == "failed"]
    if all(row.status == "skipped" for row in tables.summary):
        pytest.skip(tables.summary[0].note)
    evidence = [check for check in tables.checks if check.kind == "evidence"]
    assert any(check.verdict == "pass" for check in evidence)
    spoiled = ABOUT_PACE | SPOILED.get(experiment, set())
    assert not [c for c in evidence if c.verdict == "fail" and c.against not in spoiled]


def test_the_vector_kernel_is_neon_and_moves_the_right_data(arm_binary, tmp_path):
    result = Bench(arm_binary, tmp_path, EMULATOR).run("memory_bandwidth")
    checks = [c for c in result.tables().checks if c.against == "wrong_checksums"]
    right = {
        c.params["op"] for c in checks if (c.params.get("kernel"), c.verdict) == ("neon", "pass")
    }
    assert right == {"read", "write", "copy"}
