"""A whole machine, in the shape of a bundle's machines/HOST.json."""

from __future__ import annotations

import os
import pwd
from dataclasses import asdict, replace
from typing import Any

from ..host import Host
from ..provisioning import observe_tuning
from ..request import Request
from ..step import Setting
from .cpu import describe_cpu
from .disk import describe_disk
from .link import describe_link
from .memory import describe_memory
from .software import describe_software, describe_tools


def _user() -> str | None:
    """Who logged in, rather than the root that sudo made of them."""
    try:
        return os.environ.get("SUDO_USER") or pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        return None


def current_tuning(host: Host, provisioned: list[Setting]) -> list[Setting]:
    """Every knob as it is now, with what provisioning asked of it."""
    settings = {setting.name: setting for setting in provisioned}
    for now in observe_tuning(host, Request()):
        then = settings.setdefault(now.name, now)
        if then.found != now.found:
            note = f"it changed from {then.found} after provisioning"
            settings[now.name] = replace(then, found=now.found, controlled=False, note=note)
    return list(settings.values())


def describe_machine(
    host: Host, name: str, data_dir: str, address: str, cpus: list[int], tuning: list[Setting]
) -> dict[str, Any]:
    measuring_cpus = cpus or sorted(os.sched_getaffinity(0))
    cpu = describe_cpu(host, measuring_cpus[0])
    return {
        "host": name,
        "user": _user(),
        "privileged": os.geteuid() == 0,
        **describe_software(host, cpu["flags"]),
        "measuring_cpus": measuring_cpus,
        "cpu": cpu,
        "memory": describe_memory(host),
        "disk": describe_disk(host, data_dir),
        "link": describe_link(host, address),
        "tuning": [asdict(setting) for setting in current_tuning(host, tuning)],
        "tools": describe_tools(host),
    }
