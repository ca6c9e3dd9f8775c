"""Fits the window that the ballast leaves to the machine's memory."""

from osmeter.bundle.machine import Machine
from osmeter.params import Params

_GIB = 2**30
# The kernel's reserves, which blur the knee, grow with the memory.
_MEMORY_PER_WINDOW = 100
_WIDEST_BYTES = 6 * _GIB


def memory_bytes(machine: Machine) -> int:
    return machine.memory.limit_bytes or machine.memory.total_bytes or 0


def fit(series: list[Params], machine: Machine) -> list[Params]:
    wanted = min(_WIDEST_BYTES, memory_bytes(machine) // _MEMORY_PER_WINDOW // _GIB * _GIB)
    return [s | {"window": max(int(s["window"]), wanted)} if "window" in s else s for s in series]
