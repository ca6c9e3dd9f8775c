"""Judges the link between a client and its server, from what preflight found on the two."""

from collections.abc import Iterator
from ipaddress import ip_interface

from osmeter.errors import Finding
from osmeter.run.findings import Findings, Network
from osmeter.run.state import NFS_PORT, Problem, Run

_USE_ANOTHER = "Set osmeter_address on both hosts to their addresses on the experiment network"


class PairLink:
    def __init__(self, run: Run, name: str, findings: dict[str, Findings]) -> None:
        self._name, self._client = name, run.hosts[name]
        self._server = self._client.peer
        self._address = run.hosts[self._server].address
        self._is_used = "peer" in run.needs
        self._address_was_chosen = bool(run.hosts[self._server].variables.address)
        own, theirs = findings[name], findings[self._server]
        self._own, self._theirs = own.checked.network, theirs.checked.network
        ports = [] if own.connected.blocked is None else self._client.ports_to_try
        if "nfs" in {*own.checked.missing, *theirs.checked.missing}:
            ports = [port for port in ports if port != NFS_PORT]
        # Whatever has the NFS port is an NFS server, which the run can use.
        self._taken = [p for p in ports if p in theirs.listening.taken and p != NFS_PORT]
        failed = {port: why for port, why in own.connected.blocked or [] if port in ports}
        self._to_open = [port for port in failed if port in self._theirs.ports_to_open]
        self._blocked = {port: why for port, why in failed.items() if port not in self._to_open}
        self._open = [port for port in ports if port not in (*failed, *self._taken)]
        self._udp_taken, self._drops_udp = theirs.listening.udp_taken, own.connected.drops_udp

    def why_no_udp(self) -> str:
        port = self._client.port + 1
        if port in self._udp_taken:
            return f"another program has UDP {port} on {self._server}. Set osmeter_base_port."
        if self._drops_udp and port not in self._theirs.udp_ports_to_open:
            return (
                f"UDP {port} on {self._server} does not answer. Allow it, and its replies, in the "
                "firewalls of both hosts and of the provider."
            )
        return ""

    def why_unusable(self, port: int) -> str:
        if self._taken:  # the peer does not start without both of its ports
            return f"another program has {_tcp(self._taken)} on {self._server}."
        return f"TCP {port} to {self._server} is blocked." if port in self._blocked else ""

    def problems(self) -> Iterator[Problem]:
        if self._taken:
            text = (
                f"Another program listens on {_tcp(self._taken)}, so the remote rows of "
                f"{self._name} will fail. Stop it, or choose other ports with osmeter_base_port."
            )
            yield Problem(self._server, text, Finding.exit_status)
        if self._blocked:
            causes = "; ".join(dict.fromkeys(self._blocked.values()))
            text = (
                f"It cannot reach {self._server} at {self._address} on "
                f"{_tcp(list(self._blocked))} ({causes}), "
                "so the remote rows that need that will be lost. Allow it in the firewalls of "
                "both hosts and of the provider, or check osmeter_address."
            )
            yield Problem(self._name, text, Finding.exit_status)
        if self._is_used and (warning := self._wrong_network()):
            yield Problem(self._name, warning, status=0)

    def _wrong_network(self) -> str:
        ends = (self._own, self._theirs)
        others = self._other_shared_addresses()
        if any(end.link.interface == (end.control_interface or "") for end in ends):
            fix = f": {others}" if others else ". They have none: add a link to the profile first"
            return (
                f"The test traffic to {self._server} would cross the testbed's shared control "
                f"network, which CloudLab and Emulab forbid. {_USE_ANOTHER}{fix}."
            )
        if others and not self._address_was_chosen:
            return (
                f"The test traffic to {self._server} would cross the network that SSH uses, which "
                f"may be shared or billed, though the two have another. {_USE_ANOTHER}: {others}."
            )
        return ""

    def _other_shared_addresses(self) -> str:
        def unused(end: Network) -> list[str]:
            in_use = (end.link.interface, end.control_interface)
            return [address for interface, address in end.addresses if interface not in in_use]

        # Where both have the same address, as on docker0, each has a network of its own.
        return ", or ".join(
            f"{own.ip} on {self._name} and {theirs.ip} on {self._server}"
            for own in map(ip_interface, unused(self._own))
            for theirs in map(ip_interface, unused(self._theirs))
            if own.network == theirs.network and own.ip != theirs.ip
        )

    def working_ports(self) -> Iterator[str]:
        server = f"{self._server} at {self._address}"
        speeds = [end.link.speed_bits_per_s or 0 for end in (self._own, self._theirs)]
        if self._open:
            speed = f" One stream gets up to {min(speeds) / 1e9:g} Gbit/s." if all(speeds) else ""
            yield f"{self._name}: reaches {server} on {_tcp(self._open)}.{speed}"
        if self._to_open:
            yield (
                f"{self._name}: {self._theirs.firewall} on {server} is still closed on "
                f"{_tcp(self._to_open)}. That is no problem: the run opens it. A provider's "
                "firewall in front of it would show only then."
            )


def _tcp(ports: list[int]) -> str:
    return f"TCP {', '.join(map(str, ports))}"
