import errno
import itertools
import json
import os
import subprocess
from pathlib import Path

import pytest

from osmeter_host.host import HostError
from osmeter_host.journal.entries import JOURNAL, REPLAYER
from osmeter_host.journal.replay import main
from tests.support.fake_host import CPU, FakeHost
from tests.support.fake_programs import add_grub, add_nfs, add_systemd, add_ufw
from tests.support.fake_roles import (
    TUNING,
    changed,
    provision,
    read_back,
    task,
)

BOOST = f"{CPU}/cpufreq/boost"
ACCESS = ["firewall", "nfs_package", "nfs_export", "nfs_mount"]
REQUEST = {
    "reboot": True,
    "data_dir": "/var/lib",
    "address": "192.0.2.2",
    "mount_from": "192.0.2.3",
    "export_to": ["192.0.2.1"],
    "open_ports": {"192.0.2.1": [2049, 5300, 5301]},
}


def equip(host):
    """Gives the host something for every step to change; returns a reader of all its state."""
    host.with_interrupts({24: "eth0"}).put({BOOST: 1})
    add_grub(host)
    add_nfs(host)
    units = add_systemd(host, {"irqbalance.service": "active", "nfs-server.service": "inactive"})
    rules = add_ufw(host)
    return lambda: (host.files(), dict(units), list(rules))


def provision_all(host, settings=(*TUNING, *ACCESS), **options):
    return provision(host, settings, **{**REQUEST, **options})


def restore_all(host):
    """The tasks of the role `restore`. Returns the failures."""
    task(host, "restore", mounts_only=True)
    result = task(host, "restore", reboot=True)
    if result["reboot_needed"]:
        host.reboot()
        task(host, "restore", rebooted_without=result["live_arguments"])
    return result["failures"]


def test_a_second_provisioning_changes_nothing_and_restore_undoes_the_first(host):
    state = equip(host)
    before = state()
    assert changed(provision_all(host))
    tuned = state()
    assert not changed(provision_all(host))
    assert (
        task(host, "check", request={"settings": TUNING + ACCESS, **REQUEST})["planned_changes"]
        == []
    )
    assert state() == tuned
    assert restore_all(host) == []
    assert state() == before


def test_check_mode_changes_nothing_in_provisioning_or_in_restore(host):
    state = equip(host)
    before = state()
    assert changed(provision_all(host, check_mode=True))
    assert state() == before
    provision_all(host)
    tuned = state()
    result = task(host, "restore", check_mode=True, reboot=True)
    assert (result["changed"], result["reboot_needed"]) == (True, False)
    assert result["report"][0].startswith("Would put back: boot arguments, irqbalance, ")
    assert state() == tuned


def test_a_provisioning_killed_after_any_write_is_undone(tmp_path):
    for last_write in itertools.count():
        host = FakeHost(tmp_path / str(last_write)).with_cores([(0,), (1,)])
        state = equip(host)
        before, writes, write = state(), itertools.count(), host.replace

        def write_then_die(*arguments, last=last_write, writes=writes, write=write, **options):
            write(*arguments, **options)
            if next(writes) == last:
                raise KeyboardInterrupt

        host.replace = write_then_die
        try:
            provision_all(host)
            break
        except KeyboardInterrupt:
            assert restore_all(host) == []
            assert state() == before, f"killed after write {last_write}"
    assert last_write > 10


def test_keep_tuned_keeps_only_the_tuning(host):
    state = equip(host)
    _, _, rules_before = state()
    provision_all(host)
    assert not host.restore(keep_tuned=True).reboot_needed
    _, units, rules = state()
    assert (host.read(BOOST), units["irqbalance.service"]) == ("0", "inactive")
    assert "isolcpus" in host.read("/boot/grub/grub.cfg")
    assert (rules, host.mounts(), host.read("/var/lib/nfs/etab")) == (rules_before, [], "")


def test_with_tuning_off_the_peer_is_served_and_nothing_is_tuned(host):
    equip(host)
    provision_all(host, ACCESS)
    assert "192.0.2.1" in host.read("/var/lib/nfs/etab")
    assert host.restore().report == ["Put back: firewall, NFS services, nfs_export, nfs_mount."]


