"""Two power savings of Intel processors that change latencies: the uncore clock, and C1E."""

from __future__ import annotations

import os

from ..cpu_list import CPU_ROOT
from ..host import Host

UNCORE = f"{CPU_ROOT}/intel_uncore_frequency"
MSR_POWER_CTL, C1E_PROMOTION = 0x1FC, 0x2


def describe_uncore(host: Host, cpu: int) -> dict[str, int | None]:
    package, die = (
        host.read_int(f"{CPU_ROOT}/cpu{cpu}/topology/{name}") or 0
        for name in ("physical_package_id", "die_id")
    )
    # Newer Xeons give the present clock only for each domain of a package; the first is taken.
    ids = host.glob(f"{UNCORE}/uncore*/package_id")
    domains = [os.path.dirname(name) for name in ids if host.read_int(name) == package]
    folders = [f"{UNCORE}/package_{package:02}_die_{die:02}", *domains]

    def hertz(name: str) -> int | None:
        values = (host.read_int(f"{folder}/{name}_freq_khz") for folder in folders)
        return next((khz * 1000 for khz in values if khz), None)

    return {
        "uncore_min_hz": hertz("min"),
        "uncore_max_hz": hertz("max"),
        "uncore_hz": hertz("current"),
    }


def c1e_is_on(host: Host, cpu: int, cpuinfo: dict[str, str]) -> bool | None:
    """As an idle state that the kernel may ask for, or by the firmware's choice."""
    names = host.glob(f"{CPU_ROOT}/cpu{cpu}/cpuidle/state[0-9]*/name")
    states = [os.path.dirname(name) for name in names if host.read(name) == "C1E"]
    signs = [host.read(f"{state}/disable") == "0" for state in states]
    # The processor may turn each C1 into C1E. It takes root and the msr module to tell,
    # and a hypervisor makes the register up.
    if cpuinfo.get("vendor_id") == "GenuineIntel" and "hypervisor" not in cpuinfo.get("flags", ""):
        register = host.read_at(f"/dev/cpu/{cpu}/msr", MSR_POWER_CTL, 8)
        signs += [bool(register[0] & C1E_PROMOTION)] if register else []
    return any(signs) if signs else None
