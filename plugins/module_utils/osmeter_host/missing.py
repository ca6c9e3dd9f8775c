"""What a host will still lack once it is provisioned, each with the way to get it.

The keys are tools, and the features that the experiments' specs name under `skipped_without`.
A wrong entry could refuse a sound run, so nothing is listed on suspicion.
"""

from __future__ import annotations

import errno
import os
import re
import socket
from contextlib import suppress
from pathlib import PurePosixPath

from .describe.disk import mount_under, nearest_existing
from .host import Host
from .request import Request
from .settings.nfs import kernel_offers
from .settings.packages import package_manager, package_of
from .topology import place

IN_MEMORY = ("tmpfs", "ramfs", "devtmpfs")
OTHER_FOLDER = "Set osmeter_data_dir (or --data-dir) to a folder on the disk to be measured."
NAME_A_MOUNT = "name a mount with osmeter_remote_dir"


def find_missing(host: Host, request: Request) -> dict[str, str]:
    reasons = {
        **_tools(host, request),
        **_file_system(host, request.data_dir),
        "direct_reads": _direct_reads(host, request.data_dir),
        "icmp": _icmp(),
        "memory_limit": _memory_limit(host),
        "nfs": _nfs(host, request),
        "two_cpus": _two_cpus(host, request),
    }
    return {feature: reason for feature, reason in reasons.items() if reason}


def _tools(host: Host, request: Request) -> dict[str, str]:
    manager, ubuntu = package_manager(host), host.exists("/etc/dpkg/origins/ubuntu")
    installs = manager and "packages" in request.settings and not request.why_read_only(host)
    install = f"Run `sudo {manager} install {{}}`." if manager else "Install {}."
    return {
        tool["program"]: f"{tool['program']} is not installed. "
        + install.format((ubuntu and tool.get("ubuntu")) or package_of(tool, manager))
        for tool in request.tools
        if not host.which(tool["program"]) and not (installs and tool.get("installed_by_run"))
    }


def _file_system(host: Host, folder: str) -> dict[str, str]:
    mount = mount_under(host, folder) if folder else None
    if mount and mount.filesystem in IN_MEMORY:
        reason = f"the data folder is on {mount.filesystem}, which is memory."
        return {"disk": f"{reason} {OTHER_FOLDER}"}
    if mount and mount.filesystem == "zfs":
        reason = "the data folder is on ZFS, whose own cache cannot be emptied."
        return {"cold_cache": f"{reason} {OTHER_FOLDER}"}
    return {}


def _direct_reads(host: Host, folder: str) -> str:
    """Tried on a file that never has a name."""
    try:
        flags = os.O_TMPFILE | os.O_RDWR | os.O_DIRECT
        os.close(os.open(host.path(nearest_existing(host, folder or "/")), flags, 0o600))
    except OSError as error:
        if error.errno == errno.EINVAL:
            return f"the data folder's file system does not allow direct reads. {OTHER_FOLDER}"
    return ""


def icmp_socket(family: int) -> socket.socket | None:
    """None if this user may have neither kind."""
    protocol = socket.IPPROTO_ICMPV6 if family == socket.AF_INET6 else socket.IPPROTO_ICMP
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        with suppress(OSError):
            return socket.socket(family, kind, protocol)
    return None


def _icmp() -> str:
    if pinger := icmp_socket(socket.AF_INET):
        pinger.close()
        return ""
    groups = f"{os.getegid()} {os.getegid()}"
    return f"this user may not send ICMP. Run `sudo sysctl net.ipv4.ping_group_range='{groups}'`."


def _memory_limit(host: Host) -> str:
    """It takes a cgroup below one that may be written to, or a scope from the user's systemd."""
    table = host.read("/proc/self/cgroup") or ""
    v1, v2 = (re.search(rf"^\d+:{name}:(.*)", table, re.MULTILINE) for name in ("memory", ""))
    root = "/sys/fs/cgroup/memory" if v1 else "/sys/fs/cgroup"
    own = PurePosixPath(v1[1] if v1 else v2[1] if v2 else "/")
    if any(os.access(host.path(f"{root}{group}"), os.W_OK) for group in (own, *own.parents)):
        return ""
    if host.which("busctl") and host.exists(f"/run/user/{os.geteuid()}/bus"):
        return ""
    fix = "Run as root or with sudo" if os.geteuid() else "Mount /sys/fs/cgroup writable"
    return f"no memory limit can be set. {fix}, or use the full profile, which needs none."


def _nfs(host: Host, request: Request) -> str:
    if read_only := request.why_read_only(host):
        return (
            f"NFS cannot be set up: {read_only}. "
            f"Use a machine of its own, as root or with sudo, or {NAME_A_MOUNT}."
        )
    if not kernel_offers(host, "nfsd" if request.export_to else "nfs4"):
        part = "NFS server" if request.export_to else "NFS 4"
        return f"the kernel has no {part}. Install its extra modules, or {NAME_A_MOUNT}."
    if request.export_to and not host.which("exportfs") and not package_manager(host):
        return f"exportfs is not installed. Install the NFS server, or {NAME_A_MOUNT}."
    return ""


def _two_cpus(host: Host, request: Request) -> str:
    placed = {"kernel_args", "irq_affinity"} & set(request.settings)
    tuned = placed and not request.why_read_only(host)
    cpus = place(host, request.smt_off).measuring if tuned else os.sched_getaffinity(0)
    if len(cpus) != 1:
        return ""
    fix = ", or set osmeter_tune to false" if tuned else ""
    return f"there is one CPU to measure on. Use a machine with more{fix}."
