"""How much memory there is, and how much of it this process's cgroup allows."""

from __future__ import annotations

import os
from typing import Any

from ..cgroups import cgroup_files
from ..host import Host
from .smbios import describe_modules


def describe_memory(host: Host) -> dict[str, Any]:
    fields = host.read_fields("/proc/meminfo", ":")
    total_bytes, available_bytes = (
        int(fields[name].split()[0]) * 1024 if name in fields else None
        for name in ("MemTotal", "MemAvailable")
    )
    files = cgroup_files(host, "memory", ["memory.max", "memory.high"], ["memory.limit_in_bytes"])
    limits = filter(None, map(host.read_int, files))
    return {
        "total_bytes": total_bytes,
        "available_bytes": available_bytes,
        "limit_bytes": min((n for n in limits if n < (total_bytes or 0)), default=None),
        "page_bytes": os.sysconf("SC_PAGE_SIZE"),
        "transparent_huge_pages": host.read_choice("/sys/kernel/mm/transparent_hugepage/enabled"),
        "nodes": len(host.glob("/sys/devices/system/node/node[0-9]*/cpulist")) or None,
        **describe_modules(host),
    }
