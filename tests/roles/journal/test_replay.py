import errno
import itertools
import os
import subprocess
from dataclasses import replace

import pytest
from osmeter_host.provisioning import plan, provision

from osmeter_host.host import HostError
from osmeter_host.journal.entries import JOURNAL, REPLAYER
from osmeter_host.journal.replay import confirm_gone, main
from osmeter_host.request import Client, Request
from tests.support.fake_host import CPU, FakeHost
from tests.support.fake_programs import add_grub, add_nfs, add_systemd, add_ufw

BOOST = f"{CPU}/cpufreq/boost"
EVERYTHING = Request(
    tune=True,
    reboot=True,
    needs=["peer", "nfs"],
    data_dir="/var/lib",
    address="192.0.2.2",
    server_address="192.0.2.3",
    clients=[Client("192.0.2.1", 5300)],
)


def equip(host):
    """Gives the host something for every step to change; returns a reader of all its state."""
    host.with_interrupts({24: "eth0"}).put({BOOST: 1})
    add_grub(host)
    add_nfs(host)
    units = add_systemd(host, {"irqbalance.service": "active", "nfs-server.service": "inactive"})
    rules = add_ufw(host)
    return lambda: (host.files(), dict(units), list(rules))


def provision_all(host, request=EVERYTHING, dry_run=False):
    first = provision(host, request, "before_reboot", dry_run)
    if first.reboot_needed:
        host.reboot()
    rest = [provision(host, request, stage, dry_run) for stage in ("after_reboot", "mount")]
    return any(progress.changed for progress in [first, *rest])


def restore_all(host):
    result = host.restore()
    if result.reboot_needed:
        host.reboot()
        host.restore()
    return result


def test_a_second_provisioning_changes_nothing_and_restore_undoes_the_first(host):
    state = equip(host)
    before = state()
    assert provision_all(host)
    tuned = state()
    assert not provision_all(host)
    assert plan(host, EVERYTHING).planned == []
    assert state() == tuned
    assert restore_all(host).failures == []
    assert state() == before


def test_a_dry_run_of_either_changes_nothing(host):
    state = equip(host)
    before = state()
    assert provision_all(host, dry_run=True)
    assert state() == before
    provision_all(host)
    tuned = state()
    result = host.restore(dry_run=True)
    assert (result.changed, result.reboot_needed) == (True, False)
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
            assert restore_all(host).failures == []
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
    provision_all(host, replace(EVERYTHING, tune=False))
    assert "192.0.2.1" in host.read("/var/lib/nfs/etab")
    assert host.restore().report == ["Put back: firewall, NFS services, nfs_export, nfs_mount."]


def test_a_host_on_the_controllers_kernel_is_never_changed(host):
    state = equip(host)
    before = state()
    for request in (
        replace(EVERYTHING, controller_boot_id=host.boot_id()),
        replace(EVERYTHING, is_controller=True, tune=False),
    ):
        assert not provision_all(host, request)
        assert "controller" in provision(host, request, "mount").nfs_problem
    assert state() == before


def test_without_root_each_knob_says_why_it_is_not_controlled(host, monkeypatch):
    equip(host)
    monkeypatch.setattr(os, "geteuid", lambda: 54321)
    turbo = next(
        s for s in provision(host, EVERYTHING, "before_reboot").tuning if s.name == "turbo"
    )
    assert (turbo.found, turbo.note) == ("on", "there is neither root nor sudo on this host")


def test_values_from_before_a_reboot_are_not_written_after_it(host):
    provision(host.put({BOOST: 1}), Request(tune=True), "after_reboot")
    host.put({BOOST: 0}).new_boot_id()
    assert not host.restore().changed
    assert host.read(BOOST) == "0"


@pytest.mark.parametrize("fault", ["refusals", "ignored"])
def test_what_cannot_be_undone_is_named_and_kept_for_another_try(host, fault):
    state = equip(host)
    before = state()
    provision_all(host, replace(EVERYTHING, reboot=False))
    getattr(host, fault).update({BOOST: errno.EINVAL})
    (failure,) = host.restore().failures
    assert failure.startswith(BOOST)
    assert host.mounts() == []
    getattr(host, fault).clear()
    assert host.restore().report == ["Put back: turbo."]
    assert state() == before


def test_the_host_undoes_its_runtime_changes_alone_and_leaves_the_boot_loader(host):
    add_grub(host)
    provision_all(host.put({BOOST: 1}), Request(tune=True, reboot=True))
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
        confirm_gone(host, ["isolcpus=1", "console=ttyS0"])
