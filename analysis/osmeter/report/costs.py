"""Costs that several predictions build on. Each is the best that is known: a measurement from
another experiment, then the user's figure, then a round figure for typical hardware."""

from osmeter.params import Param
from osmeter.report.prediction import Known, Term, assumed, stated, time_to_move
from osmeter.report.results import Unknown
from osmeter.report.wording import rough

BLOCK_BYTES = 4096
LINE_BYTES = 64
_MISSES_IN_FLIGHT = 48  # L2's queue, which the prefetchers keep full when a loop streams


def _measured_or(known: Known, otherwise: Term, metric: str, **params: Param) -> Term:
    try:
        return known.measured(metric, **params)
    except Unknown:
        return otherwise


def _noted_or(known: Known, name: str, what: str, typical: float, unit: str) -> Term:
    if figure := known.results.notes.hardware.get(name):
        return stated(figure, what)
    return assumed(typical, unit, f"typical {what}")


def system_call(known: Known) -> Term:
    typical = known.cycles(200, "for a system call")
    return _measured_or(known, typical, "syscall", call="getppid", state="warm")


def context_switch(known: Known) -> Term:
    typical = known.cycles(3000, "for a context switch")
    return _measured_or(known, typical, "context_switch", kind="process", method="pipe")


def minor_fault(known: Known) -> Term:
    return _measured_or(known, known.cycles(3000, "for a minor fault"), "page_fault", kind="minor")


def page_bytes(known: Known) -> int:
    return known.results.machine.memory.page_bytes or BLOCK_BYTES


def ram_access(known: Known) -> Term:
    rated = _noted_or(known, "memory_latency", "RAM latency", 90, "ns")
    return _measured_or(known, rated, "memory.level.latency", level="RAM")


def core_bandwidth(known: Known) -> Term:
    """Little's law: what one core can have in flight, over how long each line takes."""
    latency = ram_access(known)
    rate = _MISSES_IN_FLIGHT * LINE_BYTES / latency.value * 1e9
    return Term(rate, f"{_MISSES_IN_FLIGHT} lines of {LINE_BYTES} B in flight ÷ {latency.formula}")


def memory_rate(known: Known, op: str) -> Term:
    typical = assumed(10e9, "B/s", f"typical {op} rate of one core")
    return _measured_or(known, typical, "memory.bandwidth.peak", op=op, threads=1)


def memory_bus(known: Known) -> Term:
    memory, noted = known.results.machine.memory, known.results.notes.hardware
    reported = {
        "memory_speed": memory.transfers_per_s,
        "memory_bus_width": memory.bus_width_bits or 64,
        "memory_channels": memory.channels,
    }
    speed, bits, channels = (noted[n].value if n in noted else v for n, v in reported.items())
    if not (speed and bits and channels):
        raise Unknown("the memory's speed or channels are unknown; the notes can give them")
    formula = f"{speed / 1e6:,.0f} MT/s × {bits / 8:g} B × {channels:g} memory channels"
    return Term(speed * bits / 8 * channels, formula)


def is_rotating(known: Known) -> bool:
    """A virtual disk often claims to rotate, whatever is under it."""
    machine, noted = known.results.machine, known.results.notes.hardware
    if "disk_seek" in noted or "disk_rpm" in noted:
        return True
    return machine.may_rotate() and "disk_latency" not in noted


def disk_read(known: Known, order: Param) -> Term:
    """One block from the device, by its ratings."""
    if not is_rotating(known):
        rate = _noted_or(known, "disk_transfer", "SSD transfer rate", 1e9, "B/s")
        access = _noted_or(known, "disk_latency", "SSD read latency", 80e3, "ns")
        return access + time_to_move(BLOCK_BYTES, rate)
    rate = _noted_or(known, "disk_transfer", "disk transfer rate", 150e6, "B/s")
    transfer = time_to_move(BLOCK_BYTES, rate)
    if order == "sequential":
        return assumed(50e3, "ns", "for a command that the drive's buffer answers") + transfer
    noted = known.results.notes.hardware.get("disk_rpm")
    rpm = noted.value if noted else 7200
    turn = assumed(30e9 / rpm, "ns", f"for half a turn at {rpm:,.0f} rpm")
    return _noted_or(known, "disk_seek", "seek time", 8.5e6, "ns") + turn + transfer


def direct_read(known: Known, order: Param) -> Term:
    return _measured_or(known, disk_read(known, order), "file.read", where="local", order=order)


def link_rate(known: Known) -> Term:
    """The slower of the two hosts' links, in bytes a second."""
    results, rates = known.results, []
    for machine, notes in (
        (results.machine, results.notes),
        (results.server, results.server_notes),
    ):
        if figure := notes.hardware.get("link_speed"):
            rates.append(stated(figure, "link speed"))
        elif machine and (machine.link.speed_bits_per_s or 0) > 0:
            rates.append(assumed((machine.link.speed_bits_per_s or 0) / 8, "B/s", "link speed"))
    if not rates:
        raise Unknown("neither host reports a link speed; the notes can give link_speed")
    return min(rates, key=lambda rate: rate.value)


def wire_time(known: Known, size_bytes: int) -> Term:
    try:
        return time_to_move(size_bytes, link_rate(known))
    except Unknown:
        return time_to_move(size_bytes, Term(125e6, f"an assumed {rough(125e6, 'B/s')} link"))


def link_delay(known: Known) -> Term:
    return _noted_or(known, "link_latency", "one-way delay of a LAN and its cards", 25e3, "ns")
