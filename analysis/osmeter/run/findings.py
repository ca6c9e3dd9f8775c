"""What preflight found on one host, typed."""

import msgspec
from msgspec import Struct, field

from osmeter.bundle.machine import Disk, Link, Machine, Memory
from osmeter.run.state import View


class HostProblem(Struct):
    problem: str
    fix: str
    fatal: bool


class Network(Struct, kw_only=True):
    link: Link = field(default_factory=Link)
    addresses: list[tuple[str, str]] = field(default_factory=list)  # interface, ADDRESS/PREFIX
    control_interface: str | None = None
    firewall: str = ""  # ufw or firewalld, if the run will open it
    ports_to_open: list[int] = field(default_factory=list)
    udp_ports_to_open: list[int] = field(default_factory=list)


class Checked(Struct, kw_only=True):
    problems: list[HostProblem] = field(default_factory=list)
    planned_changes: list[str] | None = None  # None if the host was not checked
    missing: dict[str, str] = field(default_factory=dict)  # features and tools, with the fix
    network: Network = field(default_factory=Network)
    memory: Memory = field(default_factory=Memory)
    disk: Disk = field(default_factory=Disk)

    def machine(self) -> Machine:
        """As much of it as space and time depend on."""
        return Machine(host="", memory=self.memory, disk=self.disk)


class Listening(Struct):
    taken: list[int] = field(default_factory=list)
    udp_taken: list[int] = field(default_factory=list)


class Connected(Struct):
    blocked: list[tuple[int, str]] | None = None  # each port and why; None if none was tried
    ignores_echoes: bool = False
    drops_udp: bool = False


class Findings(Struct, kw_only=True):
    checked: Checked = field(default_factory=Checked, name="check_result")
    listening: Listening = field(default_factory=Listening, name="listen_result")
    connected: Connected = field(default_factory=Connected, name="connect_result")


def findings_of(view: View) -> dict[str, Findings]:
    return msgspec.convert(view.variables, dict[str, Findings])
