"""Which CPUs share a core or a socket, and which of them to measure on."""

from __future__ import annotations

from dataclasses import dataclass

from .cpu_list import parse_list
from .host import Host

CPU_ROOT = "/sys/devices/system/cpu"
# Favoured cores of one type are a few percent apart; core types are much further.
SAME_TYPE_SHARE = 0.9
# One core in this many stays with the system, for interrupts and the NFS server.
CORES_PER_HOUSEKEEPER = 8


@dataclass(frozen=True)
class Core:
    cpus: tuple[int, ...]
    socket: int
    node: int
    speed: int  # comparable between the cores of one machine, and no further


@dataclass(frozen=True)
class Placement:
    measuring: list[int]  # one thread of each core first, then their siblings
    housekeeping: list[int]


def read_cores(host: Host) -> list[Core]:
    """The online cores. Core ids repeat on ARM, so the sibling lists tell them apart."""
    online = parse_list(host.read(f"{CPU_ROOT}/online"))
    performance_cpus = parse_list(host.read("/sys/devices/cpu_core/cpus"))
    node_of = {
        cpu: int(name.split("/")[-2].removeprefix("node"))
        for name in host.glob("/sys/devices/system/node/node[0-9]*/cpulist")
        for cpu in parse_list(host.read(name))
    }
    threads: dict[int, tuple[int, ...]] = {}
    for cpu in online:
        siblings = parse_list(host.read(f"{CPU_ROOT}/cpu{cpu}/topology/thread_siblings_list"))
        cpus = tuple(sibling for sibling in siblings if sibling in online) or (cpu,)
        threads[cpus[0]] = cpus
    speeds = {cpu: int(cpu in performance_cpus) for cpu in threads}
    for name in ("cpu_capacity", "cpufreq/cpuinfo_max_freq"):
        if len(set(speeds.values())) == 1:
            speeds = {cpu: host.read_int(f"{CPU_ROOT}/cpu{cpu}/{name}") or 0 for cpu in threads}
    return [
        Core(
            cpus,
            socket=host.read_int(f"{CPU_ROOT}/cpu{cpu}/topology/physical_package_id") or 0,
            node=node_of.get(cpu, 0),
            speed=speeds[cpu],
        )
        for cpu, cpus in threads.items()
    ]


def choose_cores(cores: list[Core]) -> list[Core]:
    """Whole cores of the fastest type, on one socket and memory node, never the first core."""
    candidates = cores[1:]
    if not candidates:
        return []
    top_speed = max(core.speed for core in candidates)
    groups: dict[tuple[int, int], list[Core]] = {}
    for core in candidates:
        if core.speed >= top_speed * SAME_TYPE_SHARE:
            groups.setdefault((core.socket, core.node), []).append(core)
    largest = max(groups.values(), key=len)
    most = len(cores) - max(1, len(cores) // CORES_PER_HOUSEKEEPER)
    return largest[-most:]


def isolated_cpus(host: Host) -> list[int]:
    return parse_list(host.read(f"{CPU_ROOT}/isolated"))


def place(host: Host, smt_off: bool = False) -> Placement:
    """CPUs that the kernel already isolates are used as they are; otherwise cores are chosen."""
    cores = read_cores(host)
    reserved = set(isolated_cpus(host)) & {cpu for core in cores for cpu in core.cpus}
    reserved = reserved or {cpu for core in choose_cores(cores) for cpu in core.cpus}
    by_thread = sorted((thread, cpu) for core in cores for thread, cpu in enumerate(core.cpus))
    usable = [cpu for thread, cpu in by_thread if thread == 0 or not smt_off]
    return Placement(
        measuring=[cpu for cpu in usable if cpu in reserved],
        housekeeping=sorted(cpu for cpu in usable if cpu not in reserved),
    )
