"""One guest's emulator: its hardware, its process and its monitor."""

import fcntl
import json
import os
import socket
import subprocess
import time

from lab.programs import call, locate
from lab.vm import base_image
from lab.vm.layout import FOLDER, GUESTS, SLOW_READS_PER_SECOND, Guest
from osmeter.errors import BrokenRun

# An Intel model brings SMT siblings and the TSC. An old one lacks the features (AVX, SMAP,
# byte-wise string copies) that are slowest to emulate.
CPU_MODEL = "Nehalem,+rdtscp"
MEMORY_MIB = 1024
MONITOR_TIMEOUT_S = 300


def hardware(guest: Guest, ssh_port: int) -> list[str]:
    """Paths are relative to the bed's folder, since a socket's may not pass 107 bytes."""
    own = guest.group
    (other,) = (each.group for each in GUESTS if each != guest)
    options = [
        ("-accel", "tcg,thread=multi"),
        ("-machine", "q35,smm=off,sata=off,smbus=off,i8042=off"),
        ("-cpu", CPU_MODEL),
        ("-smp", f"sockets=1,cores=2,threads={guest.threads_per_core}"),
        ("-m", str(MEMORY_MIB)),
        ("-smbios", f"type=1,serial={guest.name} {guest.address}"),
        ("-display", "none"),
        ("-serial", f"file:{own}.console"),
        ("-qmp", f"unix:{own}.monitor,server=on,wait=off"),
        ("-drive", f"if=virtio,file={own}.system.qcow2,cache=unsafe"),
        (
            "-drive",
            f"if=virtio,file={own}.slow.qcow2,cache=unsafe,"
            f"throttling.iops-read={SLOW_READS_PER_SECOND}",
        ),
        ("-netdev", f"user,id=ssh,restrict=on,ipv6=off,hostfwd=tcp:127.0.0.1:{ssh_port}-:22"),
        ("-device", "virtio-net-pci,netdev=ssh,romfile="),
        (
            "-netdev",
            f"dgram,id=link,local.type=unix,local.path={own}.link,"
            f"remote.type=unix,remote.path={other}.link",
        ),
        ("-device", f"virtio-net-pci,netdev=link,romfile=,mac=52:54:00:00:02:0{guest.number}"),
        ("-device", "virtio-rng-pci"),
    ]
    return ["-nodefaults", *(word for option in options for word in option)]


def make_disks(guest: Guest) -> None:
    for name, base in (("system", base_image.SYSTEM_DISK), ("slow", base_image.SLOW_DISK)):
        backing = ("-F", "raw", "-b", base.relative_to(FOLDER))
        call("qemu-img", "create", "-q", "-f", "qcow2", *backing, guest.file(f"{name}.qcow2"))


def snapshots(guest: Guest) -> set[str]:
    disk = guest.file("system.qcow2")
    if not disk.exists():
        return set()
    details = json.loads(call("qemu-img", "info", "--force-share", "--output=json", disk))
    return {snapshot["name"] for snapshot in details.get("snapshots", [])}


def is_running(guest: Guest) -> bool:
    """The emulator inherits a lock on its log, which no crash can leave behind."""
    try:
        with guest.file("log").open() as log:
            fcntl.flock(log, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False


def start(guest: Guest, ssh_port: int, snapshot: str | None) -> None:
    command = [locate("qemu-system-x86_64"), *hardware(guest, ssh_port)]
    if snapshot is not None:
        command += ["-loadvm", snapshot]
    for stale in ("monitor", "link"):
        guest.file(stale).unlink(missing_ok=True)
    with guest.file("log").open("w") as log:
        fcntl.flock(log, fcntl.LOCK_EX)
        subprocess.Popen(
            command,
            cwd=FOLDER,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )


def require_running(guest: Guest) -> None:
    if not is_running(guest):
        log = guest.file("log")
        said = log.read_text().strip() if log.exists() else ""
        raise BrokenRun(f"{guest.name} is not running; `make lab-up` starts it.\n{said}".strip())


def monitor(guest: Guest, command_line: str) -> None:
    """Runs one of the monitor's commands that print nothing unless they fail."""
    require_running(guest)
    requests = [
        {"execute": "qmp_capabilities"},
        {"execute": "human-monitor-command", "arguments": {"command-line": command_line}},
    ]
    folder = os.open(FOLDER, os.O_PATH)
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(MONITOR_TIMEOUT_S)
            connection.connect(f"/proc/self/fd/{folder}/{guest.group}.monitor")
            connection.sendall("".join(map(json.dumps, requests)).encode())
            messages = map(json.loads, connection.makefile())
            replies = (each for each in messages if "return" in each or "error" in each)
            for _, reply in zip(requests, replies, strict=False):
                if complaint := reply.get("error") or reply["return"]:
                    raise BrokenRun(f"{guest.name} refused `{command_line}`: {complaint}")
    except ConnectionResetError:
        if command_line != "quit":
            raise
    finally:
        os.close(folder)


def stop(guest: Guest) -> None:
    if is_running(guest):
        monitor(guest, "quit")
    while is_running(guest):
        time.sleep(0.1)
