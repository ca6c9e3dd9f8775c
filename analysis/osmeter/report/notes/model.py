"""What a notes file says, once it has been read."""

from dataclasses import dataclass, field
from typing import NamedTuple

from osmeter.report.document import Block, Spans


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
    in_ticks: bool = False  # those cycles are the counter's


@dataclass(frozen=True)
class UserPrediction:
    """Either the two parts, of which one may be missing, or only their total."""

    hardware: Stated | None = None
    software: Stated | None = None
    total: Stated | None = None
    reason: Spans = ()


@dataclass(frozen=True)
class HostNotes:
    hardware: dict[str, Stated] = field(default_factory=dict)
    predictions: dict[tuple[str, str], UserPrediction] = field(default_factory=dict)  # by row name


class Contribution(NamedTuple):
    work: Spans
    hours: float | None


@dataclass(frozen=True)
class Notes:
    title: str = ""
    authors: list[str] = field(default_factory=list)
    contributions: dict[str, Contribution] = field(default_factory=dict)  # by person
    hours: float | None = None  # of all together
    # By experiment, area or PROSE's names.
    discussion: dict[str, list[Block]] = field(default_factory=dict)
    methods: dict[str, list[Block]] = field(default_factory=dict)
    left_out: frozenset[str] = frozenset()  # experiments, and OPTIONAL's names
    references: dict[str, Spans] = field(default_factory=dict)  # by key
    hosts: dict[str, HostNotes] = field(default_factory=dict)
    # Where the file points at each figure and table, and what it has that was not set as markup.
    pointers: dict[str, str] = field(default_factory=dict, compare=False)
    warnings: list[str] = field(default_factory=list, compare=False)


PROSE = ("abstract", "introduction", "machine", "summary", "conclusion")
OPTIONAL = ("introduction", "machine", "tuning", "summary", "other")
GENERAL_METHOD = "general"
ALWAYS_CITED = ("lmbench", "osmeter")  # numbered after the user's references, in this order
AREAS = {
    "cpu": "CPU and system services",
    "memory": "Memory",
    "network": "Network",
    "files": "File system",
}
