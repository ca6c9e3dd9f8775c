"""What else takes time from a benchmark: updates, NUMA balancing, SMT and the real-time limit."""

from __future__ import annotations

import time

from ..cpu_list import CPU_ROOT
from ..host import HostError
from .knob import Knob, Switch
from .systemd import StoppedUnits, running_units

UPDATERS = (
    "apt-daily",
    "apt-daily-upgrade",
    "dnf-makecache",
    "dnf-automatic",
    "dnf-automatic-install",
    "dnf-automatic-download",
)
UPDATE_WAIT_S = 600
SMT_CONTROL = f"{CPU_ROOT}/smt/control"
REALTIME_BUDGET = "/proc/sys/kernel/sched_rt_runtime_us"
NUMA_BALANCING = "/proc/sys/kernel/numa_balancing"


class UpdateTimers(StoppedUnits):
    name = "update_timers"
    description = "pause the package update timers"
    timers = tuple(f"{updater}.timer" for updater in UPDATERS)
    jobs = tuple(f"{updater}.service" for updater in UPDATERS)
    units = timers + jobs

    def change(self) -> None:
        self.stop(self.timers)
        # An update that has begun is left to finish: stopping it could break the system.
        deadline = time.monotonic() + UPDATE_WAIT_S
        while jobs := running_units(self.host, self.jobs):
            if time.monotonic() >= deadline:
                raise HostError(f"{jobs[0]} was still running after {UPDATE_WAIT_S} s")
            time.sleep(2)


class NumaBalancing(Switch):
    """With several memory nodes, the kernel unmaps pages now and then to learn who uses them."""

    name = "numa_balancing"
    description = "turn automatic NUMA balancing off"

    def asked(self) -> str | None:
        return "off" if self.wanted and self.found() else None

    def off_values(self) -> dict[str, str] | None:
        return dict.fromkeys(self.readable(NUMA_BALANCING), "0") or None


class Smt(Knob):
    name = "smt"
    description = "turn SMT off"
    target = "off"
    absent = "the kernel has no SMT switch here"

    def found(self) -> str | None:
        return {"1": "on", "0": "off"}.get(self.host.read(f"{CPU_ROOT}/smt/active") or "")

    def change(self) -> None:
        self.set_values({SMT_CONTROL: "off"})


class Realtime(Knob):
    """By default the kernel stops a real-time task for 50 ms of every second."""

    name = "realtime"
    description = "lift the limit on real-time tasks"
    target = "unthrottled"

    def found(self) -> str | None:
        budget_us = self.host.read_int(REALTIME_BUDGET)
        if budget_us is None:
            return None
        return "unthrottled" if budget_us < 0 else "throttled"

    def change(self) -> None:
        if not self.placement.measuring:
            raise HostError("with one core, an unthrottled task would lock everyone out")
        self.set_values({REALTIME_BUDGET: "-1"})
