"""Finding the memory node of the card and the disk, in trees laid out as sysfs is."""

import os

import pytest

from osmeter_host.locality import DeviceNodes, device_nodes
from tests.support.fake_programs import add_grub
from tests.support.fake_roles import (
    TUNING,
    provision,
    task,
)

VIRTUAL = "/sys/devices/virtual"


def link(host, name, target):
    for folder in (host.path(name).parent, host.path(target)):
        folder.mkdir(parents=True, exist_ok=True)
    host.path(name).symlink_to(os.path.relpath(host.path(target), host.path(name).parent))


def pci(host, name, node):
    folder = f"/sys/devices/pci0000:{node}/{name}"
    host.put({f"{folder}/numa_node": node})
    return folder


def add_interface(host, name, node=None, over=()):
    parent = VIRTUAL if node is None else pci(host, name, node)
    link(host, f"/sys/class/net/{name}", f"{parent}/net/{name}")
    if node is not None:
        link(host, f"{parent}/net/{name}/device", parent)
    for lower in over:
        link(host, f"{parent}/net/{name}/lower_{lower}", f"/sys/class/net/{lower}")


def add_disk(host, name, node):
    """Returns its partition."""
    scsi = f"{pci(host, name, node)}/ata1/host0/target0"
    link(host, f"{scsi}/block/{name}/device", scsi)
    link(host, f"/sys/block/{name}", f"{scsi}/block/{name}")
    host.put({f"{scsi}/block/{name}/{name}1/partition": 1})
    return f"{scsi}/block/{name}/{name}1"


def mount_root(host, device):
    link(host, "/sys/dev/block/253:0", device)
    host.put({"/proc/self/mountinfo": "1 1 253:0 / / rw - ext4 /dev/root rw"})


@pytest.fixture
def server(bare_host):
    halves = [cpu // 4 for cpu in range(8)]
    host = bare_host.with_cores([(cpu,) for cpu in range(8)], halves, halves)
    add_interface(host, "eno1", 1)
    add_disk(host, "sda", 1)
    host.programs["ip"] = lambda *_: "7: vlan9    inet 10.0.0.2/24 scope global"
    return host


def test_cards_under_a_vlan_on_a_bond_and_disks_under_lvm_on_raid_decide(server):
    for name in ("ens1", "ens2"):
        add_interface(server, name, 0)
    add_interface(server, "bond0", over=["ens1", "ens2"])
    add_interface(server, "vlan9", over=["bond0"])
    for name in ("sdb", "sdc"):
        link(server, f"{VIRTUAL}/block/md0/slaves/{name}1", add_disk(server, name, 0))
    link(server, f"{VIRTUAL}/block/dm-0/slaves/md0", f"{VIRTUAL}/block/md0")
    mount_root(server, f"{VIRTUAL}/block/dm-0")
    assert device_nodes(server, "10.0.0.2", "/var/lib/new") == DeviceNodes([0, 0], [0, 0])

    add_grub(server)
    near = {"address": "10.0.0.2", "data_dir": "/var/lib/new"}
    assert provision(server, TUNING, **near)["irq_affinity"]["cpus"] == [1, 2, 3]
    assert provision(server, TUNING, reboot=True, **near)["isolcpus"]["cpus"] == [1, 2, 3]
    assert "isolcpus=managed_irq,domain,1-3" in server.kernel_arguments()
    assert provision(server, TUNING)["irq_affinity"]["cpus"] == [1, 2, 3]


def test_a_multipath_nvme_namespace_is_where_its_controller_is(server):
    subsystem, function = f"{VIRTUAL}/nvme-subsystem/nvme-subsys0", pci(server, "ssd", 0)
    link(server, f"{function}/nvme/nvme0/device", function)
    link(server, f"{subsystem}/nvme0", f"{function}/nvme/nvme0")
    link(server, f"{subsystem}/nvme0n1/device", subsystem)
    mount_root(server, f"{subsystem}/nvme0n1")
    assert device_nodes(server, "", "/").disks == [0]


def test_when_the_ones_in_use_are_unknown_all_that_are_up_and_have_a_node_count(server):
    add_interface(server, "unplugged", 0)
    add_interface(server, "nowhere", -1)
    server.put({"/sys/class/net/unplugged/operstate": "down"})
    assert device_nodes(server, "", "/") == DeviceNodes([1], [1])


def test_the_cards_node_keeps_a_core_for_its_interrupts(server):
    server.with_interrupts({40: "eno1-rx", 41: "eno1-tx", 42: "other"})
    server.put({"/proc/irq/40/node": 1, "/proc/irq/41/node": 1, "/proc/irq/42/node": -1})
    server.put({"/proc/irq/41/smp_affinity_list": "2"})
    files = [f"/proc/irq/{number}/smp_affinity_list" for number in (40, 41, 42)]
    assert task(server, "setting", name="irq_affinity")["cpus"] == [5, 6, 7]
    assert [server.read(name) for name in files] == ["4", "4", "0-4"]
    assert server.restore().failures == []
    assert [server.read(name) for name in files] == ["0-7", "2", "0-7"]
