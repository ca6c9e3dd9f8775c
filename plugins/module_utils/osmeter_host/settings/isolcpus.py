"""isolcpus and the user's own kernel arguments, which share one reboot."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import takewhile

from ..cpu_list import format_list, parse_list
from ..host import Host, HostError
from ..journal.entries import BOOT, Journal
from ..journal.replay import live_arguments, remember_live_arguments
from ..locality import DeviceNodes, device_nodes
from ..request import Request
from ..topology import isolated_cpus, place
from .boot_loaders import argument_name, find_boot_loader
from .cpu_frequency import AMD_PASSIVE, turbo_needs_passive_mode
from .step import Setting

# The arguments land in a shell program and a GRUB script; neither gives these a meaning.
PLAIN_ARGUMENT = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.,:=/+@%-]*")
PLAIN_CPU_LIST = re.compile(r"\d{1,4}(-\d{1,4})?(,\d{1,4}(-\d{1,4})?)*")
# The kernel keeps 2048 bytes of its command line, and the provider's part must fit too.
LONGEST_ARGUMENTS = 1024


def parse_kernel_args(value: object) -> list[str]:
    parts = value if isinstance(value, list) else [value or ""]
    arguments = []
    for part in parts:
        if not isinstance(part, str):
            raise HostError(f"osmeter_kernel_args holds {part!r}, which is not text")
        arguments += part.split()
    if len(" ".join(arguments)) > LONGEST_ARGUMENTS:
        raise HostError(f"osmeter_kernel_args is longer than {LONGEST_ARGUMENTS} characters")
    for argument in arguments:
        if not PLAIN_ARGUMENT.fullmatch(argument):
            raise HostError(
                f"osmeter_kernel_args holds {argument!r}; an argument starts with a letter or "
                "digit and may have only letters, digits and _ . , : = / + @ % -"
            )
    return list(dict.fromkeys(arguments))


def _named(name: str, arguments: list[str]) -> list[str]:
    return [argument for argument in arguments if argument_name(argument) == name]


def _flags_and_cpus(isolcpus: str) -> tuple[list[str], str]:
    words = isolcpus.partition("=")[2].split(",")
    flags = list(takewhile(re.compile(r"[a-z_]+").fullmatch, words[:-1]))
    return flags, ",".join(words[len(flags) :])


def _isolates(isolcpus: str) -> bool:
    """With other flags and no `domain`, the scheduler still puts any task on those CPUs."""
    flags = set(_flags_and_cpus(isolcpus)[0])
    return "domain" in flags or not flags & {"nohz", "managed_irq"}


class KernelArguments:
    def __init__(self, host: Host, request: Request, journal: Journal) -> None:
        self.host = host
        self.request = request
        self.journal = journal
        self.isolate = "isolcpus" in request.settings
        tuned = "kernel_args" in request.settings
        self.users = parse_kernel_args(request.kernel_args) if tuned else []
        self.live = live_arguments(journal)
        self.providers = [a for a in host.kernel_arguments() if a not in self.live]

    @cached_property
    def near(self) -> DeviceNodes:
        return device_nodes(self.host, self.request.address, self.request.data_dir)

    @cached_property
    def isolation(self) -> list[str]:
        """The kernel heeds only the first list for each flag, so one that is there stands."""
        if not self.isolate:
            return []
        given = _named("isolcpus", self.providers + self.users)
        if given:
            # Older kernels take a second isolcpus only for the same CPUs, and grubby replaces
            # the first, so ours repeats all of it.
            completed = given[0].replace("=", "=domain,", 1)
            return [next(filter(_isolates, given), completed)]
        if live := _named("isolcpus", self.live):
            return live[:1]
        cpus = [cpu for core in place(self.host, near=self.near).cores for cpu in core.cpus]
        return [f"isolcpus=managed_irq,domain,{format_list(cpus)}"] if cpus else []

    def cpus_to_isolate(self) -> list[int]:
        cpus = self._cpus_asked_for() if self.isolation else ""
        return parse_list(cpus) if PLAIN_CPU_LIST.fullmatch(cpus) else []

    def _for_turbo(self) -> list[str]:
        needed = AMD_PASSIVE in self.live or turbo_needs_passive_mode(self.host)
        asked = "turbo" in self.request.settings and not _named("amd_pstate", self.users)
        return [AMD_PASSIVE] if needed and asked else []

    @cached_property
    def wanted(self) -> list[str]:
        arguments = dict.fromkeys(self.isolation + self._for_turbo() + self.users)
        return [argument for argument in arguments if argument not in self.providers]

    def differs(self) -> bool:
        return set(self.wanted) != set(self.live)

    def why_not_possible(self) -> str:
        if reason := self.request.why_no_reboot(self.host):
            return reason
        loader = find_boot_loader(self.host, self.journal)
        if loader is None:
            return "no GRUB menu or grubby was found to add kernel arguments to"
        return loader.why_unsafe()

    def describe(self) -> str:
        if not self.wanted:
            return "reboot without the kernel arguments of an earlier run"
        return f"add `{' '.join(self.wanted)}` to the kernel command line, and reboot"

    def stage(self) -> None:
        """Make the next boot use the wanted arguments, or leave the boot loader as it was."""
        if self.journal.words(BOOT) == self.wanted:
            return
        remember_live_arguments(self.journal)
        self.journal.undo_or_raise(self.journal.select(BOOT))
        loader = find_boot_loader(self.host, self.journal)
        if loader and self.wanted:
            try:
                loader.add(self.wanted)
            except (HostError, OSError):
                self.journal.undo(self.journal.select(BOOT))
                raise

    def read_back(self, failure: str = "") -> list[Setting]:
        isolated = format_list(isolated_cpus(self.host)) or "none"
        settings = [Setting("isolcpus", found=isolated)]
        if self.isolation:
            settings[0].asked = self._cpus_asked_for()
        elif self.isolate:
            settings[0].asked, settings[0].note = "one core", "the machine has only one core"
        if self.users:
            settings.append(Setting("kernel_args", " ".join(self.users), self._users_in_force()))
        for setting in (each for each in settings if each.asked):
            setting.controlled = setting.asked == setting.found
            if not setting.controlled and not setting.note:
                setting.note = failure or "the kernel did not start with it"
        return settings

    def _cpus_asked_for(self) -> str:
        cpus = _flags_and_cpus(self.isolation[0])[1]
        if PLAIN_CPU_LIST.fullmatch(cpus):
            return format_list(parse_list(cpus))
        # The kernel has more forms, such as 2-N and 0-15:2/4, and is left to read them.
        live = self.isolation[0] in self.host.kernel_arguments()
        return format_list(isolated_cpus(self.host) if live else []) or cpus

    def _users_in_force(self) -> str:
        """Where the provider sets the same name later on the line, the provider's value wins."""
        running = self.host.kernel_arguments()
        last = {argument_name(argument): argument for argument in running}
        in_force = []
        for argument in self.users:
            winner = last.get(argument_name(argument))
            if winner:
                in_force.append(
                    argument if argument in running and winner in self.users else winner
                )
        return " ".join(in_force) or "none"
