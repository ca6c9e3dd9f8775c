"""The changes that `osmeter ab` measures: how each is made, and how it is seen to be in force."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..host import PATH, Host, HostError
from ..journal.entries import ACCESS, Entry, Journal, open_journal
from ..journal.undo import read_value
from ..request import Request
from .boot_loaders import BootLoader, argument_name, find_boot_loader
from .isolcpus import KernelArguments, parse_kernel_args

State = dict[str, Any]
# The kernel does not take these back, or zeroes a twin that the journal knows nothing of.
_ONE_WAY = re.compile(
    r"/proc/sys/(kernel/(modules_disabled|kexec_load_\w+|unprivileged_bpf_disabled=1"
    r"|yama/ptrace_scope=3)|vm/(dirty(_background)?|overcommit)_(ratio|k?bytes)=.* from 0$)"
    r"|/sys/(kernel/security/lockdown=|devices/system/cpu/smt/control=forceoff)"
)


class Refused(HostError):
    """The change cannot be measured as it was asked for."""


@dataclass
class Change:
    """`--nothing`, and what the other kinds have in common."""

    host: Host
    request: Request
    value: str
    journal_path: str
    kernel_a: str = ""  # the release that was running before anything was changed

    def check(self) -> list[str]:
        """Raises Refused, or lists what will change on the host. Reads only."""
        return []

    def stage(self, journal: Journal, side: str) -> None:
        """Makes the next boot that side's."""

    def begin(self, context: State) -> None:
        """Before a block of visits. `context` is that of an unwrapped benchmark process."""
        self.plain = context

    def enter(self, side: str) -> list[str]:
        """Before each visit. Returns the words to put in front of the benchmark's command."""
        return []

    def observe(self, context: State) -> tuple[bool | None, State]:
        """After each visit: whether B was in force (None if neither side was), and the evidence."""
        return context != self.plain, context

    def end(self) -> None:
        """After the block, however it ended."""


class Wrap(Change):
    def check(self) -> list[str]:
        program = shlex.split(self.value)[0]
        if shutil.which(program, path=PATH) is None:
            raise Refused(
                f"--wrap starts {program}, which is no program there. Install it, or give its "
                "path. No shell reads the command: to set a variable, write `env NAME=VALUE`"
            )
        return []

    def enter(self, side: str) -> list[str]:
        return shlex.split(self.value) if side == "B" else []


class KernelValue(Change):
    """A sysctl or a file in /sys, as PATH=VALUE."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.path, _, self.wanted = self.value.partition("=")
        self.values = {"A": self._read(), "B": " ".join(self.wanted.split())}

    def _read(self) -> str | None:
        return read_value(self.host, self.path, as_written=True)

    def check(self) -> list[str]:
        path, (old, new) = self.path, self.values.values()
        real, trees = self.host.path(path).resolve(), map(self.host.path, ("/sys", "/proc/sys"))
        if not (real.is_file() and any(real.is_relative_to(tree.resolve()) for tree in trees)):
            raise Refused(f"Its kernel has no {path}. Check the spelling, or load its module")
        if old is None or "\n" in old or _ONE_WAY.match(f"{path}={new} from {old}"):
            raise Refused(f"{path} could not be put back as it was, so it is left alone")
        if old == new:
            raise Refused(f"{path} is {new} already, so A and B would be the same. Name another")
        # Naming the value is consent to change it on the controller, too.
        if reason := replace(self.request, tune_controller=True).why_read_only(self.host):
            raise Refused(f"{path} cannot be changed: {reason}")
        return [f"switch {path} between {old} and {new}"]

    def begin(self, context: State) -> None:
        """The kernel may spell B's value its own way, or round it."""
        self.check()
        try:
            self.enter("B")
        except OSError as error:
            raise Refused(f"{self.path} refused {self.wanted}: {error.strerror}") from error
        if self.before == self.values["A"]:
            raise Refused(
                f"{self.path} still reads {self.before} after {self.wanted} was written, so A and "
                "B would be the same. Name another value"
            )
        self.values["B"] = self.before

    def enter(self, side: str) -> list[str]:
        """Both sides are written, so that whatever a write sets off meets both alike."""
        undo = {"do": "put_value", "path": self.path, "value": self.values["A"], "as_written": True}
        entry = Entry(self.path, f"ab {self.path}", ACCESS, [undo], self.host.boot_id())
        with open_journal(self.host, path=self.journal_path) as journal:
            journal.record(entry)
            self.host.write(self.path, self.wanted if side == "B" else str(self.values["A"]))
        self.before = self._read()
        return []

    def observe(self, context: State) -> tuple[bool | None, State]:
        after, (a, b) = self._read(), self.values.values()
        return {(a, a): False, (b, b): True}.get((self.before, after)), {"value": after}

    def end(self) -> None:
        with open_journal(self.host, path=self.journal_path) as journal:
            journal.undo_or_raise([entry for entry in journal.entries if entry.step == self.path])


