"""Keeps device interrupts away from the measuring CPUs."""

from __future__ import annotations

from ..cpu_list import format_list, format_mask, parse_list, parse_mask
from ..host import HostError
from ..journal.undo import UNMOVABLE_ERRORS
from ..topology import read_cores
from .knob import Knob
from .systemd import StoppedUnits

DEFAULT_MASK = "/proc/irq/default_smp_affinity"
AFFINITIES = "/proc/irq/[0-9]*/smp_affinity_list"
MOST_NAMED_SINGLY = 32  # an NVMe disk can have a queue for each CPU


class Irqbalance(StoppedUnits):
    name = "irqbalance"
    description = "stop irqbalance"
    units = ("irqbalance.service",)

    def change(self) -> None:
        self.stop(self.units)


class InterruptAffinity(Knob):
    """Its value is the CPUs that take interrupts; its note lists those that stay elsewhere."""

    name = "irq_affinity"
    absent = "the kernel does not show interrupt affinities"
    always_tries = True  # only a write tells an unmovable interrupt from one that has moved back

    def asked(self) -> str | None:
        return format_list(self.placement.housekeeping) if self.wanted else None

    def found(self) -> str | None:
        mask = self.host.read(DEFAULT_MASK)
        return format_list(parse_mask(mask)) if mask else None

    def describe(self) -> str:
        return f"move interrupts to CPUs {self.asked()}"

    def _outside_housekeeping(self) -> list[str]:
        housekeeping = set(self.placement.housekeeping)
        affinities = self.readable(AFFINITIES)
        return [path for path, cpus in affinities.items() if set(parse_list(cpus)) - housekeeping]

    def _near_their_devices(self) -> dict[str, str]:
        """For each interrupt of a device on the measuring node, that node's housekeeping CPUs."""
        node, housekeeping = self.placement.cores[0].node, set(self.placement.housekeeping)
        on_node = {cpu for core in read_cores(self.host) if core.node == node for cpu in core.cpus}
        near = housekeeping & on_node
        if not near or near == housekeeping:
            return {}
        return {
            path: format_list(near)
            for path, cpus in self.readable(AFFINITIES).items()
            if self.host.read_int(path.replace("smp_affinity_list", "node")) == node
            and set(parse_list(cpus)) - near
        }

    def change(self) -> None:
        if not self.placement.measuring:
            raise HostError("with one core there is nowhere to move interrupts to")
        housekeeping = self.placement.housekeeping
        values = dict.fromkeys(self._outside_housekeeping(), format_list(housekeeping))
        refusals = self.try_values(values, may_refuse=True)
        # So few CPUs may run out of vectors. What they refuse is off the measuring ones already.
        self.try_values(self._near_their_devices(), may_refuse=True)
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
