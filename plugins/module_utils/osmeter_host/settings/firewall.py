"""Opens a server's ports to each of its clients alone. No firewall is turned on or off."""

from __future__ import annotations

import ipaddress
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

from ..describe.link import interface_with
from ..host import Host
from ..journal.entries import ACCESS
from ..request import single_address
from .step import Step


@dataclass(frozen=True)
class Opening:
    address: str
    ports: tuple[int, ...]
    proto: str
    zone: str = ""  # firewalld's

    def __str__(self) -> str:
        zone = f" (zone {self.zone})" if self.zone else ""
        return f"{self.proto.upper()} {', '.join(map(str, self.ports))} to {self.address}{zone}"


class Frontend(ABC):
    name: str
    survives_reboot: bool

    def __init__(self, host: Host, own_address: str) -> None:
        self.host = host
        self.own_address = own_address

    @abstractmethod
    def closed(self, openings: list[Opening]) -> list[Opening]:
        """The parts of these that no rule of the same wording allows yet."""

    @abstractmethod
    def commands(self, opening: Opening) -> tuple[list[str], list[str]]:
        """The command that opens it, and the one that closes it again."""


class Ufw(Frontend):
    name = "ufw"
    survives_reboot = True

    def closed(self, openings: list[Opening]) -> list[Opening]:
        rules = [line.split()[:3] for line in self.host.run("ufw", "status").splitlines()]
        wording = {o: [f"{self._ports(o)}/{o.proto}", "ALLOW", o.address] for o in openings}
        return [opening for opening in openings if wording[opening] not in rules]

    @staticmethod
    def _ports(opening: Opening) -> str:
        return ",".join(map(str, opening.ports))

    def commands(self, opening: Opening) -> tuple[list[str], list[str]]:
        rule = ["allow", "proto", opening.proto, "from", opening.address]
        rule += ["to", "any", "port", self._ports(opening)]
        # First in the list, where no rule that denies can hide it.
        return ["ufw", "prepend", *rule, "comment", "osmeter"], ["ufw", "delete", *rule]


class Firewalld(Frontend):
    """Runtime rules only: its permanent configuration is never written."""

    name = "firewalld"
    survives_reboot = False

    def _zones(self, address: str) -> list[str]:
        """Every zone that may take that client's packets. Their priorities decide which one does.

        --get-zone-of-source will not do: it compares text, and so misses a subnet.
        """
        interface = interface_with(self.host, self.own_address)
        zone, of_interface, of_source = "", "", []
        for line in self.host.run("firewall-cmd", "--get-active-zones").splitlines():
            first, *bound = line.split() or [""]
            if not line.startswith(" "):
                zone = first
            elif first == "interfaces:" and interface in bound:
                of_interface = zone
            elif first == "sources:" and any(_may_hold(source, address) for source in bound):
                of_source.append(zone)
        last = of_interface or self.host.run("firewall-cmd", "--get-default-zone").strip()
        return list(dict.fromkeys([*of_source, last]))

    @staticmethod
    def _rule(opening: Opening, port: int) -> str:
        family = f"ipv{single_address(opening.address).version}"
        source = f'family="{family}" source address="{opening.address}"'
        return f'rule {source} port port="{port}" protocol="{opening.proto}" accept'

    def closed(self, openings: list[Opening]) -> list[Opening]:
        closed = []
        for opening in openings:
            for zone in self._zones(opening.address):
                listed = self.host.run("firewall-cmd", f"--zone={zone}", "--list-rich-rules")
                ports = [p for p in opening.ports if self._rule(opening, p) not in listed]
                if ports:
                    closed.append(replace(opening, ports=tuple(ports), zone=zone))
        return closed

    def commands(self, opening: Opening) -> tuple[list[str], list[str]]:
        start = ["firewall-cmd", f"--zone={opening.zone}"]
        rules = [self._rule(opening, port) for port in opening.ports]
        return (
            [*start, *(f"--add-rich-rule={rule}" for rule in rules)],
            [*start, *(f"--remove-rich-rule={rule}" for rule in rules)],
        )


def _may_hold(source: str, address: str) -> bool:
    try:
        return single_address(address) in ipaddress.ip_network(source, strict=False)
    except ValueError:  # an ipset or a MAC address
        return True


def active_frontend(host: Host, own_address: str) -> Frontend | None:
    if host.which("ufw") and host.read_fields("/etc/ufw/ufw.conf", "=").get("ENABLED") == "yes":
        return Ufw(host, own_address)
    if host.attempt("firewall-cmd", "--state").status == 0:
        return Firewalld(host, own_address)
    return None


class Firewall(Step):
    name = "firewall"
    target = "open to the peer"

    @cached_property
    def frontend(self) -> Frontend | None:
        return active_frontend(self.host, self.request.address) if self.wanted else None

    @cached_property
    def closed(self) -> list[Opening]:
        wanted = {"tcp": self.request.open_ports, "udp": self.request.open_udp_ports}
        openings = [
            Opening(str(single_address(address)), tuple(sorted(map(int, ports))), proto)
            for proto, clients in wanted.items()
            for address, ports in clients.items()
        ]
        return self.frontend.closed(openings) if self.frontend else []

    def asked(self) -> str | None:
        return self.target if self.frontend else None

    def found(self) -> str | None:
        return "closed" if self.closed else self.target

    def describe(self) -> str:
        frontend = self.frontend.name if self.frontend else "the firewall"
        return f"open {' and '.join(map(str, self.closed))} in {frontend}"

    def change(self) -> None:
        if self.frontend is None:
            return
        for opening in self.closed:
            opens, closes = self.frontend.commands(opening)
            undo = {"do": "run", "command": closes, "harmless": "not running"}
            self.record(str(opening), ACCESS, undo, this_boot=not self.frontend.survives_reboot)
            self.host.run(*opens)
        del self.closed