class BootChange(Change):
    def loader(self, journal: Journal) -> BootLoader:
        reason = self.request.why_read_only(self.host) if not self.request.is_controller else ""
        reason = reason or KernelArguments(self.host, self.request, journal).why_not_possible()
        loader = find_boot_loader(self.host, journal)
        if reason or loader is None:
            raise Refused(f"It cannot be booted with {self.value}: {reason}")
        return loader

    def state(self) -> State:
        flaws = self.host.glob("/sys/devices/system/cpu/vulnerabilities/*")
        found = {os.path.basename(path): self.host.read(path) for path in flaws}
        return {"kernel": self.host.release(), **found}


class KernelArgument(BootChange):
    def _last_of_their_names(self) -> list[str]:
        """Where a name is on the command line twice, the later one holds."""
        last = {argument_name(word): word for word in self.host.kernel_arguments()}
        return [last.get(argument_name(word), "") for word in self.value.split()]

    def check(self) -> list[str]:
        try:
            arguments = parse_kernel_args(self.value)
        except HostError as error:
            raise Refused(str(error).replace("osmeter_kernel_args", "--kernel-arg")) from error
        journal = Journal(self.host, path=self.journal_path)
        self.loader(journal)
        on_a = (
            self._last_of_their_names() + KernelArguments(self.host, self.request, journal).wanted
        )
        for argument in (argument for argument in arguments if argument in on_a):
            raise Refused(f"Side A would have {argument} too. Name another argument")
        if "isolcpus" in self.request.settings and "isolcpus" in map(argument_name, arguments):
            raise Refused("Tuning sets isolcpus on both sides. Set osmeter_tune_isolcpus to false")
        return [f"boot it by turns with and without `{self.value}`"]

    def stage(self, journal: Journal, side: str) -> None:
        tuned = "kernel_args" in self.request.settings
        words = parse_kernel_args(self.request.kernel_args) if tuned else []
        words += self.value.split() if side == "B" else []
        settings = [*self.request.settings, "kernel_args"]
        request = replace(self.request, settings=settings, kernel_args=words)
        KernelArguments(self.host, request, journal).stage()

    def begin(self, context: State) -> None:
        words, found = self.value.split(), self._last_of_their_names()
        for word, winner in zip(words, found):  # Python 3.9 has no `strict`
            if word != winner and word in self.host.kernel_arguments():
                raise Refused(
                    f"{winner} comes after {word} on its kernel command line, and overrides it. "
                    "Take that out of the boot loader's settings"
                )
        held = {word in found for word in words}
        self.in_force = held.pop() if len(held) == 1 else None
        self.evidence = {"arguments": " ".join(filter(None, found)) or "none", **self.state()}
        with suppress(HostError):
            listed = re.search(
                r"Unknown kernel command line parameters (.*)", self.host.run("dmesg")
            )
            unknown = set(words) & set(re.split(r'[\s"]', listed[1]) if listed else [])
            self.evidence["unknown to the kernel"] = " ".join(sorted(unknown)) or "none"

    def observe(self, context: State) -> tuple[bool | None, State]:
        return self.in_force, self.evidence


class Kernel(BootChange):
    def check(self) -> list[str]:
        loader, running = (
            self.loader(Journal(self.host, path=self.journal_path)),
            self.host.release(),
        )
        if self.value == running:
            raise Refused(f"It runs Linux {running} already, which is side A. Name another kernel")
        try:
            for release in (running, self.value):
                loader.one_boot_command(release)
        except HostError as error:
            names = self.host.glob("/boot/vmlinuz-*")
            installed = ", ".join(name.partition("vmlinuz-")[2] for name in names) or "none"
            raise Refused(
                f"Linux {release} cannot be booted: {error}. Installed: {installed}"
            ) from error
        return [f"boot it by turns into Linux {running} and {self.value}"]

    def stage(self, journal: Journal, side: str) -> None:
        self.loader(journal).boot_once(self.value if side == "B" else self.kernel_a, self.kernel_a)

    def begin(self, context: State) -> None:
        self.evidence = self.state()

    def observe(self, context: State) -> tuple[bool | None, State]:
        return {self.kernel_a: False, self.value: True}.get(self.evidence["kernel"]), self.evidence


KINDS: dict[str, type[Change]] = {
    "nothing": Change,
    "wrap": Wrap,
    "sysctl": KernelValue,
    "sysfs": KernelValue,
    "kernel-arg": KernelArgument,
    "kernel": Kernel,
}
