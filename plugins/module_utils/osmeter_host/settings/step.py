"""What every change to a host has in common: plan it, journal and make it, read it back."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from ..host import Host, HostError
from ..journal.entries import Entry, Journal
from ..request import Request


@dataclass
class Setting:
    name: str
    asked: str | None = None
    found: str | None = None
    controlled: bool = False
    note: str = ""

    @property
    def differs(self) -> bool:
        """Whether the host has this setting, at another value than was asked for."""
        return self.asked is not None and self.found not in (None, self.asked)


class Step(ABC):
    name: str
    target: str
    description: str  # of the change, for the list that preflight shows
    # Why the host has no such thing to set, when `found` is None.
    absent = "the host does not offer it"
    always_tries = False  # whether to call `change` even when nothing seems to differ

    def __init__(self, host: Host, request: Request, journal: Journal) -> None:
        self.host = host
        self.request = request
        self.journal = journal
        self.note = ""
        self.wanted = self.name in request.settings

    def asked(self) -> str | None:
        """The state that the run wants, or None when it wants nothing of this step."""
        return self.target if self.wanted else None

    @abstractmethod
    def found(self) -> str | None:
        """The state now, in the same words. Reads only."""

    def describe(self) -> str:
        return self.description

    @abstractmethod
    def change(self) -> None:
        """Journal the change, then make it."""

    def record(self, key: str, scope: str, *undo: dict[str, Any], this_boot: bool = False) -> None:
        """`this_boot` is for a change that a reboot undoes by itself."""
        boot_id = self.host.boot_id() if this_boot else ""
        self.journal.record(Entry(self.name, key, scope, list(undo), boot_id))

    def converge(self, before: Setting) -> tuple[Setting, bool]:
        """The setting as read back, and whether the host changed. A failure becomes its note."""
        if not (before.differs or (self.always_tries and before.asked and before.found)):
            return before, False
        entries, failure = list(self.journal.entries), ""
        try:
            self.change()
        except (HostError, OSError) as error:
            failure = str(error)
        setting = self.read_back(failure)
        return setting, self.journal.entries != entries or (before.differs and setting.controlled)

    def read_back(self, failure: str = "") -> Setting:
        asked = self.asked()
        try:
            found = self.found()
        except HostError as error:
            found, failure = None, failure or str(error)
        controlled = asked is not None and found == asked and not failure
        note = failure or self.note
        if asked is not None and not controlled and not note:
            note = self.absent if found is None else "it did not take the value"
        return Setting(self.name, asked, found, controlled, note)
