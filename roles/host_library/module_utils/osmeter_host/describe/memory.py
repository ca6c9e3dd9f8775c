"""How much memory there is, and how much of it this process's cgroup allows."""

from __future__ import annotations

import os
import re
from pathlib import PurePosixPath
from typing import Any

from ..host import Host
from .smbios import describe_modules


def _limit_files(host: Host) -> list[str]:
    """The limit of the process's own cgroup and of each above it, in either version."""
    mounts, files = host.mounts(), []
    for line in (host.read("/proc/self/cgroup") or "").splitlines():
        _, controllers, group = line.split(":", 2)
        for mount in mounts:
            if not controllers and mount.filesystem == "cgroup2":
                names = ["memory.max", "memory.high"]
            elif "memory" in controllers.split(",") and "memory" in mount.options:
                names = ["memory.limit_in_bytes"]
            else:
                continue
            # In a container the mount starts part of the way down the tree.
            inside = PurePosixPath("/", group.removeprefix(mount.root))
            files += [
                f"{mount.point}{p}/{name}" for p in (inside, *inside.parents) for name in names
            ]
    return files


def describe_memory(host: Host) -> dict[str, Any]:
    fields = host.read_fields("/proc/meminfo", ":")
    total_bytes, available_bytes = (
        int(fields[name].split()[0]) * 1024 if name in fields else None
        for name in ("MemTotal", "MemAvailable")
    )
    limits = filter(None, (host.read_int(name) for name in _limit_files(host)))
    huge_pages = re.search(
        r"\[(\w+)]", host.read("/sys/kernel/mm/transparent_hugepage/enabled") or ""
    )
    return {
        "total_bytes": total_bytes,
        "available_bytes": available_bytes,
        "limit_bytes": min((n for n in limits if n < (total_bytes or 0)), default=None),
        "page_bytes": os.sysconf("SC_PAGE_SIZE"),
        "transparent_huge_pages": huge_pages[1] if huge_pages else None,
        **describe_modules(host),
    }
