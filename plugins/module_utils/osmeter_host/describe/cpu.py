"""The processor: its name, counts, clocks, TLB and caches."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from ..core_types import arm_parts, read_cpuinfo
from ..cpu_list import CPU_ROOT, parse_list
from ..host import Host
from ..topology import Core, read_cores
from .arm_names import arm_names
from .power import c1e_is_on, describe_uncore
from .tlb import describe_tlb


def _names_from_lscpu(host: Host, cpu: int) -> tuple[str | None, str | None]:
    """It may know parts that are newer than our list. One that it does not know, it calls "-"."""
    summary = host.attempt("lscpu").output
    vendor = re.search(r"^Vendor ID:\s*(.+)$", summary, re.MULTILINE)
    models = re.findall(r"^\s*Model name:\s*(.+)$", summary, re.MULTILINE)
    if len(set(models)) > 1:
        table = host.attempt("lscpu", "--parse=CPU,MODELNAME").output
        models = re.findall(rf"^{cpu},(.+)$", table, re.MULTILINE)
    return (models[0] if models and models[0] != "-" else None), (vendor[1] if vendor else None)


def _base_hz(host: Host, cpu: int, model: str | None) -> int | None:
    for name, unit_hz in (("cpufreq/base_frequency", 10**3), ("acpi_cppc/nominal_freq", 10**6)):
        value = host.read_int(f"{CPU_ROOT}/cpu{cpu}/{name}")
        if value:
            return value * unit_hz
    named = re.search(r"@ *(\d+\.\d+) *GHz", model or "")
    return round(float(named[1]) * 1e9) if named else None


def _caches(host: Host, cpu: int, cores: list[Core]) -> list[dict[str, Any]]:
    caches = []
    for folder in host.glob(f"{CPU_ROOT}/cpu{cpu}/cache/index[0-9]*"):
        level, kind = host.read_int(f"{folder}/level"), host.read(f"{folder}/type")
        sharers = parse_list(host.read(f"{folder}/shared_cpu_list"))
        nodes = {core.node for core in cores if core.cpus[0] in sharers}
        # ARM firmware often names a cache and leaves out its size.
        with suppress(ValueError):
            size_kib = int((host.read(f"{folder}/size") or "").removesuffix("K"))
            if level and kind and size_kib:
                caches.append(
                    {
                        "level": level,
                        "kind": kind,
                        "size_bytes": size_kib * 1024,
                        "line_bytes": host.read_int(f"{folder}/coherency_line_size") or None,
                        "ways": host.read_int(f"{folder}/ways_of_associativity") or None,
                        "shared_cpus": sharers,
                        "memory_nodes": len(nodes) or 1,
                    }
                )
    return caches


def describe_cpu(host: Host, cpu: int) -> dict[str, Any]:
    """As seen from one CPU, since the cores of a hybrid processor differ."""
    info, cores = read_cpuinfo(host).get(cpu, {}), read_cores(host)
    model, vendor = info.get("model name"), info.get("vendor_id")
    part = arm_parts(host, [cpu]).get(cpu)
    if part or not model:  # an Arm kernel's own name, if it has one, is only the architecture's
        model, vendor = _names_from_lscpu(host, cpu)
    if part and not model:
        model, vendor = arm_names(*part)
    max_khz = host.read_int(f"{CPU_ROOT}/cpu{cpu}/cpufreq/cpuinfo_max_freq")
    return {
        "model": model,
        "vendor": vendor,
        "logical_cpus": sum(len(core.cpus) for core in cores) or None,
        "cores": len(cores) or None,
        "sockets": len({core.socket for core in cores}) or None,
        "base_hz": _base_hz(host, cpu, model),
        "max_hz": max_khz * 1000 if max_khz else None,
        **describe_uncore(host, cpu),
        "c1e": c1e_is_on(host, cpu, info),
        "microcode": info.get("microcode"),
        "tlb": describe_tlb(host, cpu, info),
        "flags": (info.get("flags") or info.get("Features") or "").split(),
        "caches": _caches(host, cpu, cores),
    }
