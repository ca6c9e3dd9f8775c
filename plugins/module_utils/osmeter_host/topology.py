"""Which CPUs share a core or a socket, and which of them to measure on."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from .cgroups import cgroup_files
from .core_types import arm_parts, rank_core_types
from .cpu_list import CPU_ROOT, parse_list
from .host import Host
from .locality import DeviceNodes

# One core in this many stays with the system, for interrupts and the NFS server.
CORES_PER_HOUSEKEEPER = 8
NO_NODE = -1
ANYWHERE = DeviceNodes()


@dataclass(frozen=True)
class Core:
    cpus: tuple[int, ...]
    socket: int
    node: int
    speed: int  # the rank of its type; cores of one type have the same


@dataclass(frozen=True)
class Placement:
    measuring: list[int]  # one thread of each core first, then their siblings
    housekeeping: list[int]  # these take the interrupts
    cores: list[Core]  # those that measure, whole


def online_cpus(host: Host) -> list[int]:
    return parse_list(host.read(f"{CPU_ROOT}/online"))


def isolated_cpus(host: Host) -> list[int]:
    return parse_list(host.read(f"{CPU_ROOT}/isolated"))


def read_cores(host: Host) -> list[Core]:
    """The online cores. Core ids repeat on ARM, so the sibling lists tell them apart."""
    online = online_cpus(host)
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
    nodes = {cpu: node_of.get(cpu, NO_NODE) for cpu in threads}
    sockets = {
        cpu: host.read_int(f"{CPU_ROOT}/cpu{cpu}/topology/physical_package_id") or 0
        for cpu in threads
    }
    if arm_parts(host, list(threads)):
        # Arm kernels may call each cluster a package. Real sockets never share a memory node.
        socket_of_node = {nodes[cpu]: sockets[cpu] for cpu in reversed(threads)}
        sockets = {cpu: socket_of_node[nodes[cpu]] for cpu in threads}
    speeds = rank_core_types(host, list(threads))
    return [Core(cpus, sockets[cpu], nodes[cpu], speeds[cpu]) for cpu, cpus in threads.items()]


def allowed_cpus(host: Host, isolated: set[int]) -> set[int]:
    """The CPUs that this process's cpuset and affinity leave to a run."""
    online = set(online_cpus(host))
    files = cgroup_files(host, "cpuset", ["cpuset.cpus.effective"], ["cpuset.effective_cpus"])
    cpuset = set(parse_list(next(filter(None, map(host.read, files)), ""))) or online
    status = host.read_fields("/proc/self/status", ":")
    affinity = set(parse_list(status.get("Cpus_allowed_list"))) or online
    # The kernel starts every process off the isolated CPUs, but lets it move there.
    if not affinity & isolated:
        affinity |= isolated
    return online & cpuset & affinity or online


def _fastest(cores: list[Core]) -> list[Core]:
    top_speed = max(core.speed for core in cores)
    return [core for core in cores if core.speed == top_speed]


def _best_group(
    candidates: list[Core], cores: list[Core], near: DeviceNodes, key: Callable[[Core], Hashable]
) -> list[Core]:
    """The group nearest the devices, then the largest."""
    groups: dict[Hashable, list[Core]] = {}
    for core in candidates:
        groups.setdefault(key(core), []).append(core)
    socket_of_node = {core.node: core.socket for core in cores}

    def merit(group: list[Core]) -> tuple[float, ...]:
        def on_socket(nodes: list[int]) -> float:
            return sum(socket_of_node.get(n) == group[0].socket for n in nodes) / (len(nodes) or 1)

        def on_node(nodes: list[int]) -> float:
            return sum(any(core.node == n for core in group) for n in nodes) / (len(nodes) or 1)

        # Several experiments need two cores. The card decides a tie: a round trip is shorter
        # than a disk read, so the same detour is more of it.
        return (
            len(group) > 1,
            *(on_socket(near.cards) + on_socket(near.disks), on_socket(near.cards)),
            *(on_node(near.cards) + on_node(near.disks), on_node(near.cards)),
            len(group),
        )

    return max(groups.values(), key=merit)


def choose_cores(
    cores: list[Core], allowed: set[int] | None = None, near: DeviceNodes = ANYWHERE
) -> list[Core]:
    """Whole cores of the fastest type that is allowed, on one socket and memory node."""
    usable = [core for core in cores if allowed is None or allowed.intersection(core.cpus)]
    if len(cores) < 2 or not usable:
        return []
    # The machine's first core stays with the system, and so does a cpuset's if it can be spared.
    candidates = _fastest([core for core in usable if core != cores[0]] or usable)
    candidates = [core for core in candidates if core != usable[0]] or candidates
    group = _best_group(candidates, cores, near, lambda core: (core.socket, core.node))
    # A card's interrupts need cores on its own node, or every packet would cross to another.
    on_node = sum(core.node == group[0].node for core in cores)
    shared = on_node if group[0].node in near.cards and on_node > 2 else len(cores)
    most = shared - max(1, shared // CORES_PER_HOUSEKEEPER)
    return group[-most:]


def _isolated_cores(cores: list[Core], pool: set[int], near: DeviceNodes) -> list[Core]:
    """Of the cores that someone else set aside, those of one type and socket."""
    candidates = [core for core in cores if pool.intersection(core.cpus)]
    if len(candidates) == len(cores) > 0:  # one must take the interrupts
        candidates.remove(min(candidates, key=lambda core: pool.issuperset(core.cpus)))
    if not candidates:
        return []
    group = _best_group(_fastest(candidates), cores, near, lambda core: core.socket)
    return sorted(group, key=lambda core: not pool.issuperset(core.cpus))


def place(
    host: Host,
    smt_off: bool = False,
    near: DeviceNodes = ANYWHERE,
    isolated: list[int] | None = None,
) -> Placement:
    """Among the isolated CPUs if any may be used; otherwise cores are chosen.

    `isolated` stands for the kernel's own list, to foretell the choice after a reboot.
    """
    cores = read_cores(host)
    threads = {cpu for core in cores for cpu in (core.cpus[:1] if smt_off else core.cpus)}
    reserved = set(isolated_cpus(host) if isolated is None else isolated)
    allowed = allowed_cpus(host, reserved) & threads
    chosen = _isolated_cores(cores, allowed & reserved, near)
    pool = allowed & reserved if chosen else allowed
    chosen = chosen or choose_cores(cores, allowed, near)
    usable = ([cpu for cpu in core.cpus if cpu in pool] for core in chosen)
    by_thread = sorted((pair for cpus in usable for pair in enumerate(cpus)), key=lambda p: p[0])
    # An interrupt on a sibling thread slows the measuring one too.
    others = threads - {cpu for core in chosen for cpu in core.cpus}
    return Placement([cpu for _, cpu in by_thread], sorted(others - reserved or others), chosen)
