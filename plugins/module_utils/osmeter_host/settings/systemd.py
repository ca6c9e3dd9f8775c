"""The state of systemd units, and stopping them. None is ever disabled."""

from __future__ import annotations

from ..host import Host, parse_fields
from ..journal.entries import TUNING
from .knob import Knob

RUNNING = ("active", "activating", "reloading")


def unit_states(host: Host, units: tuple[str, ...]) -> dict[str, str] | None:
    """Each installed unit's active state, or None on a host that systemd does not run."""
    if not host.exists("/run/systemd/system"):
        return None
    outcome = host.attempt("systemctl", "show", "--property=LoadState,ActiveState", *units)
    if outcome.status != 0:
        return None
    blocks = (parse_fields(block, "=") for block in outcome.output.strip().split("\n\n"))
    return {
        unit: block["ActiveState"]
        for unit, block in zip(units, blocks)
        if block["LoadState"] != "not-found"
    }


def running_units(host: Host, units: tuple[str, ...]) -> list[str]:
    return [unit for unit, state in (unit_states(host, units) or {}).items() if state in RUNNING]


class StoppedUnits(Knob):
    units: tuple[str, ...]
    target = "stopped"
    absent = "systemd does not run this host"

    def found(self) -> str | None:
        states = unit_states(self.host, self.units)
        if states is None:
            return None
        return "running" if any(state in RUNNING for state in states.values()) else "stopped"

    def stop(self, units: tuple[str, ...]) -> None:
        if running := running_units(self.host, units):
            undo = {"do": "run", "command": ["systemctl", "start", *running]}
            self.record(" ".join(running), TUNING, undo, this_boot=True)
            self.host.run("systemctl", "stop", *running)
