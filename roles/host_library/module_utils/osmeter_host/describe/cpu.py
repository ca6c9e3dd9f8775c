"""The processor: its name, counts, clocks, TLB and caches."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from ..cpu_list import parse_list
from ..host import Host
from ..topology import CPU_ROOT, read_cores
from .tlb import describe_tlb


def _cpuinfo(host: Host, cpu: int) -> dict[str, str]:
    for block in (host.read("/proc/cpuinfo") or "").split("\n\n"):
        pairs = (line.partition(":") for line in block.splitlines())
        fields = {key.strip(): value.strip() for key, _, value in pairs}
        if fields.get("processor") == str(cpu):
            return fields
    return {}


def _names_from_lscpu(host: Host, cpu: int) -> tuple[str | None, str | None]:
    """ARM kernels give only part numbers, for which lscpu has the names."""
    summary = host.attempt("lscpu").output
    vendor = re.search(r"^Vendor ID:\s*(.+)$", summary, re.MULTILINE)
    models = re.findall(r"^\s*Model name:\s*(.+)$", summary, re.MULTILINE)
    if len(set(models)) > 1:
        table = host.attempt("lscpu", "--parse=CPU,MODELNAME").output
        models = re.findall(rf"^{cpu},(.+)$", table, re.MULTILINE)
    return (models[0] if models else None), (vendor[1] if vendor else None)


def _base_hz(host: Host, cpu: int, model: str | None) -> int | None:
    for name, unit_hz in (("cpufreq/base_frequency", 10**3), ("acpi_cppc/nominal_freq", 10**6)):
        value = host.read_int(f"{CPU_ROOT}/cpu{cpu}/{name}")
        if value:
            return value * unit_hz
    named = re.search(r"@ *(\d+\.\d+) *GHz", model or "")
    return round(float(named[1]) * 1e9) if named else None


def _caches(host: Host, cpu: int) -> list[dict[str, Any]]:
    caches = []
    for folder in host.glob(f"{CPU_ROOT}/cpu{cpu}/cache/index[0-9]*"):
        level, kind = host.read_int(f"{folder}/level"), host.read(f"{folder}/type")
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
                        "shared_cpus": parse_list(host.read(f"{folder}/shared_cpu_list")),
                    }
                )
    return caches


def describe_cpu(host: Host, cpu: int) -> dict[str, Any]:
    """As seen from one CPU, since the cores of a hybrid processor differ."""
    info, cores = _cpuinfo(host, cpu), read_cores(host)
    model, vendor = info.get("model name"), info.get("vendor_id")
    if not model:
        model, vendor = _names_from_lscpu(host, cpu)
    max_khz = host.read_int(f"{CPU_ROOT}/cpu{cpu}/cpufreq/cpuinfo_max_freq")
    return {
        "model": model,
        "vendor": vendor,
        "logical_cpus": sum(len(core.cpus) for core in cores) or None,
        "cores": len(cores) or None,
        "sockets": len({core.socket for core in cores}) or None,
        "base_hz": _base_hz(host, cpu, model),
        "max_hz": max_khz * 1000 if max_khz else None,
        "microcode": info.get("microcode"),
        "tlb": describe_tlb(host, cpu, info),
        "flags": (info.get("flags") or info.get("Features") or "").split(),
        "caches": _caches(host, cpu),
    }
