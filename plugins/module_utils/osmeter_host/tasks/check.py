"""osmeter_check: a host's problems with their fixes, and what provisioning would change."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from ..describe.disk import describe_disk, free_bytes, mount_under, nearest_existing
from ..describe.link import CONTROL_INTERFACE_FILE, addresses, describe_link
from ..describe.memory import describe_memory
from ..host import Host, HostError
from ..journal.entries import Journal
from ..missing import OTHER_FOLDER, find_missing
from ..request import Request
from ..settings.boot_loaders import find_boot_loader
from ..settings.firewall import Firewall, active_frontend
from ..settings.isolcpus import KernelArguments, parse_kernel_args
from ..settings.steps import KNOBS, STEPS
from . import Result, Task

NOT_A_LOCAL_DISK = ("tmpfs", "ramfs", "nfs", "nfs4", "cifs", "smb3", "9p", "virtiofs")
LEAST_FREE_BYTES = 256 << 20
BUSY_SAMPLE_S = 0.2
BUSY_CPUS = 0.5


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


def check_firewall(host: Host, request: Request) -> Iterator[Problem]:
    """Trying the link shows the rest, but not this while the server's firewall is yet to open."""
    connects = request.peer_address and {"peer", "nfs"} & set(request.needs)
    if connects and active_frontend(host, request.address):
        policy = host.read_fields("/etc/default/ufw", "=").get("DEFAULT_OUTPUT_POLICY", "ACCEPT")
        if policy != "ACCEPT":
            fix = f"Run `ufw allow out to {request.peer_address}`."
            yield Problem("ufw denies outgoing connections by default.", fix)


def survey_network(host: Host, request: Request) -> dict[str, Any]:
    """This host's end of the link. The controller, which sees both ends, judges it."""
    if not request.address:
        return {}
    found: dict[str, Any] = {
        "link": describe_link(host, request.address),
        "addresses": addresses(host),
        "control_interface": host.read(CONTROL_INTERFACE_FILE),
    }
    firewall = Firewall(host, request, Journal(host, entries=[]))
    if request.why_read_only(host) or not firewall.frontend:
        return found
    with suppress(HostError):  # planning has reported it
        for proto, key in (("tcp", "ports_to_open"), ("udp", "udp_ports_to_open")):
            found[key] = [port for o in firewall.closed if o.proto == proto for port in o.ports]
        found["firewall"] = firewall.frontend.name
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
    read_only, tuned = request.why_read_only(host), "kernel_args" in request.settings
    if read_only and (tuned or any(knob.name in request.settings for knob in KNOBS)):
        fix = "Connect to a machine of its own as root or with sudo, or set osmeter_tune to false."
        yield Problem(f"The host will not be tuned: {read_only}.", fix)
    try:
        arguments = parse_kernel_args(request.kernel_args)
    except HostError as error:
        yield Problem(f"{error}.", "Write it like `mitigations=off nosmt`.", True)
        return
    reason = (
        request.why_no_reboot(host) if tuned else "osmeter_tune is false, or its tag is skipped"
    )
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


def plan(host: Host, request: Request) -> tuple[list[Problem], list[str]]:
    """The changes that provisioning would make, and the problems of its reboot."""
    if request.why_read_only(host):
        return [], []
    journal = Journal(host)
    steps = (
        step(host, request, journal) for name, step in STEPS.items() if name in request.settings
    )
    changes = [
        step.describe()
        for step in steps
        if step.asked() and step.found() not in (None, step.asked())
    ]
    kernel = KernelArguments(host, request, journal)
    if "kernel_args" not in request.settings or not kernel.differs() or request.why_no_reboot(host):
        return [], changes
    if reason := kernel.why_not_possible():
        fix = "Add isolcpus to the kernel command line yourself; osmeter then uses those CPUs."
        return [Problem(f"No CPUs will be isolated: {reason}.", fix)], changes
    loader = find_boot_loader(host, journal)
    problems = [Problem(*warning) for warning in (loader.warnings() if loader else [])]
    for folder in (request.data_dir, request.remote_dir):
        problems += check_mount_outlives_reboot(host, folder)
    return problems, [kernel.describe(), *changes]


def main(task: Task, request: dict[str, Any]) -> Result:
    host, asked = task.host, task.request(**request)
    problems = [
        *check_load(host),
        *check_data_dir(host, asked),
        *check_raid(host, asked),
        *check_remote_dir(host, asked.remote_dir),
        *check_firewall(host, asked),
        *check_tuning(host, asked),
    ]
    try:
        more, changes = plan(host, asked)
    except HostError as error:
        fix = "Put that right, then run `osmeter doctor` again."
        unplanned = Problem(f"Provisioning cannot be planned: {error}", fix, True)
        more, changes = [] if any(problem.fatal for problem in problems) else [unplanned], []
    return {
        "problems": [asdict(problem) for problem in problems + more],
        "planned_changes": changes,
        "missing": find_missing(host, asked),
        "memory": describe_memory(host),
        "disk": describe_disk(host, asked.data_dir),
        "network": survey_network(host, asked),
    }