def test_a_host_on_the_controllers_kernel_is_never_changed(host):
    state = equip(host)
    before = state()
    for controller in ({"controller_boot_id": host.boot_id()}, {"is_controller": True}):
        results = provision_all(host, **controller)
        assert not changed(results)
        assert "controller" in results["nfs_mount"]["problem"]
    assert state() == before


def test_without_root_each_knob_says_why_it_is_not_controlled(host, monkeypatch):
    equip(host)
    monkeypatch.setattr(os, "geteuid", lambda: 54321)
    turbo = read_back(provision_all(host))["turbo"]
    assert (turbo.found, turbo.note) == ("on", "there is neither root nor sudo on this host")


def test_values_from_before_a_reboot_are_not_written_after_it(host):
    provision(host.put({BOOST: 1}), TUNING)
    host.put({BOOST: 0}).new_boot_id()
    assert not host.restore().changed
    assert host.read(BOOST) == "0"


@pytest.mark.parametrize("fault", ["refusals", "ignored"])
def test_what_cannot_be_undone_is_named_and_kept_for_another_try(host, fault):
    state = equip(host)
    before = state()
    provision_all(host, reboot=False)
    getattr(host, fault).update({BOOST: errno.EINVAL})
    (failure,) = host.restore().failures
    assert failure.startswith(BOOST)
    assert host.mounts() == []
    getattr(host, fault).clear()
    assert host.restore().report == ["Put back: turbo."]
    assert state() == before


def test_the_host_undoes_its_runtime_changes_alone_and_leaves_the_boot_loader(host):
    add_grub(host)
    provision_all(host.put({BOOST: 1}), TUNING)
    replayer = [host.path(REPLAYER), "--root", host.root]
    subprocess.run([*replayer, "--keep-tuned"], check=True, env={}, cwd=host.root)
    assert host.read(BOOST) == "0"
    assert subprocess.check_output(replayer, env={}, cwd=host.root) == b"Put back: turbo.\n"
    assert host.read(BOOST) == "1"
    assert "isolcpus" in host.read("/boot/grub/grub.cfg")
    assert host.restore().reboot_needed


@pytest.mark.parametrize(
    ("content", "reason"), [('{"format": 1, "entr', "damaged"), ('{"format": 2}', "format 2")]
)
def test_a_journal_that_cannot_be_read_is_refused_and_kept(host, capsys, content, reason):
    host.put({JOURNAL: content})
    assert main(["--root", str(host.root)]) == 1
    assert reason in capsys.readouterr().err
    assert host.read(JOURNAL) == content


def test_an_argument_that_outlives_the_last_reboot_is_an_error(host):
    with pytest.raises(HostError, match="still has console=ttyS0 after"):
        task(host, "restore", rebooted_without=["isolcpus=1", "console=ttyS0"])


def test_the_mount_can_be_dropped_before_anything_else(host):
    equip(host)
    provision_all(host, ACCESS)
    assert task(host, "restore", mounts_only=True)["report"] == ["Put back: nfs_mount."]
    assert "192.0.2.1" in host.read("/var/lib/nfs/etab")


def test_another_users_journal_is_never_obeyed(host, monkeypatch):
    provision(host.put({BOOST: 1}), TUNING)
    monkeypatch.setattr(os, "geteuid", lambda: 54321)
    with pytest.raises(HostError, match="is another user's"):
        host.restore()
    assert host.read(BOOST) == "0"


@pytest.mark.parametrize("runs_again", [False, True])
def test_a_host_that_the_first_release_left_tuned_is_restored(host, runs_again):
    """The file holds what that release's provisioning and `keep_tuned` changed on this host."""
    state = equip(host)
    before = state()
    left = json.loads(Path(__file__).with_name("left_tuned_by_first_release.json").read_text())
    host.put(left)
    add_systemd(host, {"irqbalance.service": "inactive", "nfs-server.service": "inactive"})
    if runs_again:
        assert not changed(provision_all(host, TUNING))
    assert restore_all(host) == []
    assert ("systemctl", "start", "irqbalance.service") in host.commands
    assert state() == before
