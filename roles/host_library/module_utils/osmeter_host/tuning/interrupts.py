"""Keeps device interrupts away from the measuring CPUs."""

from __future__ import annotations

from ..cpu_list import format_list, format_mask, parse_list, parse_mask
from ..host import HostError
from ..journal.undo import UNMOVABLE_ERRORS
from .knob import Knob

DEFAULT_MASK = "/proc/irq/default_smp_affinity"
MOST_NAMED_SINGLY = 32  # an NVMe disk can have a queue for each CPU


class InterruptAffinity(Knob):
    """Its value is the CPUs that take interrupts; its note lists those that stay elsewhere."""

    name = "irq_affinity"
    absent = "the kernel does not show interrupt affinities"

    def asked(self) -> str | None:
        return format_list(self.placement.housekeeping) if self.request.tune else None

    def found(self) -> str | None:
        mask = self.host.read(DEFAULT_MASK)
        return format_list(parse_mask(mask)) if mask else None

    def intent(self) -> str:
        return f"move interrupts to CPUs {self.asked()}"

    def _strays(self) -> list[str]:
        housekeeping = set(self.placement.housekeeping)
        affinities = self.readable("/proc/irq/[0-9]*/smp_affinity_list")
        return [path for path, cpus in affinities.items() if set(parse_list(cpus)) - housekeeping]

    def always_tries(self) -> bool:
        # Only a write tells an unmovable interrupt from one that has strayed.
        return self.asked() is not None and self.found() is not None

    def change(self) -> None:
        if not self.placement.measuring:
            raise HostError("with one core there is nowhere to move interrupts to")
        housekeeping = self.placement.housekeeping
        values = dict.fromkeys(self._strays(), format_list(housekeeping))
        refusals = self.try_values(values, may_refuse=True)
        if self.found() != self.asked():
            self.set_values({DEFAULT_MASK: format_mask(housekeeping)})
        if refusals:
            self.note = f"cannot be moved: {self._names(list(refusals))}"
        for path, error in refusals.items():
            if error.errno not in UNMOVABLE_ERRORS:
                raise HostError(f"{path}: {error.strerror}; {self.note}")

    def _names(self, paths: list[str]) -> str:
        spans = [path.split("/")[3] for path in paths]
        if len(spans) > MOST_NAMED_SINGLY:
            spans = format_list(map(int, spans)).split(",")
        names = []
        for span in spans:
            ends = (self.host.read(f"/sys/kernel/irq/{end}/actions") for end in span.split("-"))
            handlers = " to ".join(filter(None, ends))
            names.append(f"{span} ({handlers})" if handlers else span)
        return "IRQ " + ", ".join(names)
