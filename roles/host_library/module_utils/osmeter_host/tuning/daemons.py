"""Services that would disturb a run. They are stopped, never disabled."""

from __future__ import annotations

import time

from ..host import HostError
from ..journal.entries import TUNING, Entry
from ..services import RUNNING, running_units, unit_states
from .knob import Knob

UPDATERS = (
    "apt-daily",
    "apt-daily-upgrade",
    "dnf-makecache",
    "dnf-automatic",
    "dnf-automatic-install",
    "dnf-automatic-download",
)
UPDATE_WAIT_S = 600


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
        running = running_units(self.host, units)
        if running:
            undo = {"do": "run", "command": ["systemctl", "start", *running]}
            key = " ".join(running)
            self.journal.record(Entry(self.name, key, TUNING, [undo], self.host.boot_id()))
            self.host.run("systemctl", "stop", *running)


class Irqbalance(StoppedUnits):
    name = "irqbalance"
    units = ("irqbalance.service",)

    def intent(self) -> str:
        return "stop irqbalance"

    def change(self) -> None:
        self.stop(self.units)


class UpdateTimers(StoppedUnits):
    name = "update_timers"
    timers = tuple(f"{updater}.timer" for updater in UPDATERS)
    jobs = tuple(f"{updater}.service" for updater in UPDATERS)
    units = timers + jobs

    def intent(self) -> str:
        return "pause the package update timers"

    def change(self) -> None:
        self.stop(self.timers)
        # An update that has begun is left to finish: stopping it could break the system.
        deadline = time.monotonic() + UPDATE_WAIT_S
        while jobs := running_units(self.host, self.jobs):
            if time.monotonic() >= deadline:
                raise HostError(f"{jobs[0]} was still running after {UPDATE_WAIT_S} s")
            time.sleep(2)
