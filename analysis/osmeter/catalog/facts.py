"""All that a fitting rule may know of a machine."""

from dataclasses import dataclass, fields
from functools import cached_property

from osmeter.bundle.machine import PLACEHOLDER_CACHES, Machine
from osmeter.catalog.formula import Number, Tape, equal, known_or, least, most, negate, where

_ASSUMED_LAST_CACHE_BYTES = 128 * 2**20  # a kernel may not list an Arm system-level cache
_AMPLE_BYTES = 2**40


@dataclass(frozen=True)
class Facts:
    """What is not known is 0. bench-src/kit/kit.h has the same names."""

    architecture: str
    cpus: Number  # that measure
    logical_cpus: Number
    nodes: Number
    l1_bytes: Number
    l2_bytes: Number
    l3_bytes: Number
    last_cache_bytes: Number
    last_cache_cpus: Number  # that share it
    total_bytes: Number
    available_bytes: Number
    limit_bytes: Number
    page_bytes: Number
    huge_pages: Number
    guest: Number

    @cached_property
    def usable_bytes(self) -> Number:
        sizes = self.available_bytes, self.limit_bytes
        return least(*(known_or(size, _AMPLE_BYTES) for size in sizes))

    @cached_property
    def caches_are_real(self) -> Number:
        made_up: Number = 0
        for sizes in PLACEHOLDER_CACHES:
            inner = equal(self.l1_bytes, sizes[1]) & equal(self.l2_bytes, sizes[2])
            made_up |= inner & equal(self.l3_bytes, sizes[3])
        return negate(self.guest & made_up)

    @cached_property
    def largest_cache_bytes(self) -> Number:
        """What a buffer must exceed to be in RAM: a generous guess, if the kernel does not say."""
        largest = most(self.l2_bytes, self.l3_bytes, self.last_cache_bytes)
        return where(self.caches_are_real & (self.l3_bytes > 0), largest, _ASSUMED_LAST_CACHE_BYTES)


NAMES = [each.name for each in fields(Facts) if each.name != "architecture"]


def facts_of(machine: Machine) -> Facts:
    memory, sizes = machine.memory, machine.cpu.data_cache_sizes()
    caches = (cache for cache in machine.cpu.caches if cache.kind != "Instruction")
    last = max(caches, key=lambda cache: cache.level, default=None)
    # A kernel without huge pages has no setting. Where nothing at all is known, they are tried.
    huge_pages = memory.transparent_huge_pages or ("never" if memory.page_bytes else "unknown")
    return Facts(
        architecture=machine.architecture or "x86_64",
        cpus=len(machine.measuring_cpus) or 1,
        logical_cpus=machine.cpu.logical_cpus or 0,
        nodes=memory.nodes or 1,
        l1_bytes=sizes.get(1, 0),
        l2_bytes=sizes.get(2, 0),
        l3_bytes=sizes.get(3, 0),
        last_cache_bytes=last.size_bytes if last else 0,
        last_cache_cpus=len(last.shared_cpus) if last else 0,
        total_bytes=memory.total_bytes or 0,
        available_bytes=memory.available_bytes or 0,
        limit_bytes=memory.limit_bytes or 0,
        page_bytes=memory.page_bytes or 0,
        huge_pages=huge_pages != "never",
        guest=machine.is_guest(),
    )


def facts_to_come(architecture: str, tape: Tape) -> Facts:
    """Those of whichever machine a kit will run on."""
    return Facts(architecture, *(tape.record("fact", index) for index in range(len(NAMES))))
