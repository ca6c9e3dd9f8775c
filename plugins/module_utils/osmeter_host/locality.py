"""The memory nodes to which the network card and the disk are wired."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from .describe.disk import disks_under, mount_under, nearest_existing
from .describe.link import cards_under, describe_link
from .host import Host


@dataclass(frozen=True)
class DeviceNodes:
    """A node for each device: a bond has several cards, and a RAID several disks."""

    cards: list[int] = field(default_factory=list)
    disks: list[int] = field(default_factory=list)


def _nodes(host: Host, devices: list[str]) -> list[int]:
    nodes = []
    for device in devices:
        # The PCI function has the node. It is above the device, or for a multipath NVMe
        # namespace, above the controllers of its subsystem.
        path = PurePosixPath(nearest_existing(host, device))
        files = host.glob(f"{device}/nvme*/device/numa_node")
        files += [f"{folder}/numa_node" for folder in (path / "device", path, *path.parents)]
        known = (node for node in map(host.read_int, files) if node is not None and node >= 0)
        nodes += list(known)[:1]
    return nodes


def device_nodes(host: Host, address: str, data_dir: str) -> DeviceNodes:
    """Of the card with this address and the disk under this folder.

    Where the one in use cannot be told, as under ZFS, all of its kind count.
    """
    if len(host.glob("/sys/devices/system/node/node[0-9]*")) < 2:
        return DeviceNodes()
    interface = describe_link(host, address).get("interface")
    folders = host.glob("/sys/class/net/*")
    up = (os.path.basename(each) for each in folders if host.read(f"{each}/operstate") != "down")
    names = [interface] if interface else up
    cards = dict.fromkeys(card for name in names for card in cards_under(host, name))
    mount = mount_under(host, data_dir or "/")
    disks = (mount and disks_under(host, mount)) or host.glob("/sys/block/*")
    return DeviceNodes(_nodes(host, list(cards)), _nodes(host, [f"{d}/device" for d in disks]))
