"""What the controller needs to know before it touches a host. Changes nothing."""

from __future__ import annotations

import os
import socket
import sys
from pathlib import Path
from typing import Any

from osmeter_agent import Refusal, lock


def identify() -> dict[str, Any]:
    return {"uid": os.geteuid()}


def probe(lock_name: str, address: str, remote_dir: str | None, ssh_name: str) -> dict[str, Any]:
    system = os.uname()
    if system.sysname != "Linux":
        raise Refusal(f"It runs {system.sysname}, and measuring needs Linux. Name a Linux host.")
    home = os.path.expanduser("~")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path(home, ".cache"))
    nearest = next(folder for folder in (cache, *cache.parents) if os.path.exists(folder))
    # Behind NAT the name that SSH dialled is not the host's own, but the connection's end is.
    candidates = [address] if address else [ssh_name, *os.getenv("SSH_CONNECTION", "").split()[2:3]]
    return {
        **identify(),
        "python": sys.executable,
        "architecture": system.machine,
        "boot_id": boot_id(),
        "namespaces": [os.readlink(f"/proc/self/ns/{kind}") for kind in ("pid", "net")],
        "home": home,
        "cache_dir": str(cache) if os.access(nearest, os.W_OK) else None,
        "addresses": [found for name in candidates for found in _own_addresses(name)],
        "has_remote_dir": os.path.isdir(os.path.join(home, os.path.expanduser(remote_dir or ""))),
        "holder": lock.ask(lock_name, "who"),
    }


def boot_id() -> str:
    return Path("/proc/sys/kernel/random/boot_id").read_text().strip()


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


def route(destination: str) -> dict[str, Any]:
    """The address that the kernel would send from. Connecting a UDP socket sends nothing."""
    family = socket.AF_INET6 if ":" in destination else socket.AF_INET
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as trial:
            trial.connect((destination, 9))
            return {"address": trial.getsockname()[0]}
    except OSError as error:
        raise Refusal(
            f"It has no route to its server's address, {destination} ({error.strerror}). "
            "Set osmeter_address on both to their addresses on a network that they share."
        ) from error
