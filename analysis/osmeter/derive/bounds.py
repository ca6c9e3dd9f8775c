"""Physical plausibility: no figure may be better than the machine's hardware allows.

Each bound is on the side that noise and emulators cannot reach, since they only slow things down.
"""

import re
import statistics
from collections.abc import Callable
from typing import NamedTuple

from osmeter.bundle.machine import Machine
from osmeter.bundle.rows import BOUND
from osmeter.catalog.spec import BoundKind
from osmeter.derive.evidence import attest, unavailable
from osmeter.derive.figure import Figure
from osmeter.derive.measured import Measured
from osmeter.params import Params, includes
from osmeter.units import Unit, format_quantity, format_size, shown_unit

_FASTEST_HZ = 7e9  # above any core that is sold
_UNLISTED_BOOST = 2.5  # acpi-cpufreq gives the base clock as the highest
_QUICKEST_DRAM_NS = 20  # to open a row and read a column
_MEMORY_BUS_DOUBT = 2  # the channels are counted from the names of the slots
_FASTEST_RPM = 15000
_FRAMING_TOLERANCE = 0.02
_KNEE_TOLERANCE = 0.10
_NO_WIRE = (None, "veth", "tun")  # these report a fixed speed that limits nothing
_DISK_BUS_BYTES_PER_S = {"SATA": 600e6, "SAS": 2400e6, "USB": 5000e6}


class _Limit(NamedTuple):
    value: float  # in the row's unit: the least time, or the most of anything else
    why: str


class _Case(NamedTuple):
    figure: Figure
    measured: Measured
    amount: float

    @property
    def unit(self) -> Unit:
        return self.measured.spec.metric(self.figure.metric, self.figure.params).unit

    @property
    def params(self) -> Params:
        return self.figure.params

    @property
    def is_time(self) -> bool:
        return self.unit == "ns"

    def at_rate(self, bytes_per_s: float) -> float:
        """The time that the amount takes, or for a row that is a rate, the rate itself."""
        return self.amount / bytes_per_s * 1e9 if self.is_time else bytes_per_s


def _top_hz(machine: Machine) -> float:
    return min(_FASTEST_HZ, _UNLISTED_BOOST * (machine.cpu.max_hz or _FASTEST_HZ))


def _clock(case: _Case) -> _Limit:
    return _Limit(_top_hz(case.measured.machine), "this CPU's clock cannot be that fast")


def _cycles(case: _Case) -> _Limit:
    """By the rated clock where there is one: an emulator's measured clock stands for nothing."""
    machine, hz = case.measured.machine, _FASTEST_HZ
    if machine.cpu.max_hz:
        readings = (hz for readings in case.measured.clocks.values() for hz in readings)
        hz = min(_top_hz(machine), max([machine.cpu.max_hz, *readings]))
    at = f"at {hz / 1e9:.1f} GHz"
    if case.is_time:
        return _Limit(case.amount / hz * 1e9, f"it cannot take under {case.amount:g} cycles {at}")
    if case.unit == "Hz":
        tasks = int(case.params.get("tasks", len(machine.measuring_cpus) or 1))
        why = f"an operation cannot take under {case.amount:g} cycles {at}"
        return _Limit(tasks * hz / case.amount, why)
    threads = int(case.params.get("threads", 1))
    why = f"a core cannot move over {case.amount:g} bytes a cycle {at}"
    return _Limit(case.amount * hz * threads, why)


def _dram(_: _Case) -> _Limit:
    return _Limit(
        _QUICKEST_DRAM_NS, "DRAM is not that fast, so a cache or a prefetcher served the loads"
    )


def _memory_bus(case: _Case) -> _Limit | str:
    memory = case.measured.machine.memory
    if not (memory.transfers_per_s and memory.channels):
        return "the firmware does not tell the memory's speed and channels"
    rate = memory.transfers_per_s * max(64, memory.bus_width_bits or 0) / 8 * memory.channels
    why = f"the memory modules carry {rate / 1e9:.1f} GB/s, so a cache took part"
    return _Limit(_MEMORY_BUS_DOUBT * rate, why)


