"""The whole suite, by the bare playbook, on hosts in use: no reboot, and a Samba share mounted.

With no reboot to wipe the slate, each setting has to be put back by the restore itself.
"""

import pytest

from lab.vm import access, bed
from lab.vm.layout import CLIENT, GUESTS, SERVER
from tests.support.guest_state import READINGS, differences, read_states
from tests.support.lab_commands import assert_no_failure_and_figures_from, matching, new_rehearsal

pytestmark = [pytest.mark.lab, pytest.mark.timeout(3600)]

SHARE = "/mnt/share"
# The owner's own choices, which a reset to defaults would lose.
OWNERS_CLIENT = f"""
echo 1,3 >/proc/irq/4/smp_affinity_list
echo e >/proc/irq/default_smp_affinity
mkdir {SHARE}
mount -t cifs -o username=visitor,password= //{SERVER.address}/share {SHARE}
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
def run(before):
    return new_rehearsal("samba").run(
        "ansible-playbook",
        "run-all.yml",
        osmeter_profile="smoke",
        osmeter_remote_dir=SHARE,
        osmeter_reboot=False,
        osmeter_smt_off=True,
        osmeter_realtime=True,
    )


@pytest.fixture(scope="module")
def bundle(run):
    with run.bundle() as opened:
        yield opened


@pytest.fixture(scope="module")
def after(run):
    return read_states()


@pytest.mark.parametrize("guest", GUESTS, ids=lambda guest: guest.group)
def test_a_missing_package_is_installed_from_the_local_repository(guest, before, after, bundle):
    assert "iperf3" in after[guest]["packages"] - before[guest]["packages"]
    assert "iperf3" in bundle.machines[guest.name].tools


def test_restore_lists_the_packages_that_it_left(run):
    assert run.output.count("Packages left installed: hyperfine, iperf3") == len(GUESTS)


def test_on_debian_13_no_row_fails_and_every_tool_gives_a_figure(bundle):
    assert all("Debian GNU/Linux 13" in machine.os for machine in bundle.machines.values())
    assert_no_failure_and_figures_from(bundle, {"fio", "hyperfine", "iperf3", "ping"})


def test_the_file_cache_finds_its_known_answer_under_cgroup_v2(before, bundle):
    cgroups = {line for line in before[CLIENT]["mounts"] if "cgroup" in line}
    assert cgroups == {"/sys/fs/cgroup cgroup2 cgroup2"}
    (row,) = matching(bundle.summary, "file.cache.size", check="known-answer")
    assert (row.status, row.headline) == ("ok", False), row
    assert row.value == pytest.approx(row.params["limit"], rel=0.10)


def test_the_run_goes_through_a_default_deny_firewall(before, bundle):
    assert "-P INPUT DROP" in before[SERVER]["firewall"]
    assert all(row.value > 0 for row in matching(bundle.summary, "net.bandwidth", path="remote"))
    checks = matching(bundle.checks, "net.bandwidth", path="remote")
    assert [check.theirs > 0 for check in checks if check.against == "iperf3"] == [True]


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


def test_the_hosts_are_as_their_owner_had_them_and_never_rebooted(before, after):
    assert differences(before, after, READINGS.keys() - {"packages"}) == []
