"""Where the limits of this process's cgroup are, in either version of cgroups."""

from __future__ import annotations

from pathlib import PurePosixPath

from .host import Host


def cgroup_files(host: Host, controller: str, v2: list[str], v1: list[str]) -> list[str]:
    """The files of these names in the process's own cgroup, then in each one above it."""
    mounts, files = host.mounts(), []
    for line in (host.read("/proc/self/cgroup") or "").splitlines():
        _, controllers, group = line.split(":", 2)
        for mount in mounts:
            if not controllers and mount.filesystem == "cgroup2":
                names = v2
            elif controller in controllers.split(",") and controller in mount.options:
                names = v1
            else:
                continue
            # In a container the mount starts part of the way down the tree.
            inside = PurePosixPath("/", group.removeprefix(mount.root))
            files += [
                f"{mount.point}{p}/{name}" for p in (inside, *inside.parents) for name in names
            ]
    return files
