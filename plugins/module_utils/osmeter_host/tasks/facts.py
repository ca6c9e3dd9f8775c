"""osmeter_facts: a whole machine, in the shape of a bundle's machines/HOST.json."""

from __future__ import annotations

import os
import pwd
from typing import Any

from ..describe.link import describe_link
from ..describe.machine import describe_machine
from ..describe.software import describe_tools
from ..locality import device_nodes
from ..topology import isolated_cpus, online_cpus, place
from . import Result, Task


def _user() -> str | None:
    """Who logged in, rather than the root that sudo made of them."""
    try:
        return os.environ.get("SUDO_USER") or pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        return None


def main(task: Task, cpus: list[int], tuned: bool = False, **arguments: Any) -> Result:
    """Without `cpus`, a `tuned` host is measured on isolated CPUs if an earlier run left any."""
    host, request = task.host, task.request(**arguments)
    if tuned and not cpus and isolated_cpus(host):
        cpus = place(host, near=device_nodes(host, request.address, request.data_dir)).measuring
    online = online_cpus(host)
    measuring_cpus = [cpu for cpu in cpus if cpu in online] or sorted(os.sched_getaffinity(0))
    machine = {
        "user": _user(),
        "privileged": os.geteuid() == 0,
        **describe_machine(host, request, measuring_cpus, describe_link(host, request.address)),
        "tools": describe_tools(host, request.tools),
    }
    return {"machine": machine, "cpus_are_chosen": bool(cpus)}
