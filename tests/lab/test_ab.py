"""`osmeter ab` on a real kernel and a real GRUB. The guests are emulated, so no figure is exact."""

import json

import pytest

from lab.vm import bed
from osmeter.derive.ab_verdicts import costs
from osmeter.derive.ab_visits import IN_FORCE
from osmeter.derive.verify import verify
from tests.support.guest_state import RESTORED, differences, read_states
from tests.support.lab_commands import new_rehearsal

pytestmark = [pytest.mark.lab, pytest.mark.timeout(3600)]


@pytest.fixture
def before(guests):
    bed.up()
    return read_states()


def proofs(bundle):
    return {(check.verdict, check.note) for check in bundle.checks if check.against == IN_FORCE}


def test_small_tcp_buffers_are_found_slower_and_put_back(before):
    change = ("--sysctl", "net.ipv4.tcp_wmem=4096 4096 4096", "--only", "net_bandwidth")
    run = new_rehearsal("ab-sysctl")
    run.run("osmeter", "ab", *change, "--budget", "40s", expected_status=1, osmeter_tune=False)
    with run.bundle() as bundle:
        ((verdict, note),) = proofs(bundle)
        rows = costs(bundle.manifest.ab, bundle.summary, bundle.rounds)
    assert (verdict, note.endswith("and 4096 4096 4096 in B")) == ("pass", True)
    assert {row.params["path"] for row in rows if row.pairs} == {"loopback", "remote"}
    assert differences(before, read_states(), RESTORED) == []


def test_a_kernel_argument_is_in_half_of_the_boots_of_a_tuned_host(before):
    change = ("--kernel-arg", "transparent_hugepage=never", "--only", "syscall", "--budget", "24s")
    # No noise reaches so wide a margin.
    run = new_rehearsal("ab-boots").run("osmeter", "ab", *change, "--within", "100%")
    assert run.output.index("14 reboots") < run.output.index("boot 1, side")
    with run.bundle() as bundle:
        note = "arguments is none in A and transparent_hugepage=never in B"
        assert proofs(bundle) == {("pass", note)}
        (row,) = costs(bundle.manifest.ab, bundle.summary, bundle.rounds)
    assert (row.pairs, row.low is None) == (6, False)
    raw = [path.read_text().splitlines() for path in run.bundle_path.glob("raw/*/ab.*")]
    assert sorted(json.loads(lines[0])["side"] for lines in raw) == [*"AAAAAABBBBBB"]
    assert "The tables follow from the raw data." in verify(run.bundle_path)
    assert differences(before, read_states(), RESTORED) == []
