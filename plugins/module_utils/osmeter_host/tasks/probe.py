"""osmeter_probe: who we are on a host, and who has its lock. Changes nothing."""

from __future__ import annotations

import os
import socket
from pathlib import Path

from ..host import HostError
from ..lock.socket import ask
from . import Result, Task


def main(task: Task, address: str = "", ssh_name: str = "", remote_dir: str = "") -> Result:
    system = os.uname()
    if system.sysname != "Linux":
        raise HostError(
            f"It runs {system.sysname}, and a run needs Linux. Name a Linux host, or measure "
            "this one with `osmeter kit`."
        )
    home = os.path.expanduser("~")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path(home, ".cache"))
    nearest = next(folder for folder in (cache, *cache.parents) if os.path.exists(folder))
    # Behind NAT the name that SSH dialled is not the host's own, but the connection's end is.
    candidates = [address] if address else [ssh_name, *os.getenv("SSH_CONNECTION", "").split()[2:3]]
    return {
        "uid": os.geteuid(),
        "hostname": system.nodename,
        "architecture": system.machine,
        "boot_id": task.host.boot_id(),
        "namespaces": [os.readlink(f"/proc/self/ns/{kind}") for kind in ("pid", "net")],
        "home": home,
        "cache_dir": str(cache) if os.access(nearest, os.W_OK) else None,
        "addresses": [found for name in candidates for found in _own_addresses(name)],
        "has_remote_dir": os.path.isdir(os.path.join(home, os.path.expanduser(remote_dir or ""))),
        "holder": ask(task.session.lock_name, "who"),
    }


def _own_addresses(name: str) -> list[str]:
    try:
        resolved = socket.getaddrinfo(name, 0, type=socket.SOCK_DGRAM)
    except (OSError, UnicodeError):
        return []
    own = []
    for family, kind, _, _, address in resolved:
        try:
            with socket.socket(family, kind) as trial:
                trial.bind(address)
        except OSError:
            continue
        own.append(str(address[0]))
    return own
