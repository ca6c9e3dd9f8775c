"""How much of some rounds, or of one series in a round, went to work that was not ours."""

import math
from collections.abc import Sequence

from osmeter.derive.raw import Load

_TICK_NS = 10e6  # /proc/stat rounds each CPU's times to this


def _share(lost_ns: float, loads: Sequence[Load]) -> float:
    return min(1.0, max(0.0, lost_ns) / max(1, sum(load.elapsed_ns for load in loads)))


def _rounding_ns(loads: Sequence[Load]) -> float:
    """The first CPU is in every series of a round, so its errors cancel from one to the next."""
    rounds = len({load.round for load in loads})
    return _TICK_NS * math.sqrt(rounds + sum(max(0, load.cpu_count - 1) for load in loads))


def _crowding_ns(load: Load) -> int:
    if not load.cpu_count:  # the host hides /proc/stat
        return 0
    explained_ns = load.own_ns + load.idle_ns + load.interrupt_ns + load.steal_ns
    return load.cpu_count * (load.elapsed_ns - load.least_idle_ns) - explained_ns


def crowded_share(loads: Sequence[Load]) -> float:
    """Other tasks' time on the CPUs in use, as a share of one CPU: one slow thread holds up all.

    Kernel threads work for us while we wait for a disk or a network, and leave the CPU idle in
    between. So other tasks count only by as much as they exceed the busiest CPU's idle time.
    """
    return _share(sum(map(_crowding_ns, loads)) - _rounding_ns(loads), loads)


def waiting_share(loads: Sequence[Load]) -> float:
    """The main thread's waits for its CPU, less all the time that our other tasks ran."""
    waits = (load.waited_ns - max(0, load.own_ns - load.thread_ns) for load in loads)
    return _share(sum(max(0, waited_ns) for waited_ns in waits), loads)


def stolen_ns(loads: Sequence[Load]) -> float:
    """What the hypervisor took of each CPU in use."""
    return sum(load.steal_ns / load.cpu_count for load in loads if load.cpu_count)


def stolen_share(loads: Sequence[Load]) -> float:
    return _share(stolen_ns(loads) - _TICK_NS, loads)
