"""Turbo and the governor. Files are probed, since a driver's name changes with its mode."""

from __future__ import annotations

from ..host import HostError
from ..topology import CPU_ROOT
from .knob import Knob

POLICIES = f"{CPU_ROOT}/cpufreq/policy[0-9]*"
# In order of preference: each switch, and the value that turns turbo off.
TURBO_SWITCHES = (
    (f"{CPU_ROOT}/intel_pstate/no_turbo", "1"),
    (f"{CPU_ROOT}/cpufreq/boost", "0"),
    (f"{POLICIES}/boost", "0"),
)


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
