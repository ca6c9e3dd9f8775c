"""The operating system that a raw file came from, and why a count may be missing there."""

from typing import Literal, NamedTuple

SystemName = Literal["linux", "macos", "windows", "posix"]  # the last is macOS's code on Linux

_TITLES = {"macos": "macOS", "windows": "Windows", "posix": "the portable back end"}
_LACKS = {
    "gave no count of page faults": "page_faults minor_faults major_faults",
    "gave no count of this task's disk reads": "device_read_bytes",
    "gave no count of a thread's context switches": (
        "voluntary_switches involuntary_switches own_switches partner_switches"
    ),
    "gave no count of kernel entries": "kernel_entries",
    "gave no count of new tasks": "kernel_forks",
    "gave no counts for a connection": "kernel_bytes retransmits",
    "gave no count of connections": "active_opens passive_opens",
    "gave no count of the ports in use": "time_wait",
    "does not show which pages of a file are cached": "cached_bytes",
    "gave no count of resident pages": "resident_bytes",
    "cannot pin a task to a CPU": "partner_cpu distinct_cpus misplaced_readers",
}
_LACK_BY_COUNT = {name: lack for lack, names in _LACKS.items() for name in names.split()}
_FROM_SMAPS = ("resident_bytes", "huge_bytes")


class NotCounted(KeyError):
    """A sample lacks a value, and its system is the reason. The argument says so."""


class System(NamedTuple):
    name: SystemName = "linux"
    wine: str | None = None  # its version

    @property
    def is_linux(self) -> bool:
        return self.name == "linux"

    @property
    def title(self) -> str:
        return "Wine" if self.wine else _TITLES.get(self.name, "Linux")

    def why_no(self, count: str) -> str | None:
        """None if a sample that lacks the count is at fault itself."""
        if self.is_linux:
            return "this host has no /proc/self/smaps" if count in _FROM_SMAPS else None
        return f"{self.title} {_LACK_BY_COUNT[count]}" if count in _LACK_BY_COUNT else None
