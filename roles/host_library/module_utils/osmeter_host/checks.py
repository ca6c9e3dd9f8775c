"""Preflight on one host: every problem at once, each with its fix. Nothing is changed."""

from __future__ import annotations

import errno
import os
import re
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .access.firewall import Firewall, active_frontend
from .describe.disk import free_bytes, mount_under, nearest_existing
from .describe.link import CONTROL_INTERFACE_FILE, addresses, describe_link
from .host import Host, HostError
from .journal.entries import Journal
from .missing import OTHER_FOLDER
from .provisioning import plan
from .request import Request, single_address
from .tuning.kernel_arguments import parse_kernel_args

NOT_A_LOCAL_DISK = ("tmpfs", "ramfs", "nfs", "nfs4", "cifs", "smb3", "9p", "virtiofs")
LEAST_FREE_BYTES = 256 << 20
BUSY_SAMPLE_S = 0.2
BUSY_CPUS = 0.5
OTHER_ADDRESS = "Set osmeter_address to this host's own address on the test network."


@dataclass(frozen=True)
class Problem:
    problem: str
    fix: str
    fatal: bool = False


def check_data_dir(host: Host, request: Request) -> Iterator[Problem]:
    folder = request.data_dir
    if not folder:
        return
    existing = nearest_existing(host, folder)
    if not host.path(existing).is_dir():
        yield Problem(f"The data folder {folder}: {existing} is a file.", OTHER_FOLDER, True)
        return
    if not os.access(host.path(existing), os.W_OK | os.X_OK):
        yield Problem(f"The data folder {folder}: {existing} is not writable.", OTHER_FOLDER, True)
    if not {"data_dir", "nfs"} & set(request.needs):
        return
    mount, free = mount_under(host, folder), free_bytes(host, folder)
    if mount and mount.filesystem in NOT_A_LOCAL_DISK:
        problem = f"The data folder {folder} is on {mount.filesystem}, not on a local disk."
        yield Problem(problem, OTHER_FOLDER)
    if mount and mount.filesystem == "zfs":
        yield Problem(
            f"The data folder {folder} is on ZFS, whose own cache answers reads that should reach "
            "the disk. The disk rows will be suspect, and a server's cold rows skipped.",
            OTHER_FOLDER,
        )
    if free is not None and free < LEAST_FREE_BYTES:
        sizes = f"{free >> 20} MiB free, and the run needs {LEAST_FREE_BYTES >> 20} MiB or more"
        fix = f"Make room. Or: {OTHER_FOLDER}"
        yield Problem(f"The data folder {folder} has {sizes}.", fix, True)


def check_raid(host: Host, request: Request) -> Iterator[Problem]:
    """A freshly installed server spends its first hours copying one disk to the other."""
    jobs = []
    for array in re.split(r"^(?=md\S+ :)", host.read("/proc/mdstat") or "", flags=re.MULTILINE):
        # Arrays that share disks take turns, and the largest is often the one that waits.
        if job := re.search(r"(\w+) *= *(?:[\d.]+%.* finish=(\d+)|DELAYED|PENDING)", array):
            state = f"has about {job[2]} min to go" if job[2] else "has yet to start"
            jobs.append(f"{array.split()[0]}'s {job[1]} {state}")
    if jobs and {"data_dir", "nfs"} & set(request.needs):
        yield Problem(
            f"RAID work will slow the disk: {'; '.join(jobs)}.",
            "Wait for it (`cat /proc/mdstat`), unless the data folder is on other disks.",
        )


def check_remote_dir(host: Host, folder: str) -> Iterator[Problem]:
    if folder.startswith("/") and host.exists(folder) and not os.access(host.path(folder), os.W_OK):
        yield Problem(
            f"osmeter_remote_dir is {folder}, which is not writable.",
            "Mount it for writing. Where NFS squashes root, name a folder that all may write to.",
            True,
        )


def _probe(address: str) -> socket.socket:
    """A datagram socket: binding and connecting one sends nothing."""
    family = socket.AF_INET6 if single_address(address).version == 6 else socket.AF_INET
    return socket.socket(family, socket.SOCK_DGRAM)


def check_addresses(request: Request) -> Iterator[Problem]:
    if not (request.clients or request.server_address is not None):
        return
    try:
        with _probe(request.address) as probe:
            probe.bind((request.address, 0))
    except HostError as error:
        yield Problem(f"The test address: {error}.", OTHER_ADDRESS, True)
        return
    except OSError as error:
        reason = "no interface has it" if error.errno == errno.EADDRNOTAVAIL else error.strerror
        yield Problem(f"The test address {request.address}: {reason}.", OTHER_ADDRESS, True)
        return
    if request.server_address:
        yield from _check_route(request.address, request.server_address)


def _check_route(address: str, server: str) -> Iterator[Problem]:
    fix = "Give both hosts an osmeter_address on the same network."
    try:
        with _probe(server) as probe:
            probe.connect((server, 9))
            source = probe.getsockname()[0]
    except (HostError, OSError) as error:
        yield Problem(f"There is no route to the server at {server} ({error}).", fix, True)
        return
    if single_address(source) != single_address(address):
        # The server's firewall and export admit only the stated address.
        yield Problem(f"Traffic to {server} leaves from {source}, not from {address}.", fix)


