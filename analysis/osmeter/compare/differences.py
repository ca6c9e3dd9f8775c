"""What differs between two machines and builds, and which rows each difference could explain."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from osmeter.bundle.cmdline import tuning_arguments
from osmeter.bundle.machine import Machine
from osmeter.bundle.manifest import Manifest
from osmeter.bundle.opening import Bundle
from osmeter.bundle.scrubber import REDACTED
from osmeter.bundle.sysctls import changed_sysctls
from osmeter.compare.components import ROWS_OF, Component, component_tuned_by, components_of
from osmeter.params import Params
from osmeter.report.wording import some
from osmeter.units import format_quantity, format_size

_SAME_CLOCK_WITHIN = 0.03
_SAME_MEMORY_WITHIN = 0.05  # the total moves a little with each kernel
# These name a disk, an image or a console, differ between any two hosts, and change no timing.
_IRRELEVANT_ARGUMENT = re.compile(
    r"(BOOT_IMAGE|initrd|root\w*|resume|console|earlycon|ip|rd\.[\w.]+|ro|rw|quiet|splash|rhgb)"
    r"(=.*)?|.*=redacted"
)
# A server reads files only for NFS, and all else that it does is for a remote row.
_ON_SERVER: dict[Component, Component] = {
    "disk": "nfs",
    "paging": "nfs",
    "cpu": "link",
    "kernel": "link",
    "network": "link",
    "scheduler": "link",
}


class Setup(NamedTuple):
    """One measured host of a bundle, with its server and the build that ran there."""

    machine: Machine
    server: Machine | None
    manifest: Manifest
    core_hz: float | None = None  # as measured


class Difference(Struct, frozen=True):
    # CPU, clock, memory, kernel, mitigations, tuning, sysctl, disk, link, server, binary or run
    topic: str
    what: str
    a: str
    b: str
    part: Component

    def could_explain(self, metric: str, params: Params) -> bool:
        uses = components_of(metric, params)
        return self.part in uses and (self.topic != "server" or "link" in uses)

    def reach(self) -> str:
        """The rows that it could affect, in words."""
        remote = self.topic == "server" and self.part not in ("link", "nfs")
        return ROWS_OF[self.part] + (", if remote" if remote else "")

    def __str__(self) -> str:
        return f"{self.what}: {self.a} → {self.b}"


def setup_of(bundle: Bundle, host: str, with_clock: bool = True) -> Setup:
    """Without the clock, only the manifest and the machines are read."""
    core_hz = bundle.core_hz(host) if with_clock else None
    return Setup(bundle.machine(host), bundle.server(host), bundle.manifest, core_hz)


def clocks_differ(a_hz: float | None, b_hz: float | None) -> bool:
    return _apart(a_hz, b_hz, _SAME_CLOCK_WITHIN)


def differences(a: Setup, b: Setup) -> list[Difference]:
    """A fact that one side does not know is no difference. Names and addresses never are."""
    facts = {(topic, what): value for topic, what, value, _ in _facts(b)}
    found = [
        Difference(topic, what, str(value), str(facts[topic, what]), part)
        for topic, what, value, part in _facts(a)
        if value is not None and facts.get((topic, what)) not in (None, value)
    ]
    return [*_amounts(a, b), *found, *_kernel_arguments(a.machine, b.machine), *_sysctls(a, b)]


def _sysctls(a: Setup, b: Setup) -> Iterator[Difference]:
    for name, values in changed_sysctls(a.machine, b.machine).items():
        yield Difference("sysctl", name, *values, component_tuned_by(name))
    if a.server and b.server:
        for name, values in changed_sysctls(a.server, b.server).items():
            part = component_tuned_by(name)
            part = _ON_SERVER.get(part, part)
            yield Difference("server", f"Server's {name}", *values, part)


def sysctls_not_compared(a: Setup, b: Setup) -> Iterator[str]:
    """What is not known to be the same, though it is no difference."""
    for whose, one, other in (("", a.machine, b.machine), ("server's ", a.server, b.server)):
        if one is None or other is None:
            continue
        if one.sysctls is None or other.sysctls is None:
            silent = [letter for letter, m in (("A", one), ("B", other)) if m.sysctls is None]
            yield f"The {whose}sysctls were not recorded in {' or '.join(silent)}, and may differ."
            continue
        pairs = {n: (one.sysctls.get(n), other.sysctls.get(n)) for n in one.sysctls | other.sysctls}
        if names := [name for name, pair in pairs.items() if None in pair or REDACTED in pair]:
            yield f"Of the {whose}sysctls, these are absent or redacted on a side: {some(names)}."


def _apart(a: float | None, b: float | None, within: float) -> bool:
    return bool(a and b and max(a, b) > min(a, b) * (1 + within))


def _amounts(a: Setup, b: Setup) -> Iterator[Difference]:
    if clocks_differ(a.core_hz, b.core_hz):
        one, other = (format_quantity(side.core_hz or 0, "Hz") for side in (a, b))
        yield Difference("clock", "Measured core clock", one, other, "cpu")
    totals = a.machine.memory.total_bytes, b.machine.memory.total_bytes
    if _apart(*totals, _SAME_MEMORY_WITHIN):
        one, other = (format_size(total or 0) for total in totals)
        yield Difference("memory", "Memory", one, other, "memory")


def _kernel_arguments(a: Machine, b: Machine) -> Iterator[Difference]:
    if a.kernel_cmdline is None or b.kernel_cmdline is None:
        return
    words = a.kernel_cmdline.split(), b.kernel_cmdline.split()
    if "redacted" in words[0] + words[1]:  # only what redacting keeps can be compared
        words = tuning_arguments(a.kernel_cmdline), tuning_arguments(b.kernel_cmdline)
    hidden = {word.partition("=")[0] for word in words[0] + words[1] if word.endswith("=redacted")}
    one, other = (
        {
            w
            for w in side
            if not _IRRELEVANT_ARGUMENT.fullmatch(w) and w.partition("=")[0] not in hidden
        }
        for side in words
    )
    if one != other:
        only = (" ".join(sorted(own)) or "none" for own in (one - other, other - one))
        yield Difference("tuning", "Kernel arguments not shared", next(only), next(only), "cpu")


_Fact = tuple[str, str, object, Component]


def _facts(setup: Setup) -> Iterator[_Fact]:
    machine = setup.machine
    yield from _processor(machine)
    yield from _system(machine)
    yield from _disk("disk", "Disk", machine)
    yield from _link("link", "Link", machine)
    yield "server", "Server", "present" if setup.server else "none", "link"
    if server := setup.server:
        yield "server", "Server's CPU", server.cpu.model, "link"
        yield "server", "Server's kernel", server.kernel, "link"
        yield from ((*fact[:3], "link") for fact in _disk("server", "Server's disk", server))
        yield from _link("server", "Server's link", server)
    yield from _build(setup.manifest, machine)


def _processor(machine: Machine) -> Iterator[_Fact]:
    cpu, memory = machine.cpu, machine.memory
    yield "CPU", "CPU", cpu.model, "cpu"
    yield "CPU", "Architecture", machine.architecture, "cpu"
    yield "CPU", "Virtualization", machine.virtualization, "cpu"
    yield "CPU", "Microcode", cpu.microcode, "cpu"
    yield "CPU", "Measuring CPUs", len(machine.measuring_cpus) or None, "cpu"
    yield "clock", "Highest clock", cpu.max_hz and format_quantity(cpu.max_hz, "Hz"), "cpu"
    uncore = cpu.uncore_max_hz and format_quantity(cpu.uncore_max_hz, "Hz")
    yield "clock", "Highest uncore clock", uncore, "memory"
    yield "tuning", "C1E", {True: "on", False: "off", None: None}[cpu.c1e], "cpu"
    for level, size in cpu.data_cache_sizes().items():
        yield "CPU", f"L{level} cache", format_size(size), "memory"
    yield "memory", "Memory type", memory.kind, "memory"
    rate = memory.transfers_per_s
    yield "memory", "Memory speed", rate and f"{rate / 1e6:.0f} MT/s", "memory"
    yield "memory", "Memory channels", memory.channels, "memory"
    yield "memory", "Page size", memory.page_bytes and format_size(memory.page_bytes), "cpu"
    yield "memory", "Transparent huge pages", memory.transparent_huge_pages, "memory"


def _system(machine: Machine) -> Iterator[_Fact]:
    yield "kernel", "Kernel", machine.kernel, "kernel"
    yield "kernel", "Distribution", machine.os, "kernel"
    yield "kernel", "Clock source", machine.clocksource, "kernel"
    for name, state in machine.mitigations.items():
        yield "mitigations", f"Mitigation {name}", state, "kernel"
    for setting in machine.tuning:
        yield "tuning", f"Tuning {setting.name}", setting.found, "cpu"


def _disk(topic: str, name: str, machine: Machine) -> Iterator[_Fact]:
    disk = machine.disk
    medium = None if disk.rotational is None else "rotating" if disk.rotational else "solid state"
    yield topic, name, disk.model, "disk"
    yield topic, f"{name} medium", medium, "disk"
    yield topic, f"{name} bus", disk.bus, "disk"
    yield topic, f"{name} file system", disk.filesystem, "disk"
    yield topic, f"{name} scheduler", disk.scheduler, "disk"


def _link(topic: str, name: str, machine: Machine) -> Iterator[_Fact]:
    link, speed = machine.link, machine.link.speed_bits_per_s
    yield topic, f"{name} adapter", link.model, "link"
    yield topic, f"{name} driver", link.driver, "link"
    yield topic, f"{name} speed", speed and f"{speed / 1e9:g} Gb/s", "link"
    yield topic, f"{name} MTU", link.mtu, "link"


def _build(manifest: Manifest, machine: Machine) -> Iterator[_Fact]:
    digest = manifest.binary_sha256.get(machine.architecture or "")
    limit = manifest.parameters.cache_limit_bytes
    yield "binary", "Binary (sha256)", digest and digest[:12], "cpu"
    for name, own in manifest.user_experiments.items():
        yield "binary", f"Code of {name} (sha256)", own.sha256[:12], "cpu"
    yield "binary", "Compiler", manifest.compiler, "cpu"
    yield "binary", "Compiler flags", " ".join(manifest.flags) or None, "cpu"
    yield "run", "Profile", manifest.profile, "cpu"
    yield "run", "File cache limit", format_size(limit) if limit else "the profile's", "memory"
