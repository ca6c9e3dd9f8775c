"""What a notes file says, once it has been read."""

from dataclasses import dataclass, field
from typing import NamedTuple


class HardwareField(NamedTuple):
    title: str
    dimension: str  # a bundle's unit, T/s, rpm, bits, count or text
    example: str


HARDWARE = {
    "cpu_clock": HardwareField("Rated clock", "Hz", "3.5 GHz"),
    "tlb": HardwareField("TLB", "text", "64 entries in L1, 1536 in L2"),
    "memory_type": HardwareField("Memory type", "text", "DDR4"),
    "memory_speed": HardwareField("Memory speed", "T/s", "3200 MT/s"),
    "memory_bus_width": HardwareField("Memory bus width", "bits", "64 bits"),
    "memory_channels": HardwareField("Memory channels", "count", "2"),
    "memory_latency": HardwareField("Rated memory latency", "ns", "80 ns"),
    "io_bus": HardwareField("I/O bus", "text", "PCIe 3.0 x4"),
    "disk_model": HardwareField("Disk model", "text", "the name on its label"),
    "disk_rpm": HardwareField("Spindle speed", "rpm", "7200 rpm"),
    "disk_seek": HardwareField("Mean seek time", "ns", "8.5 ms"),
    "disk_latency": HardwareField("Rated read latency", "ns", "90 us"),
    "disk_transfer": HardwareField("Rated transfer rate", "B/s", "550 MB/s"),
    "network_card": HardwareField("Network card", "text", "the name on its label"),
    "link_speed": HardwareField("Link speed", "B/s", "1 Gbit/s"),
    "link_latency": HardwareField("One-way link delay", "ns", "25 us"),
}


class Stated(NamedTuple):
    """A value, with the words that the user typed for it."""

    text: str
    value: float = 0.0  # in the base unit of its dimension
    in_cycles: bool = False


@dataclass(frozen=True)
class UserPrediction:
    """Either the two parts, of which one may be missing, or only their total."""

    hardware: Stated | None = None
    software: Stated | None = None
    total: Stated | None = None
    reason: str = ""


@dataclass(frozen=True)
class HostNotes:
    hardware: dict[str, Stated] = field(default_factory=dict)
    predictions: dict[tuple[str, str], UserPrediction] = field(default_factory=dict)  # by row name


@dataclass(frozen=True)
class Notes:
    title: str = ""
    authors: list[str] = field(default_factory=list)
    discussion: dict[str, str] = field(default_factory=dict)  # by experiment, or by PROSE's names
    hosts: dict[str, HostNotes] = field(default_factory=dict)


PROSE = ("introduction", "machine", "conclusion")
