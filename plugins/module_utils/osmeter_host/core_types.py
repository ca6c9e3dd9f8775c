"""Tells a hybrid processor's types of core apart, and ranks them by speed."""

from __future__ import annotations

from collections.abc import Hashable, Mapping

from .cpu_list import CPU_ROOT, parse_list
from .host import Host, parse_fields

# Ranked cores of one design climb in steps of a few percent, though to 20% in all.
# A compact or efficiency core is a quarter slower than the next, or more.
SAME_TYPE_STEP = 0.8
# The driver's own figure first: the common one falls to the base clock when turbo goes off.
TOP_CLOCKS = ("cpufreq/amd_pstate_max_freq", "cpufreq/cpuinfo_max_freq")


def read_cpuinfo(host: Host) -> dict[int, dict[str, str]]:
    """The fields of each logical CPU."""
    blocks = (parse_fields(text, ":") for text in (host.read("/proc/cpuinfo") or "").split("\n\n"))
    return {int(cpu["processor"]): cpu for cpu in blocks if cpu.get("processor", "").isdigit()}


def arm_parts(host: Host, cpus: list[int]) -> dict[int, tuple[int, int]]:
    """Each CPU's implementer and part number. Empty unless every one has them."""
    cpuinfo, parts = read_cpuinfo(host), {}
    for cpu in cpus:
        fields = cpuinfo.get(cpu, {})
        if midr := host.read(f"{CPU_ROOT}/cpu{cpu}/regs/identification/midr_el1"):
            parts[cpu] = int(midr, 16) >> 24 & 0xFF, int(midr, 16) >> 4 & 0xFFF
        elif "CPU implementer" in fields and "CPU part" in fields:
            parts[cpu] = int(fields["CPU implementer"], 16), int(fields["CPU part"], 16)
        else:
            return {}
    return parts


def _figures(host: Host, cpus: list[int], *names: str) -> dict[int, int]:
    """From the first of these files that every CPU has; zeros if there is none."""
    for name in names:
        values = {cpu: host.read_int(f"{CPU_ROOT}/cpu{cpu}/{name}") or 0 for cpu in cpus}
        if all(values.values()):
            return values
    return dict.fromkeys(cpus, 0)


def _inner_caches_kib(host: Host, cpus: list[int]) -> dict[int, tuple[int, ...]]:
    """L1 data, L1 instruction and L2. The L3 differs between like cores, as with stacked cache."""
    sizes = {}
    for cpu in cpus:
        texts = (host.read(f"{CPU_ROOT}/cpu{cpu}/cache/index{index}/size") for index in range(3))
        sizes[cpu] = tuple(int(text.removesuffix("K")) for text in texts if text)
    return sizes if all(sizes.values()) else dict.fromkeys(cpus, ())


def _tiers(speeds: dict[int, int]) -> dict[int, int]:
    """For each CPU, the number of wide gaps between its speed and the lowest."""
    steps = sorted(set(speeds.values()))
    gaps = [high for low, high in zip(steps, steps[1:]) if low < high * SAME_TYPE_STEP]
    return {cpu: sum(speed >= gap for gap in gaps) for cpu, speed in speeds.items()}


def rank_core_types(host: Host, cpus: list[int]) -> dict[int, int]:
    """Each CPU's type, as a number that rises with its speed.

    Arm and Intel name the design. Otherwise it shows in the caches, or in a wide gap in speed.
    """
    performance = set(parse_list(host.read("/sys/devices/cpu_core/cpus")))
    capacities = _figures(host, cpus, "cpu_capacity")
    clocks = _figures(host, cpus, *TOP_CLOCKS)
    caches = _inner_caches_kib(host, cpus)
    designs: Mapping[int, Hashable] = arm_parts(host, cpus)
    if not designs and performance:
        designs = {cpu: cpu in performance for cpu in cpus}
    if not designs and len(set(caches.values())) > 1:
        designs = caches
    if not designs:
        designs = _tiers(capacities if len(set(capacities.values())) > 1 else clocks)
    slowest_first = sorted(
        cpus, key=lambda cpu: (cpu in performance, capacities[cpu], clocks[cpu], caches[cpu])
    )
    fastest_first = list(dict.fromkeys(designs[cpu] for cpu in reversed(slowest_first)))
    return {cpu: len(fastest_first) - fastest_first.index(designs[cpu]) for cpu in cpus}
