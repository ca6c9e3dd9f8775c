"""The few kinds of action that undo a change. Each may be repeated, or follow no change at all."""

from __future__ import annotations

import errno
import hashlib
import re
import subprocess
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .. import processes
from ..host import Host, HostError

# How kernels of different ages refuse to move an interrupt that they manage themselves.
UNMOVABLE_ERRORS = (errno.EIO, errno.EPERM, errno.EACCES)
REMOVE_WAIT_S = 60


def read_value(host: Host, path: str, as_written: bool) -> str | None:
    """`as_written` takes the choice in brackets out of a list, and makes spaces of tabs."""
    text = host.read(path)
    if not (text and as_written):
        return text
    return re.sub(r"^.*\[(.+)].*$", r"\1", text).replace("\t", " ")


def put_value(
    host: Host, path: str, value: str, may_refuse: bool = False, as_written: bool = False
) -> None:
    if read_value(host, path, as_written) in (value, None):
        return
    try:
        host.write(path, value)
    except OSError as error:
        if may_refuse and error.errno in UNMOVABLE_ERRORS:
            return
        raise
    if read_value(host, path, as_written) != value:
        raise HostError(f"it reads {host.read(path)} after {value} was written")


def run(host: Host, command: list[str], harmless: str = "") -> None:
    """`harmless` is how the program says that there was nothing to undo."""
    host.run(*command, timeout_s=600, harmless=harmless)


def return_to_kernel(host: Host, release: str, choose: list[str], forget: list[str]) -> None:
    """Choose it for the reboot that is owed, or else leave no choice for a later one."""
    run(host, forget if host.release() == release else choose)


def unmount(host: Host, point: str) -> None:
    if host.mount_at(point):
        # Forced, lazy, and with no look at the path: anything else waits for a dead server.
        host.run("umount", "--force", "--lazy", "--no-canonicalize", "--internal-only", point)
    if host.mount_at(point):
        raise HostError(f"{point} is still mounted")
    remove_empty_folder(host, point)


def remove_empty_folder(host: Host, path: str) -> None:
    with suppress(OSError):
        host.path(path).rmdir()


def remove_run_folder(host: Host, path: str) -> None:
    """In a process that is not waited for, since a dead mount can block it for ever."""
    if not host.path(path).name.startswith("osmeter-"):
        raise HostError("it is no folder of osmeter's")
    quiet = subprocess.DEVNULL
    child = subprocess.Popen(["rm", "-rf", host.path(path)], stdout=quiet, stderr=quiet)
    with suppress(subprocess.TimeoutExpired):
        child.wait(REMOVE_WAIT_S)
    child.kill()
    if child.returncode != 0:
        raise HostError("it could not be removed; a mount there may be dead")


def stop_processes(_: Host, mark: str) -> None:
    if left := processes.stop_marked(mark):
        raise HostError(f"process {left[0]} is stuck in the kernel")


def remove_text(host: Host, path: str, text: str) -> None:
    """Take back what was appended to a file, and the file too if that was all of it."""
    content = host.read_bytes(path) or b""
    rest = content.replace(text.encode(), b"")
    if not rest:
        host.path(path).unlink(missing_ok=True)
    elif rest != content:
        host.replace(path, rest)


def snapshot(host: Host, patterns: list[str]) -> dict[str, str]:
    """The matching files' bytes, as Latin-1 so that any of them fits in JSON."""
    names = (name for pattern in patterns for name in host.glob(pattern))
    return {name: (host.read_bytes(name) or b"").decode("latin-1") for name in names}


def fingerprint(files: dict[str, str]) -> str:
    return hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()


def put_files(
    host: Host, patterns: list[str], saved: dict[str, str], left: str, otherwise: list[list[str]]
) -> None:
    """Put back the very bytes, unless the files changed since, as they do for a new kernel."""
    now = snapshot(host, patterns)
    if now == saved:
        return
    if left and fingerprint(now) != left:
        for command in otherwise:
            run(host, command)
        return
    for name in now.keys() - saved.keys():
        host.path(name).unlink()
    for name, content in saved.items():
        if now.get(name) != content:
            host.replace(name, content.encode("latin-1"))


ACTIONS: dict[str, Callable[..., None]] = {
    action.__name__: action
    for action in (
        *(put_value, put_files, run, return_to_kernel, unmount, stop_processes),
        *(remove_empty_folder, remove_run_folder, remove_text),
    )
}


def perform(host: Host, do: str, **arguments: Any) -> None:
    ACTIONS[do](host, **arguments)
