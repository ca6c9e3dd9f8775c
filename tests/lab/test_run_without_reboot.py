"""The bare playbook on hosts that are in use: no reboot, and a Samba share already mounted.

With no reboot to wipe the slate, each setting has to be put back by the restore itself.
"""

import pytest

from lab.vm import access, bed
from lab.vm.layout import CLIENT, SERVER
from tests.support.guest_state import differences, read_states
from tests.support.lab_commands import matching, new_rehearsal

pytestmark = [pytest.mark.lab, pytest.mark.timeout(3600)]

SHARE = "/mnt/share"
# The owner's own choices, which a reset to defaults would lose.
OWNERS_CLIENT = f"""
echo 1,3 >/proc/irq/4/smp_affinity_list
echo e >/proc/irq/default_smp_affinity
mkdir {SHARE}
mount -t cifs -o guest //{SERVER.address}/share {SHARE}
"""
OWNERS_SERVER = f"""
systemctl stop irqbalance
systemctl start smbd
ufw allow proto tcp from {CLIENT.address} to any port 445
"""


@pytest.fixture(scope="module")
def before(guests):
    bed.up()
    access.shell(SERVER, OWNERS_SERVER)
    access.shell(CLIENT, OWNERS_CLIENT)
    return read_states()


@pytest.fixture(scope="module")
def bundle(before):
    run = new_rehearsal("samba").run(
        "ansible-playbook",
        "run-all.yml",
        osmeter_profile="smoke",
        osmeter_only="remote_read",
        osmeter_remote_dir=SHARE,
        osmeter_reboot=False,
        osmeter_smt_off=True,
        osmeter_realtime=True,
    )
    with run.bundle() as opened:
        yield opened


def test_a_samba_mount_is_measured(bundle):
    rows = [r for r in matching(bundle.summary, "file.read", where="remote") if r.value]
    assert {row.params["order"] for row in rows} == {"sequential", "random"}
    for row in rows:
        assert row.status == "ok", row
        assert "cifs" in row.note


def test_the_share_is_left_empty(bundle):
    assert access.shell(SERVER, "ls -A /srv/share") == ""


def test_all_that_needs_no_reboot_is_tuned(bundle):
    controlled = {each.name for each in bundle.machines[CLIENT.name].tuning if each.controlled}
    assert {"irq_affinity", "irqbalance", "update_timers", "smt", "realtime"} <= controlled
    assert "isolcpus" not in controlled


def test_the_hosts_are_as_their_owner_had_them_and_never_rebooted(before, bundle):
    assert differences(before, read_states()) == []
