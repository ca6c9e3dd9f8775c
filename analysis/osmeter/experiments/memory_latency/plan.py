"""Fits the sweep to the host's last cache, memory and huge page setting."""

import math
from collections.abc import Mapping

from osmeter.bundle.machine import Machine, Memory
from osmeter.catalog.spec import OFTEN
from osmeter.params import Params

_ASSUMED_LAST_CACHE_BYTES = 128 * 2**20  # a kernel may not list an Arm system-level cache
_USUAL_L1_BYTES, _USUAL_L2_BYTES = 32 * 2**10, 2**20
_FEWEST_HUGE_PAGES = 16  # in the host's memory; of fewer, hardly one is free and whole


def _lacks_huge_pages(memory: Memory) -> bool:
    if memory.page_bytes is None:  # nothing is known of the host
        return memory.transparent_huge_pages == "never"
    huge_bytes = memory.page_bytes**2 // 8  # one table's worth: 512 MiB where pages are 64 KiB
    too_large = (memory.total_bytes or 2**40) < _FEWEST_HUGE_PAGES * huge_bytes
    return too_large or memory.transparent_huge_pages in (None, "never")


def fit(series: list[Params], machine: Machine) -> list[Params]:
    caches = machine.real_cache_sizes()
    last_cache = max(caches.values()) if 3 in caches else _ASSUMED_LAST_CACHE_BYTES
    # A round may hold a buffer of each page size.
    most_bytes = (machine.memory.usable_bytes() or 2**40) // 3
    kept: dict[tuple[object, ...], Params] = {}
    for params in series:
        size, up_to = int(params["size"]), int(params.pop("up_to", 0))
        if size > most_bytes or (up_to and size >= 2 * up_to * last_cache):
            continue
        if _lacks_huge_pages(machine.memory):
            params["pages"] = "base"
        kept.setdefault((params["pattern"], params["pages"], params.get("stride"), size), params)
    for params in kept.values():
        alike = (other for other in kept.values() if other["pages"] == params["pages"])
        params["span"] = max(int(other["size"]) for other in alike)
    _visit_each_level(list(kept.values()), caches, last_cache)
    return list(kept.values())


def _visit_each_level(series: list[Params], caches: Mapping[int, int], last_cache: int) -> None:
    """Marks the size that lies well inside each level, going by the kernel's sizes."""
    random = [params for params in series if params["pattern"] == "random"]
    huge = [params for params in random if params["pages"] == "huge"]
    l1, l2 = caches.get(1, _USUAL_L1_BYTES), caches.get(2, _USUAL_L2_BYTES)
    aims = l1 / 2, max(l2 / 4, 2 * l1), min(4 * l2, math.sqrt(l2 * last_cache)), 4 * last_cache
    for aim in aims if random else ():
        nearest = min(huge or random, key=lambda params: abs(math.log(int(params["size"]) / aim)))
        nearest.pop("per_pass", None)
        nearest[OFTEN] = 1
