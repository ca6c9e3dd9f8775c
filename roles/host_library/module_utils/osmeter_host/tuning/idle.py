"""Deep idle states, whose wake-up time would land in every round trip."""

from __future__ import annotations

from ..cpu_list import CPU_ROOT
from .knob import Knob

# Polling, C1 and ARM's WFI wake within this.
SHALLOW_LATENCY_US = 2


class DeepIdleStates(Knob):
    name = "deep_c_states"
    target = "off"
    absent = "the kernel has no idle driver here"

    def _switches(self) -> list[str] | None:
        """On every CPU, since the housekeeping ones take the interrupts."""
        latencies_us = self.readable(f"{CPU_ROOT}/cpu[0-9]*/cpuidle/state[0-9]*/latency")
        if not latencies_us:
            return None
        states = {path.removesuffix("/latency"): int(us) for path, us in latencies_us.items()}
        # C1E drops the clock, and on some Xeons claims to be as quick to leave as C1.
        return [
            f"{state}/disable"
            for state, latency_us in states.items()
            if latency_us > SHALLOW_LATENCY_US or self.host.read(f"{state}/name") == "C1E"
        ]

    def found(self) -> str | None:
        switches = self._switches()
        if switches is None:
            return None
        return "off" if all(self.host.read(path) == "1" for path in switches) else "on"

    def intent(self) -> str:
        return f"disable C1E and idle states that take over {SHALLOW_LATENCY_US} µs to leave"

    def change(self) -> None:
        self.set_values(dict.fromkeys(self._switches() or [], "1"))