def check_firewall(host: Host, request: Request) -> Iterator[Problem]:
    """Trying the link shows the rest, but not this while the server's firewall is yet to open."""
    connects = request.server_address and {"peer", "nfs"} & set(request.needs)
    if connects and active_frontend(host, request.address):
        policy = host.read_fields("/etc/default/ufw", "=").get("DEFAULT_OUTPUT_POLICY", "ACCEPT")
        if policy != "ACCEPT":
            fix = f"Run `ufw allow out to {request.server_address}`."
            yield Problem("ufw denies outgoing connections by default.", fix)


def survey_network(host: Host, request: Request) -> dict[str, Any]:
    """This host's end of the link. The controller, which sees both ends, judges it."""
    if not request.address:
        return {}
    found = {
        "link": describe_link(host, request.address),
        "addresses": addresses(host),
        "control_interface": host.read(CONTROL_INTERFACE_FILE),
    }
    firewall = Firewall(host, request, Journal(host, entries=[]))
    if request.why_hands_off(host) or not firewall.frontend:
        return found
    with suppress(HostError):  # planning has reported it
        ports = [port for opening in firewall.closed for port in opening.ports]
        return {**found, "firewall": firewall.frontend.name, "ports_to_open": ports}
    return found


def _busy_ticks(host: Host) -> int:
    fields = (host.read("/proc/stat") or "").split()[1:8]
    idle, waiting = 3, 4
    return sum(int(ticks) for index, ticks in enumerate(fields) if index not in (idle, waiting))


def check_load(host: Host) -> Iterator[Problem]:
    """Busy both now and over the last minute: either alone may be Ansible's own doing."""
    load = float((host.read("/proc/loadavg") or "0").split()[0])
    if load < 2 * BUSY_CPUS:
        return
    before, start = _busy_ticks(host), time.monotonic()
    time.sleep(BUSY_SAMPLE_S)
    busy_s = (_busy_ticks(host) - before) / os.sysconf("SC_CLK_TCK")
    if busy_s / (time.monotonic() - start) >= BUSY_CPUS:
        problem = f"The machine is busy (load {load:.1f}), which will disturb the measurements."
        yield Problem(problem, "Stop the other work, or wait for it; `top` shows what it is.")


def check_tuning(host: Host, request: Request) -> Iterator[Problem]:
    hands_off = request.why_hands_off(host)
    if request.tune and hands_off:
        fix = "Connect to a machine of its own as root or with sudo, or set osmeter_tune to false."
        yield Problem(f"The host will not be tuned: {hands_off}.", fix)
    try:
        arguments = parse_kernel_args(request.kernel_args)
    except HostError as error:
        yield Problem(f"{error}.", "Write it like `mitigations=off nosmt`.", True)
        return
    reason = request.why_no_reboot(host) if request.tune else "osmeter_tune is false"
    if reason and not set(arguments) <= set(host.kernel_arguments()):
        fix = "Allow tuning and the reboot, or boot the host with those arguments yourself."
        yield Problem(f"osmeter_kernel_args will have no effect: {reason}.", fix)


def check_mount_outlives_reboot(host: Host, folder: str) -> Iterator[Problem]:
    mount = mount_under(host, folder) if folder.startswith("/") else None
    if mount is None or mount.point == "/":
        return
    lines = (line.split() for line in (host.read("/etc/fstab") or "").splitlines())
    listed = {words[1] for words in lines if len(words) > 1 and not words[0].startswith("#")}
    if mount.point not in {point.replace("\\040", " ").rstrip("/") for point in listed}:
        yield Problem(
            f"{mount.point} is not in /etc/fstab, so the reboot may leave {folder} unmounted.",
            "Add it there, or set osmeter_reboot to false.",
        )


def preflight(host: Host, request: Request) -> tuple[list[Problem], list[str]]:
    """The problems, and the changes that provisioning would make."""
    problems = [
        *check_load(host),
        *check_data_dir(host, request),
        *check_raid(host, request),
        *check_remote_dir(host, request.remote_dir),
        *check_addresses(request),
        *check_firewall(host, request),
        *check_tuning(host, request),
    ]
    try:
        progress = plan(host, request)
    except HostError as error:
        if not any(problem.fatal for problem in problems):
            fix = "Put that right, then run `osmeter doctor` again."
            problems.append(Problem(f"Provisioning cannot be planned: {error}", fix, True))
        return problems, []
    if progress.boot_problem and not request.why_no_reboot(host):
        fix = "Add isolcpus to the kernel command line yourself; osmeter then uses those CPUs."
        problems.append(Problem(f"No CPUs will be isolated: {progress.boot_problem}.", fix))
    if progress.reboot_planned:
        problems += [Problem(*doubt) for doubt in progress.boot_doubts]
        for folder in (request.data_dir, request.remote_dir):
            problems += check_mount_outlives_reboot(host, folder)
    return problems, progress.planned
