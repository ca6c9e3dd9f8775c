"""A run's folders, which share the journal with the tuning."""

import pytest

from osmeter_host.host import HostError
from osmeter_host.lock import folders
from osmeter_host.lock.session import Session
from tests.support.fake_host import CPU
from tests.support.fake_roles import session, task

BOOST = f"{CPU}/cpufreq/boost"


def run(run_id="a", remote_dirs=(), **fields):
    private_dirs = [f"/data/new/osmeter-{run_id}-data", *remote_dirs]
    return Session(**session(run_id, private_dirs=private_dirs, **fields))


@pytest.mark.parametrize("journal", ["/var/lib/osmeter/journal.json", "/me/.cache/osmeter/j.json"])
def test_all_that_a_run_made_goes_with_it(host, journal):
    before, own = host.files(), run(journal=journal, folder="/me/.cache/osmeter/osmeter-a")
    folders.create(host, own)
    host.put({f"{own.folder}/file": "", f"{own.private_dirs[0]}/file": ""})
    assert folders.locked_in_boot(host, own) == host.boot_id()
    assert folders.clean_up(host, own) == []
    assert folders.locked_in_boot(host, own) is None
    assert host.files() == before


@pytest.mark.parametrize(("undo", "boost"), [(["access"], "0"), (["access", "tuning"], "1")])
def test_tuning_outlasts_the_run_unless_its_scope_ends_with_it(host, undo, boost):
    before, own = host.put({BOOST: 1}).files(), run(undo=undo)
    task(host, "setting", name="turbo")
    folders.create(host, own)
    folders.clean_up(host, own)
    assert (host.read(BOOST), host.exists("/data")) == (boost, False)
    host.restore()
    assert host.files() == before


def test_restore_leaves_the_folders_to_the_run(host):
    folders.create(host, run())
    assert not host.restore().changed
    assert host.exists(run().folder)


def test_a_dead_runs_folders_are_removed_but_not_those_of_another_lock(host):
    before, other = host.files(), run("other", lock_name="other", folder="/osmeter-other")
    folders.create(host, run("dead"))
    folders.create(host, run())
    assert host.glob("/data/new/*") == run().private_dirs
    folders.clean_up(host, run())
    assert host.files() == before
    folders.create(host, other)
    folders.create(host, run())
    folders.clean_up(host, run())
    assert host.glob("/data/new/*") == other.private_dirs


def test_a_missing_mount_is_not_made(host):
    with pytest.raises(FileNotFoundError):
        folders.create(host, run(remote_dirs=["/mnt/share/osmeter-a-remote"]))
    assert not host.exists("/mnt")


def test_a_link_in_a_folders_place_is_refused(host):
    host.path("/data/new").mkdir(parents=True)
    host.path(run().private_dirs[0]).symlink_to(host.path("/proc"))
    with pytest.raises(HostError, match="a link that osmeter did not make"):
        folders.create(host, run())
    folders.clean_up(host, run())
    assert host.exists("/proc/cmdline")
