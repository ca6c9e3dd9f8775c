"""The faults that need kernel NFS or a reboot. Each strikes in `remote_read`."""

import pytest

from lab.vm import access, bed
from lab.vm.layout import CLIENT, SERVER
from osmeter.derive.verify import verify
from tests.support.guest_state import RESTORED, differences, read_states
from tests.support.lab_commands import matching, new_rehearsal

pytestmark = [pytest.mark.lab, pytest.mark.timeout(1800)]

# Enough to mount and to read a few blocks; after that the NFS server is never heard again.
SILENCE_NFS = """
iptables -t mangle -A OUTPUT -p tcp --sport 2049 -m quota --quota 40000 -j ACCEPT
iptables -t mangle -A OUTPUT -p tcp --sport 2049 -j DROP
"""
# As the reset button does: nothing is stopped, unmounted or written out.
RESET_AT_FIRST_NFS_READ = """
sync
(until [ -e /run/osmeter-nfs ]; do sleep 10; done
 until grep -q '\\sREAD: [1-9]' /proc/self/mountstats; do sleep 1; done
 echo b >/proc/sysrq-trigger) >/dev/null 2>&1 &
"""


@pytest.fixture
def before(guests):
    bed.up()
    return read_states()


def broken_run(name, *, keeps_the_pass, **variables):
    """Checks what every broken run promises, and returns the causes that it gave."""
    arguments = ["run", "--profile", "smoke", "--only", "syscall,remote_read"]
    run = new_rehearsal(name).run("osmeter", *arguments, expected_status=3, **variables)
    assert "The tables follow from the raw data." in verify(run.bundle_path)
    with run.bundle() as bundle:
        assert not bundle.manifest.complete
        rows = matching(bundle.summary, "syscall")
        assert {row.value is not None for row in rows} == {keeps_the_pass}
        assert (bundle.folder / "report" / "index.html").exists()
    return run.output.partition("The run broke.")[2]


def test_a_silent_nfs_server_costs_only_its_own_rows(before):
    access.shell(SERVER, SILENCE_NFS)
    causes = broken_run("silent-nfs", keeps_the_pass=True, osmeter_tune=False)
    assert "remote_read" in causes
    assert "NFS" in causes
    assert differences(before, read_states()) == []


def test_a_client_reset_mid_run_is_named_and_can_be_restored(before):
    access.shell(CLIENT, RESET_AT_FIRST_NFS_READ)
    causes = broken_run("reset", keeps_the_pass=False, osmeter_reboot=False)
    assert f"{CLIENT.name}: The SSH connection was lost" in causes
    access.wait_until_booted(CLIENT)
    new_rehearsal("restore-after-reset").run("osmeter", "restore")
    after = read_states()
    assert after[CLIENT]["boot"] != before[CLIENT]["boot"]
    assert differences(before, after, RESTORED) == []
