"""Turbo and the governor. Files are probed, since a driver's name changes with its mode."""

from __future__ import annotations

from ..cpu_list import CPU_ROOT
from ..host import Host, HostError
from ..step import Setting
from .knob import Knob

POLICIES = f"{CPU_ROOT}/cpufreq/policy[0-9]*"
# In order of preference: each switch, and the value that turns turbo off.
TURBO_SWITCHES = (
    (f"{CPU_ROOT}/intel_pstate/no_turbo", "1"),
    (f"{CPU_ROOT}/cpufreq/boost", "0"),
    (f"{POLICIES}/boost", "0"),
)
AMD_PASSIVE = "amd_pstate=passive"


def turbo_needs_passive_mode(host: Host) -> bool:
    """Before Linux 6.11, amd-pstate has a turbo switch only in its passive and guided modes."""
    drivers = {host.read(path) for path in host.glob(f"{POLICIES}/scaling_driver")}
    active = bool(drivers & {"amd-pstate-epp", "amd_pstate_epp"})
    return active and not any(host.glob(pattern) for pattern, _ in TURBO_SWITCHES)


class Turbo(Knob):
    name = "turbo"
    target = "off"
    absent = "the kernel offers no turbo switch here; turn it off in the firmware"

    def _off_values(self) -> dict[str, str]:
        for pattern, off in TURBO_SWITCHES:
            paths = self.readable(pattern)
            if paths:
                return dict.fromkeys(paths, off)
        return {}

    def found(self) -> str | None:
        values = self._off_values()
        if not values:
            return None
        return "off" if all(self.host.read(path) == off for path, off in values.items()) else "on"

    def read_back(self, failure: str = "") -> Setting:
        if self.asked() and turbo_needs_passive_mode(self.host):
            failure = f"amd-pstate-epp has no turbo switch on this kernel; boot with {AMD_PASSIVE}"
        return super().read_back(failure)

    def intent(self) -> str:
        return "turn turbo off"

    def change(self) -> None:
        self.set_values(self._off_values())


class Governor(Knob):
    name = "governor"
    target = "performance"
    absent = "the kernel has no frequency driver here"

    def found(self) -> str | None:
        governors = self.readable(f"{POLICIES}/scaling_governor").values()
        return ",".join(sorted(set(governors))) or None

    def intent(self) -> str:
        return f"set the {self.target} governor on every CPU"

    def change(self) -> None:
        for offered in self.readable(f"{POLICIES}/scaling_available_governors").values():
            if self.target not in offered.split():
                raise HostError(f"the driver offers only these governors: {offered}")
        # The governor overrides the energy preference and then refuses any other. Journalled
        # first, the preference is put back last.
        self.remember(self.host.glob(f"{POLICIES}/energy_performance_preference"))
        self.set_values(dict.fromkeys(self.readable(f"{POLICIES}/scaling_governor"), self.target))
