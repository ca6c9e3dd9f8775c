"""Fits the sweep to the host's last cache, memory and huge page setting."""

from osmeter.bundle.machine import Machine
from osmeter.params import Params

_ASSUMED_LAST_CACHE_BYTES = 64 * 2**20


def fit(series: list[Params], machine: Machine) -> list[Params]:
    last_cache = max(machine.cpu.data_cache_sizes().values(), default=_ASSUMED_LAST_CACHE_BYTES)
    # A round may hold a buffer of each page size.
    most_bytes = (machine.memory.usable_bytes() or 2**40) // 3
    kept: dict[tuple[object, ...], Params] = {}
    for params in series:
        size, up_to = int(params["size"]), int(params.pop("up_to", 0))
        if size > most_bytes or (up_to and size > up_to * last_cache):
            continue
        if machine.memory.transparent_huge_pages == "never":
            params["pages"] = "base"
        kept.setdefault((params["pattern"], params["pages"], params.get("stride"), size), params)
    for params in kept.values():
        alike = (other for other in kept.values() if other["pages"] == params["pages"])
        params["span"] = max(int(other["size"]) for other in alike)
    return list(kept.values())