def _memory_size(case: _Case) -> _Limit | str:
    memory = case.measured.machine.memory
    if not (size_bytes := memory.limit_bytes or memory.total_bytes):
        return "the size of the memory is unknown"
    why = f"there is only {format_size(size_bytes)} of memory"
    return _Limit(size_bytes * (1 + _KNEE_TOLERANCE), why)


def _link_speed(case: _Case) -> _Limit | str:
    """A guest's card may be emulated, or switch between guests without using its wire."""
    hosts = (case.measured.machine, case.measured.server)
    links = [host.link for host in hosts if host and not host.is_guest()]
    speeds = [link.speed_bits_per_s or 0 for link in links if link.driver not in _NO_WIRE]
    if not (bits_per_s := min((speed for speed in speeds if speed > 0), default=None)):
        return "neither host has a physical link that reports its speed"
    why = f"the link carries {bits_per_s / 1e6:,.0f} Mbit/s, so the traffic did not cross it"
    return _Limit(case.at_rate(bits_per_s / 8 * (1 + _FRAMING_TOLERANCE)), why)


def _disk_bus(case: _Case) -> _Limit | str:
    machine = case.measured.machine
    bus = machine.disk.bus or ""
    pcie = re.search(r"([\d.]+) GT/s.* x(\d+)", bus)
    rate = float(pcie[1]) * 1e9 / 8 * int(pcie[2]) if pcie else _DISK_BUS_BYTES_PER_S.get(bus)
    if not rate or machine.is_guest():
        return "the disk is on no physical bus that tells its speed"
    return _Limit(case.at_rate(rate), f"its bus ({bus}) is too slow for that, so a cache answered")


def _rotation(case: _Case) -> _Limit | str:
    """A random block is half a turn away on average. Half of that leaves room for luck."""
    on_server = "server_cache" in case.params
    machine = case.measured.server if on_server else case.measured.machine
    if not machine or not machine.may_rotate():
        return "the disk is not known to rotate"
    disk = machine.disk
    least_ns = 60e9 / (disk.rpm or _FASTEST_RPM) / 4
    # Linux takes a disk to rotate unless it says otherwise, as controllers and bridges fail to.
    hidden = disk.bus in ("SCSI", "USB") or "LOGICAL VOLUME" in (disk.model or "").upper()
    why = "the disk rotates, so the file fits the cache of the drive or of its controller"
    if hidden and not disk.rpm:
        why += ". If there are SSDs behind the controller, write 0 to the disk's queue/rotational"
    return _Limit(least_ns, why)


_LIMITS: dict[BoundKind, Callable[[_Case], _Limit | str]] = {
    "clock": _clock,
    "cycles": _cycles,
    "dram": _dram,
    "ceiling": lambda case: _Limit(case.amount, "its method cannot give more"),
    "memory_bus": _memory_bus,
    "memory_size": _memory_size,
    "link_speed": _link_speed,
    "disk_bus": _disk_bus,
    "rotation": _rotation,
    "whole": lambda _: _Limit(1, "a share cannot be more than the whole"),
}


def check_bounds(figure: Figure, measured: Measured) -> None:
    """Adds the spec's bounds that the figure lacks. Every figure gets them when it is tabulated,
    so an experiment calls this only for one whose checks another figure is to inherit."""
    for bound in measured.spec.bounds:
        against = BOUND + bound.by
        applies = bound.metric == figure.metric and includes(figure.params, bound.params)
        if not (applies and figure.rounds) or any(c.against == against for c in figure.checks):
            continue
        case = _Case(figure, measured, bound.amount)
        limit = _LIMITS[bound.by](case)
        if isinstance(limit, str):
            unavailable(figure, against, limit)
            continue
        ours = statistics.median(figure.rounds.values())
        found, shown = (format_quantity(value, shown_unit(case)) for value in (ours, limit.value))
        attest(
            figure,
            against,
            ours >= limit.value if case.is_time else ours <= limit.value,
            ours=ours,
            theirs=limit.value,
            otherwise=f"it is {'under' if case.is_time else 'over'} {shown}: {limit.why}",
            remark=f"found {found}; the {'least' if case.is_time else 'most'} possible is {shown}",
        )
