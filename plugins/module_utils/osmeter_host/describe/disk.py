"""The file system and the disk under the data folder."""

from __future__ import annotations

import os
from pathlib import Path, PurePosixPath
from typing import Any

from ..host import Host, Mount

SECTOR_BYTES = 512
# A mark in a device's sysfs path, and the bus that it shows.
BUSES = (
    ("/nvme", "NVMe"),
    ("/usb", "USB"),
    ("/ata", "SATA"),
    ("/virtio", "virtio"),
    ("/end_device", "SAS"),
    ("/mmc", "MMC"),
    ("/target", "SCSI"),
)


def nearest_existing(host: Host, folder: str) -> str:
    """The folder with links resolved or, before it is made, the one that will hold it."""
    path = Path(os.path.realpath(host.path(folder)))
    existing = next(p for p in (path, *path.parents) if os.path.exists(p))
    return str("/" / existing.relative_to(os.path.realpath(host.root)))


def mount_under(host: Host, folder: str) -> Mount | None:
    path = PurePosixPath(nearest_existing(host, folder))
    holding = (mount for mount in reversed(host.mounts()) if path.is_relative_to(mount.point))
    return max(holding, key=lambda mount: len(mount.point), default=None)


def free_bytes(host: Host, folder: str) -> int | None:
    try:
        space = os.statvfs(host.path(nearest_existing(host, folder)))
    except OSError:
        return None
    return space.f_bavail * space.f_frsize


def _whole_disks(host: Host, device: str) -> list[str]:
    device = nearest_existing(host, device)
    if host.exists(f"{device}/partition"):
        device = os.path.dirname(device)
    # Disks swap names from boot to boot, but keep their places in a RAID.
    below = host.glob(f"{device}/md/rd[0-9]*/block") or host.glob(f"{device}/slaves/*")
    return [disk for lower in below for disk in _whole_disks(host, lower)] or [device]


def disks_under(host: Host, mount: Mount) -> list[str]:
    """Down through partitions, LVM and RAID to the real disks."""
    # btrfs has a device number of its own, so its source must name the disk.
    source = os.path.basename(os.path.realpath(host.path(mount.source)))
    device = f"/sys/dev/block/{mount.device_number}"
    if not host.exists(device):
        device = f"/sys/class/block/{source}"
        if not mount.source.startswith("/dev/") or not host.exists(device):
            return []
    return _whole_disks(host, device)


def _bus(host: Host, disk: str) -> str | None:
    bus = next((name for mark, name in BUSES if mark in disk), None)
    speed = host.read(f"{disk}/device/device/current_link_speed")
    lanes = host.read(f"{disk}/device/device/current_link_width")
    return f"{bus}, {speed} x{lanes}" if bus and speed and lanes else bus


def _rpm(host: Host, disk: str) -> int | None:
    """From SCSI's page of block device characteristics. 0 there is unknown, and 1 solid state."""
    rate = int.from_bytes((host.read_bytes(f"{disk}/device/vpd_pgb1") or b"")[4:6], "big")
    return rate if 0x400 < rate < 0xFFFF else None


def describe_disk(host: Host, data_dir: str) -> dict[str, Any]:
    mount = mount_under(host, data_dir) if data_dir else None
    if mount is None:
        return {"data_dir": data_dir or None}
    described: dict[str, Any] = {
        "data_dir": data_dir,
        "filesystem": mount.filesystem,
        "free_bytes": free_bytes(host, data_dir),
    }
    disk = next(iter(disks_under(host, mount)), None)
    if disk is None:
        return described
    sectors, rotational = host.read_int(f"{disk}/size"), host.read_int(f"{disk}/queue/rotational")
    bus = _bus(host, disk)
    return {
        **described,
        "device": os.path.basename(disk),
        "model": host.read(f"{disk}/device/model") or None,
        "serial": host.read(f"{disk}/device/serial") or host.read(f"{disk}/serial") or None,
        "bus": bus,
        # A virtio disk claims to spin whatever is behind it.
        "rotational": None if rotational is None or bus == "virtio" else bool(rotational),
        "rpm": _rpm(host, disk),
        "scheduler": host.read_choice(f"{disk}/queue/scheduler"),
        "size_bytes": sectors * SECTOR_BYTES if sectors else None,
        "logical_block_bytes": host.read_int(f"{disk}/queue/logical_block_size"),
    }
