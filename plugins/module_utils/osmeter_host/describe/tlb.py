"""The TLBs. AMD's kernel code prints a size; Intel's must be asked for through CPUID."""

from __future__ import annotations

import struct

from ..host import Host

TRANSLATION_LEAF = 0x18
MOST_SUBLEAVES = 32
KINDS = {1: "data", 2: "instruction", 3: "unified", 4: "load", 5: "store"}
PAGE_SIZES = ("4K", "2M", "4M", "1G")


def decode_subleaf(ebx: int, ecx: int, edx: int) -> str | None:
    kind = KINDS.get(edx & 0x1F)
    if kind is None:
        return None
    pages = "/".join(size for bit, size in enumerate(PAGE_SIZES) if ebx >> bit & 1)
    return f"L{edx >> 5 & 7} {kind} {(ebx >> 16) * ecx} entries ({pages})"


def _from_cpuid(host: Host, cpu: int) -> str | None:
    """The cpuid device takes the leaf and subleaf as its offset. Only root may read it."""

    def ask(subleaf: int) -> tuple[int, ...]:
        registers = host.read_at(f"/dev/cpu/{cpu}/cpuid", subleaf << 32 | TRANSLATION_LEAF, 16)
        return struct.unpack("<4I", (registers or b"").ljust(16, b"\0"))

    answers = [ask(subleaf) for subleaf in range(min(ask(0)[0], MOST_SUBLEAVES) + 1)]
    return "; ".join(filter(None, (decode_subleaf(*answer[1:]) for answer in answers))) or None


def describe_tlb(host: Host, cpu: int, cpuinfo: dict[str, str]) -> str | None:
    if int(cpuinfo.get("cpuid level", "0")) >= TRANSLATION_LEAF:
        return _from_cpuid(host, cpu) or cpuinfo.get("TLB size")
    return cpuinfo.get("TLB size")
