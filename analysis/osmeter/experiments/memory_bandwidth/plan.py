"""Fits buffer sizes and vector loops to the host."""

from collections.abc import Iterator

from osmeter.bundle.machine import Machine
from osmeter.params import Params

_VECTOR_KERNELS = {"x86_64": ("sse2", "avx2", "avx512"), "aarch64": ("neon",)}
_MIB = 2**20
_THREADS_PER_LAP = 4


def _kernels(name: str, architecture: str) -> list[str]:
    if name.startswith("every"):
        return [kernel + name.removeprefix("every") for kernel in _VECTOR_KERNELS[architecture]]
    return [name] if architecture == "x86_64" or not name.startswith("avx") else []


def last_cache_bytes(machine: Machine, threads: int) -> int:
    """All the last-level cache that so many threads reach: a group of cores may have its own."""
    caches = [cache for cache in machine.cpu.caches if cache.kind != "Instruction"]
    last = max(caches, key=lambda cache: cache.level, default=None)
    if last is None:
        return 0
    groups = (machine.cpu.logical_cpus or 1) // max(1, len(last.shared_cpus))
    return last.size_bytes * max(1, min(threads, groups))


def _private_cache_bytes(machine: Machine, threads: int) -> int:
    """An L3 that holds only what L2 drops adds to it, and many cores' L2 can be the larger."""
    caches = machine.cpu.caches
    if not any(cache.level == 3 for cache in caches):
        return 0
    return threads * sum(cache.size_bytes for cache in caches if cache.level == 2)


def _fitted(params: Params, machine: Machine) -> Iterator[Params]:
    caches = int(params.pop("caches", 0))
    most_bytes = (machine.memory.usable_bytes() or 2**40) // 2 // _MIB * _MIB
    threads = int(params.get("threads", 1))
    cached = last_cache_bytes(machine, threads) + _private_cache_bytes(machine, threads)
    size = min(most_bytes, max(int(params["size"]), caches * cached))
    # Many threads finish a lap so soon that their unequal starts would count.
    laps = 1 + threads // _THREADS_PER_LAP
    for kernel in _kernels(str(params["kernel"]), machine.architecture or "x86_64"):
        yield {"laps": laps, **params, "kernel": kernel, "threads": threads, "size": size}


def fit(series: list[Params], machine: Machine) -> list[Params]:
    return [fitted for params in series for fitted in _fitted(params, machine)]
