"""The kernel's two ways to write a set of CPUs: lists (0-3,8) and hexadecimal masks."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

CPU_ROOT = "/sys/devices/system/cpu"
CPU_LIMIT = 10_000  # the kernel's own is 8192


def parse_list(text: str | None) -> list[int]:
    cpus: set[int] = set()
    for part in (text or "").split(","):
        first, _, last = part.strip().partition("-")
        if first.isdigit():
            if int(last or first) >= CPU_LIMIT:
                raise ValueError(f"no machine has a CPU {last or first}")
            cpus.update(range(int(first), int(last or first) + 1))
    return sorted(cpus)


def format_list(cpus: Iterable[int]) -> str:
    parts = []
    for _, run in groupby(enumerate(sorted(set(cpus))), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (cpu for _, cpu in run)
        parts.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ",".join(parts)


def parse_mask(text: str) -> list[int]:
    bits = int(text.replace(",", ""), 16)
    return [cpu for cpu in range(bits.bit_length()) if bits >> cpu & 1]


def format_mask(cpus: Iterable[int]) -> str:
    """In groups of 32 bits, without which the kernel refuses a mask past CPU 31."""
    bits = sum(1 << cpu for cpu in set(cpus))
    shifts = range(0, max(bits.bit_length(), 1), 32)
    return ",".join(f"{bits >> shift & 0xFFFFFFFF:08x}" for shift in reversed(shifts))
