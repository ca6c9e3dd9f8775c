import pytest

from osmeter_host.host import Outcome
from osmeter_host.settings.nfs import EXPORT_DIR, MOUNT_DIR
from tests.support.fake_programs import add_nfs, add_systemd
from tests.support.fake_roles import (
    task,
)


@pytest.fixture
def units(host):
    for run in ("one", "two"):
        host.path(f"/data/{run}").mkdir(parents=True, mode=0o700)
    return add_systemd(host, {"nfs-server.service": "inactive", "rpcbind.socket": "active"})


def export(host, address="192.0.2.1", run="one"):
    return task(host, "setting", name="nfs_export", export_to=[address], data_dir=f"/data/{run}")


def mount(host, run="one"):
    link = {"address": "192.0.2.1", "mount_from": "192.0.2.2"}
    return task(host, "setting", name="nfs_mount", export_dir=run, **link)


@pytest.mark.parametrize("address", ["192.0.2.1", "2001:db8::1"])
def test_the_export_is_read_only_to_one_address_and_goes_away(host, units, address):
    _, exports = add_nfs(host)
    before = host.files()
    assert export(host, address)["problem"] == ""
    assert list(exports) == [(address, EXPORT_DIR)]
    assert exports[address, EXPORT_DIR].startswith("ro,root_squash,")
    assert not export(host, address)["changed"]
    host.restore()
    assert host.files() == before
    assert units == {"nfs-server.service": "inactive", "rpcbind.socket": "active"}


def test_a_server_that_was_running_keeps_running(host, units):
    add_nfs(host)
    units["nfs-server.service"] = "active"
    export(host.put({"/proc/fs/nfsd/threads": 8}))
    host.restore()
    assert units["nfs-server.service"] == "active"


def test_a_dead_runs_export_gives_way(host, units):
    _, exports = add_nfs(host)
    export(host, "192.0.2.9")
    assert export(host, run="two")["problem"] == ""
    assert list(exports) == [("192.0.2.1", EXPORT_DIR)]
    assert ("mount", "--bind", "/data/two", EXPORT_DIR) in host.commands


@pytest.mark.parametrize("address", ["", "*", "192.0.2.0/24", "192.0.2.1 (rw)"])
def test_nothing_is_exported_to_more_than_one_host(host, units, address):
    _, exports = add_nfs(host)
    assert "not the numeric address of one host" in export(host, address)["problem"]
    assert exports == {}
    assert units["nfs-server.service"] == "inactive"


def test_a_kernel_without_nfs_says_so(host):
    assert export(host)["problem"] == "the server's kernel has no NFS server"
    assert mount(host)["problem"] == "the client's kernel has no NFS 4"


def test_the_mount_is_soft_and_is_dropped_without_waiting_for_the_server(host):
    mounts, _ = add_nfs(host)
    before = host.files()
    assert mount(host)["problem"] == ""
    assert {"ro", "soft", "addr=192.0.2.2"} <= set(mounts[MOUNT_DIR].split(","))
    assert not mount(host)["changed"]
    assert mount(host, run="two")["changed"]
    host.restore()
    assert {"umount", "--force", "--lazy"} <= set(host.commands[-1])
    assert host.files() == before


def test_a_mount_that_fails_gives_its_reason_and_leaves_nothing(host):
    add_nfs(host)
    host.programs["mount"] = lambda *_: Outcome(32, errors="Connection timed out")
    before = host.files()
    assert "Connection timed out" in mount(host)["problem"]
    assert host.files() == before


def test_a_folder_that_is_made_for_the_export_goes_with_it(host, units):
    add_nfs(host)
    before = host.files()
    assert export(host, run="new")["problem"] == ""
    assert host.path("/data/new").stat().st_mode & 0o777 == 0o755
    host.restore()
    assert host.files() == before
