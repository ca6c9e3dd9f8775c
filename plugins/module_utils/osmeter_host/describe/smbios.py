"""The memory modules, from the firmware's SMBIOS tables (type 17). Only root may read them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from ..host import Host

KINDS = {
    0x12: "DDR",
    0x13: "DDR2",
    0x18: "DDR3",
    0x1A: "DDR4",
    0x1D: "LPDDR3",
    0x1E: "LPDDR4",
    0x20: "HBM",
    0x21: "HBM2",
    0x22: "DDR5",
    0x23: "LPDDR5",
    0x24: "HBM3",
}
SEE_ELSEWHERE = 0xFFFF
# How firmware names a slot; the group is the part that names its channel.
CHANNEL_NAMES = (
    r"((?:[A-Z]+\d+[ _-])*CHANNEL[ _-]?(?:\d+|[A-Z]))",  # P0_Node0_Channel1_Dimm0
    r"\| ((?:(?:CPU|P)\d+[ _-])?DIMM[ _-]?[A-Z])\d$",  # CPU1_DIMM_B2, P2-DIMMA1
)


@dataclass(frozen=True)
class Module:
    slot: str
    kind: str | None
    transfers_per_s: int | None
    width_bits: int | None


def parse_module(raw: bytes) -> Module | None:
    """None for an empty slot. Older tables are shorter, and the fields past their end unknown."""
    length = raw[1] if len(raw) > 1 else 0
    strings = [b"", *raw[length:].split(b"\0")]

    def number(offset: int, size: int = 2) -> int:
        return int.from_bytes(raw[:length][offset : offset + size], "little")

    def text(offset: int) -> str:
        index = number(offset, 1)
        return strings[index].decode(errors="replace").strip() if index < len(strings) else ""

    def speed(offset: int, extended_offset: int) -> int:
        return number(extended_offset, 4) if number(offset) == SEE_ELSEWHERE else number(offset)

    if number(0x0C) == 0:
        return None
    configured_or_rated = speed(0x20, 0x58) or speed(0x15, 0x54)
    return Module(
        slot=f"{text(0x11)} | {text(0x10)}".upper(),
        kind=KINDS.get(number(0x12, 1)),
        transfers_per_s=configured_or_rated * 10**6 or None,
        width_bits=number(0x0A) if 0 < number(0x0A) < SEE_ELSEWHERE else None,
    )


def count_channels(slots: list[str]) -> int | None:
    """SMBIOS has no field for this, so it is known only when the slots' names tell."""
    if len(slots) == 1:
        return 1
    for pattern in CHANNEL_NAMES:
        matches = [re.search(pattern, slot) for slot in slots]
        if all(matches):
            return len({match[1] for match in matches if match})
    return None


def describe_modules(host: Host) -> dict[str, Any]:
    tables = (host.read_bytes(name) for name in host.glob("/sys/firmware/dmi/entries/17-*/raw"))
    # A hypervisor's made-up modules have no real type.
    modules = [m for m in (parse_module(table or b"") for table in tables) if m and m.kind]
    if not modules:
        return {}
    speeds = (module.transfers_per_s for module in modules)
    return {
        "kind": modules[0].kind,
        "transfers_per_s": min(filter(None, speeds), default=None),
        "bus_width_bits": modules[0].width_bits,
        "channels": count_channels([module.slot for module in modules]),
    }
