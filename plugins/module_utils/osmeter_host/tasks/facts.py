"""osmeter_facts: a whole machine, in the shape of a bundle's machines/HOST.json."""

from __future__ import annotations

import os
import pwd
from dataclasses import asdict
from typing import Any

from ..describe.cpu import describe_cpu
from ..describe.disk import describe_disk
from ..describe.link import describe_link
from ..describe.memory import describe_memory
from ..describe.software import describe_software, describe_tools
from ..describe.sysctls import describe_sysctls
from ..journal.entries import Journal
from ..locality import device_nodes
from ..settings.isolcpus import KernelArguments
from ..settings.nfs import MOUNT_DIR
from ..settings.steps import KNOBS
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
    online, journal = online_cpus(host), Journal(host, entries=[])
    measuring_cpus = [cpu for cpu in cpus if cpu in online] or sorted(os.sched_getaffinity(0))
    cpu = describe_cpu(host, measuring_cpus[0])
    tuning = KernelArguments(host, request, journal).read_back()
    tuning += [knob(host, request, journal).read_back() for knob in KNOBS]
    link = describe_link(host, request.address)
    machine = {
        "user": _user(),
        "privileged": os.geteuid() == 0,
        **describe_software(host, cpu["flags"]),
        "measuring_cpus": measuring_cpus,
        "cpu": cpu,
        "memory": describe_memory(host),
        "disk": describe_disk(host, request.data_dir),
        "link": link,
        "sysctls": describe_sysctls(host, request.data_dir, link.get("interface"), MOUNT_DIR),
        "tuning": [asdict(setting) for setting in tuning],
        "tools": describe_tools(host, request.tools),
    }
    return {"machine": machine, "cpus_are_chosen": bool(cpus)}
