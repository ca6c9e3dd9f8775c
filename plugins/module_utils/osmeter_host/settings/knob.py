"""A step that tunes the running kernel, and so lasts until the next reboot at most."""

from __future__ import annotations

from abc import abstractmethod
from functools import cached_property

from ..host import HostError
from ..journal.entries import TUNING, Entry
from ..locality import device_nodes
from ..topology import Placement, place
from .step import Step


class Knob(Step):
    @cached_property
    def placement(self) -> Placement:
        near = device_nodes(self.host, self.request.address, self.request.data_dir)
        return place(self.host, self.request.smt_off, near)

    def record_values(self, paths: list[str], may_refuse: bool = False) -> list[Entry]:
        """Journal the values that these kernel files hold now; returns the entries that are new."""
        boot_id, known = self.host.boot_id(), len(self.journal.entries)
        entries = []
        for path in paths:
            value = self.host.read(path)
            if value is not None:
                undo = {"do": "put_value", "path": path, "value": value, "may_refuse": may_refuse}
                entries.append(Entry(self.name, path, TUNING, [undo], boot_id))
        self.journal.record(*entries)
        return self.journal.entries[known:]

    def try_values(self, values: dict[str, str], may_refuse: bool = False) -> dict[str, OSError]:
        """Write each value that differs; returns the kernel's refusals by path."""
        changes = {path: value for path, value in values.items() if self.host.read(path) != value}
        entries = self.record_values(list(changes), may_refuse)
        refusals = {}
        for path, value in changes.items():
            try:
                self.host.write(path, value)
            except OSError as error:
                refusals[path] = error
        self.journal.forget([entry for entry in entries if entry.key in refusals])
        return refusals

    def set_values(self, values: dict[str, str]) -> None:
        for path, error in self.try_values(values).items():
            raise HostError(f"{path} refused {values[path]}: {error.strerror}")

    def readable(self, pattern: str) -> dict[str, str]:
        """The matching files' values. Those of an offline CPU cannot be read, and are left out."""
        values = {path: self.host.read(path) for path in self.host.glob(pattern)}
        return {path: value for path, value in values.items() if value is not None}


class Switch(Knob):
    """Something that is off once each of some kernel files holds a certain value."""

    target = "off"

    @abstractmethod
    def off_values(self) -> dict[str, str] | None:
        """By path. None where the kernel has no such thing."""

    def found(self) -> str | None:
        values = self.off_values()
        if values is None:
            return None
        return "off" if all(self.host.read(path) == off for path, off in values.items()) else "on"

    def change(self) -> None:
        self.set_values(self.off_values() or {})
