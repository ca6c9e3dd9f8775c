"""What a run would find and choose on the machine that a copy of /sys and /proc describes."""

import posixpath
import sys
from pathlib import Path
from typing import Any

from msgspec import Struct

from osmeter.errors import BadInput
from osmeter.locations import project_root

# The hosts' own code, which is not installed as a package because Ansible ships it to them.
sys.path.append(str(project_root() / "plugins/module_utils"))

from osmeter_host.cpu_list import CPU_ROOT, format_list
from osmeter_host.describe.cpu import describe_cpu
from osmeter_host.describe.link import describe_interface, describe_link
from osmeter_host.describe.machine import COPIED_PATHS as COPIED_PATHS
from osmeter_host.describe.machine import NOTED_PATHS as NOTED_PATHS
from osmeter_host.describe.machine import describe_machine
from osmeter_host.host import Host
from osmeter_host.journal.entries import Journal
from osmeter_host.request import Request
from osmeter_host.settings.isolcpus import KernelArguments
from osmeter_host.topology import allowed_cpus, isolated_cpus, online_cpus, place, read_cores

_HOW = 'To make a copy, see "A machine that you cannot reach" in docs/tuning.md.'


class Choice(Struct, kw_only=True):
    model: str | None
    sockets: int
    cores: int
    threads: int
    core_types: int
    measuring_cpus: list[int]
    irq_cpus: list[int]
    measuring_nodes: list[int]
    card_nodes: list[int]
    disk_nodes: list[int]
    kernel_args: list[str]  # those that a run would add


def inside(root: Path, name: str) -> Path:
    """Where the name leads if that folder is the root."""
    return root / posixpath.normpath(f"/{name}").lstrip("/")


class _Copy(Host):
    """The folder may be anyone's, so no name in it leads out of it, and nothing in it is run."""

    def path(self, name: str) -> Path:
        return inside(self.root, name)

    def glob(self, pattern: str) -> list[str]:
        return super().glob(posixpath.normpath(f"/{pattern}"))

    def which(self, program: str) -> None:
        return None


def describe_copy(
    root: Path, cpus: list[int], data_dir: str, address: str, interface: str
) -> dict[str, Any]:
    """As a run describes a host. The `address`, if there is one, is that of the `interface`."""
    host = _Copy(root)
    link = {} if address else describe_link(host, "")
    if interface:
        link = describe_interface(host, interface, address)
    machine = describe_machine(host, Request(data_dir=data_dir), cpus, link)
    return machine if online_cpus(host) else machine | {"tuning": []}


def _open(folder: Path) -> Host:
    if not folder.is_dir():
        fix = "Unpack it, and name the folder." if folder.exists() else "Check the path."
        raise BadInput(f"{folder} is not a folder. {fix} {_HOW}")
    host, online = _Copy(folder.resolve()), f"{CPU_ROOT}/online"
    cpus = online_cpus(host)
    if not cpus:
        nearby = [folder.resolve().parent, *sorted(folder.iterdir())]
        found = [other for other in nearby if other != Path("/") and _Copy(other).exists(online)]
        fix = f"Did you mean {found[0]}?" if found else _HOW
        raise BadInput(f"{folder} is no copy of /sys and /proc: {online[1:]} lists no CPU. {fix}")
    for cpu in cpus:
        for name in ("thread_siblings_list", "physical_package_id"):
            path = f"{CPU_ROOT}/cpu{cpu}/topology/{name}"
            if not host.read(path):
                raise BadInput(f"{folder} is incomplete: {path[1:]} is missing or empty. {_HOW}")
    return host


def _choose(host: Host) -> Choice:
    arguments = KernelArguments(host, Request(["isolcpus", "turbo"]), Journal(host, entries=[]))
    near, cores, isolated = arguments.near, read_cores(host), isolated_cpus(host)
    placement = place(host, near=near, isolated=isolated or arguments.cpus_to_isolate())
    measuring = placement.measuring or sorted(allowed_cpus(host, set()))
    cpu = describe_cpu(host, measuring[0])
    return Choice(
        model=cpu["model"],
        sockets=cpu["sockets"],
        cores=cpu["cores"],
        threads=cpu["logical_cpus"],
        core_types=len({core.speed for core in cores}),
        measuring_cpus=measuring,
        irq_cpus=placement.housekeeping,
        measuring_nodes=sorted({core.node for core in placement.cores if core.node >= 0}),
        card_nodes=sorted(set(near.cards)),
        disk_nodes=sorted(set(near.disks)),
        kernel_args=[a for a in arguments.wanted if not (isolated and a in arguments.isolation)],
    )


def choose(folder: Path) -> Choice:
    try:
        return _choose(_open(folder))
    except OSError as error:
        raise BadInput(f"{error.filename or folder} cannot be read: {error.strerror}.") from error
    except (ValueError, IndexError, RecursionError) as error:
        raise BadInput(
            f"{folder} holds a file or link that is not as the kernel makes it ({error}). {_HOW}"
        ) from error


def format_choice(choice: Choice) -> str:
    facts = {
        "Model": choice.model or "unknown",
        "Sockets": choice.sockets,
        "Cores": choice.cores,
        "Threads": choice.threads,
        "Core types": choice.core_types,
        "Measuring CPUs": format_list(choice.measuring_cpus),
        "Interrupt CPUs": format_list(choice.irq_cpus),
        "Measuring node": format_list(choice.measuring_nodes),
        "Network card's node": format_list(choice.card_nodes),
        "Disk's node": format_list(choice.disk_nodes),
        "Kernel arguments": " ".join(choice.kernel_args) or "none to add",
    }
    return "\n".join(f"{title:21}{text}" for title, text in facts.items() if text)
