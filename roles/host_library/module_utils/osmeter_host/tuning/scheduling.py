"""The scheduler's knobs: NUMA balancing, and optionally SMT and room for real-time priority."""

from __future__ import annotations

from ..cpu_list import CPU_ROOT
from ..host import HostError
from .knob import Knob

SMT_CONTROL = f"{CPU_ROOT}/smt/control"
REALTIME_BUDGET = "/proc/sys/kernel/sched_rt_runtime_us"
NUMA_BALANCING = "/proc/sys/kernel/numa_balancing"


class NumaBalancing(Knob):
    """With several memory nodes, the kernel unmaps pages now and then to learn who uses them."""

    name = "numa_balancing"

    def asked(self) -> str | None:
        return "off" if self.request.tune and self.found() else None

    def found(self) -> str | None:
        mode = self.host.read_int(NUMA_BALANCING)
        if mode is None:
            return None
        return "on" if mode else "off"

    def intent(self) -> str:
        return "turn automatic NUMA balancing off"

    def change(self) -> None:
        self.set_values({NUMA_BALANCING: "0"})


class Smt(Knob):
    name = "smt"
    absent = "the kernel has no SMT switch here"

    def asked(self) -> str | None:
        return "off" if self.request.tune and self.request.smt_off else None

    def found(self) -> str | None:
        return {"1": "on", "0": "off"}.get(self.host.read(f"{CPU_ROOT}/smt/active") or "")

    def intent(self) -> str:
        return "turn SMT off"

    def change(self) -> None:
        self.set_values({SMT_CONTROL: "off"})


class Realtime(Knob):
    """By default the kernel stops a real-time task for 50 ms of every second."""

    name = "realtime"

    def asked(self) -> str | None:
        return "unthrottled" if self.request.tune and self.request.realtime else None

    def found(self) -> str | None:
        budget_us = self.host.read_int(REALTIME_BUDGET)
        if budget_us is None:
            return None
        return "unthrottled" if budget_us < 0 else "throttled"

    def intent(self) -> str:
        return "lift the limit on real-time tasks"

    def change(self) -> None:
        if not self.placement.measuring:
            raise HostError("with one core, an unthrottled task would lock everyone out")
        self.set_values({REALTIME_BUDGET: "-1"})
