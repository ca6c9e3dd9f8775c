"""Fits buffer sizes and vector loops to the host."""

from collections.abc import Iterator

from osmeter.catalog.facts import Facts
from osmeter.catalog.formula import Candidate, Number, least, most, number, where

_VECTOR_KERNELS = {"x86_64": ("sse2", "avx2", "avx512"), "aarch64": ("neon",)}
_MIB = 2**20
_THREADS_PER_LAP = 4


def _kernels(name: str, architecture: str) -> list[str]:
    if name.startswith("every"):
        return [kernel + name.removeprefix("every") for kernel in _VECTOR_KERNELS[architecture]]
    return [name] if architecture == "x86_64" or not name.startswith("avx") else []


def last_cache_bytes(facts: Facts, threads: Number) -> Number:
    """All the last-level cache that so many threads reach: a group of cores may have its own."""
    groups = facts.logical_cpus // most(1, facts.last_cache_cpus)
    return facts.last_cache_bytes * most(1, least(threads, groups))


def _private_cache_bytes(facts: Facts, threads: Number) -> Number:
    """An L3 that holds only what L2 drops adds to it, and many cores' L2 can be the larger."""
    return where(facts.l3_bytes > 0, threads * facts.l2_bytes, 0)


def _fitted(params: Candidate, facts: Facts) -> Iterator[Candidate]:
    caches = int(params.pop("caches", 0))
    most_bytes = facts.usable_bytes // 2 // _MIB * _MIB
    threads = number(params, "threads", 1)
    cached = last_cache_bytes(facts, threads) + _private_cache_bytes(facts, threads)
    size = least(most_bytes, most(number(params, "size"), caches * cached))
    # Many threads finish a lap so soon that their unequal starts would count.
    laps = 1 + threads // _THREADS_PER_LAP
    for kernel in _kernels(str(params["kernel"]), facts.architecture):
        yield {"laps": laps, **params, "kernel": kernel, "threads": threads, "size": size}


def adapt(series: list[Candidate], facts: Facts) -> list[Candidate]:
    return [fitted for params in series for fitted in _fitted(params, facts)]
