"""Fits the window that the memory hog leaves to the machine's memory, and estimates the cost."""

from osmeter.bundle.machine import Machine
from osmeter.catalog.estimate import Cost, disk_bytes_per_s
from osmeter.catalog.facts import Facts, facts_of
from osmeter.catalog.formula import Candidate, Number, known_or, least, most, settled
from osmeter.catalog.spec import PROFILES
from osmeter.params import Params

_GIB = 2**30
# The kernel's reserves, which blur the knee, grow with the memory.
_MEMORY_PER_WINDOW = 100
_WIDEST_BYTES = 6 * _GIB
_DEFAULT_WINDOW_BYTES = 2 * _GIB  # the binary's
# To fill a memory hog and free it. Machines with more memory have more cores to do it with.
_HOG_BYTES_PER_S, _HOG_BYTES_PER_CORE = 1e9, 16 * _GIB


def _memory_bytes(facts: Facts) -> Number:
    return known_or(facts.limit_bytes, facts.total_bytes)


def adapt(series: list[Candidate], facts: Facts) -> list[Candidate]:
    wanted = least(_WIDEST_BYTES, _memory_bytes(facts) // _MEMORY_PER_WINDOW // _GIB * _GIB)
    return [s | {"window": most(int(s["window"]), wanted)} if "window" in s else s for s in series]


def cost(series: list[Params], machine: Machine, cache_limit: int | None) -> Cost:
    """Follows the choices of file_cache.c."""
    facts = facts_of(machine)
    (search,) = settled(adapt([{**each} for each in series], facts))
    memory, rate = int(_memory_bytes(facts)), disk_bytes_per_s(machine)
    passes = len(PROFILES["full"])
    if cache_limit and not 0 < memory <= cache_limit:
        file_bytes = cache_limit * 3 // 2  # each of ten rounds reads the limit's worth again
        return Cost(file_bytes, (2 * file_bytes + 10 * cache_limit) / rate)
    if search["scope"] == "limit" and not cache_limit:
        return Cost(int(search["limit"]) * 3 // 2, None)
    window = int(search.get("window", _DEFAULT_WINDOW_BYTES))
    file_bytes = min(2 * window, memory * 5 // 4 or 2 * window)
    hog = max(0, memory - window) if file_bytes == 2 * window else 0
    cores = min(16, max(1, hog / _HOG_BYTES_PER_CORE))
    pass_s = file_bytes / rate + hog / cores / _HOG_BYTES_PER_S
    whole_s = file_bytes / rate + passes * pass_s
    return Cost(file_bytes, min(whole_s, int(search.get("total_s", whole_s))))
