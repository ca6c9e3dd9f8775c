"""Turbo, governor and idle states. Files are probed: a driver's name changes with its mode."""

from __future__ import annotations

from ..cpu_list import CPU_ROOT
from ..host import Host, HostError
from .knob import Knob, Switch
from .step import Setting

POLICIES = f"{CPU_ROOT}/cpufreq/policy[0-9]*"
# In order of preference: each switch, and the value that turns turbo off.
TURBO_SWITCHES = (
    (f"{CPU_ROOT}/intel_pstate/no_turbo", "1"),
    (f"{CPU_ROOT}/cpufreq/boost", "0"),
    (f"{POLICIES}/boost", "0"),
)
AMD_PASSIVE = "amd_pstate=passive"
SHALLOW_LATENCY_US = 2  # polling, C1 and Arm's WFI wake within this


def turbo_needs_passive_mode(host: Host) -> bool:
    """Before Linux 6.11, amd-pstate has a turbo switch only in its passive and guided modes."""
    drivers = {host.read(path) for path in host.glob(f"{POLICIES}/scaling_driver")}
    active = bool(drivers & {"amd-pstate-epp", "amd_pstate_epp"})
    return active and not any(host.glob(pattern) for pattern, _ in TURBO_SWITCHES)


class Turbo(Switch):
    name = "turbo"
    description = "turn turbo off"
    absent = "the kernel offers no turbo switch here; turn it off in the firmware"

    def off_values(self) -> dict[str, str] | None:
        switches = (dict.fromkeys(self.readable(pattern), off) for pattern, off in TURBO_SWITCHES)
        return next(filter(None, switches), None)

    def read_back(self, failure: str = "") -> Setting:
        if self.asked() and turbo_needs_passive_mode(self.host):
            failure = f"amd-pstate-epp has no turbo switch on this kernel; boot with {AMD_PASSIVE}"
        return super().read_back(failure)


class Governor(Knob):
    name = "governor"
    description = "set the performance governor on every CPU"
    target = "performance"
    absent = "the kernel has no frequency driver here"

    def found(self) -> str | None:
        governors = self.readable(f"{POLICIES}/scaling_governor").values()
        return ",".join(sorted(set(governors))) or None

    def change(self) -> None:
        for offered in self.readable(f"{POLICIES}/scaling_available_governors").values():
            if self.target not in offered.split():
                raise HostError(f"the driver offers only these governors: {offered}")
        # The governor overrides the energy preference and then refuses any other. Journalled
        # first, the preference is put back last.
        self.record_values(self.host.glob(f"{POLICIES}/energy_performance_preference"))
        self.set_values(dict.fromkeys(self.readable(f"{POLICIES}/scaling_governor"), self.target))


class DeepIdleStates(Switch):
    """Their wake-up time would land in every round trip."""

    name = "deep_c_states"
    description = f"disable C1E and idle states that take over {SHALLOW_LATENCY_US} µs to leave"
    absent = "the kernel has no idle driver here"

    def off_values(self) -> dict[str, str] | None:
        """On every CPU, since the housekeeping ones take the interrupts."""
        latencies_us = self.readable(f"{CPU_ROOT}/cpu[0-9]*/cpuidle/state[0-9]*/latency")
        if not latencies_us:
            return None
        states = {path.removesuffix("/latency"): int(us) for path, us in latencies_us.items()}
        # C1E drops the clock, and on some Xeons claims to be as quick to leave as C1.
        return {
            f"{state}/disable": "1"
            for state, latency_us in states.items()
            if latency_us > SHALLOW_LATENCY_US or self.host.read(f"{state}/name") == "C1E"
        }
