"""The state of systemd units."""

from __future__ import annotations

from .host import Host

RUNNING = ("active", "activating", "reloading")


def unit_states(host: Host, units: tuple[str, ...]) -> dict[str, str] | None:
    """Each installed unit's active state, or None on a host that systemd does not run."""
    if not host.exists("/run/systemd/system"):
        return None
    outcome = host.attempt("systemctl", "show", "--property=LoadState,ActiveState", *units)
    if outcome.status != 0:
        return None
    blocks = (
        dict(line.split("=", 1) for line in block.splitlines())
        for block in outcome.output.strip().split("\n\n")
    )
    return {
        unit: block["ActiveState"]
        for unit, block in zip(units, blocks)
        if block["LoadState"] != "not-found"
    }


def running_units(host: Host, units: tuple[str, ...]) -> list[str]:
    return [unit for unit, state in (unit_states(host, units) or {}).items() if state in RUNNING]
