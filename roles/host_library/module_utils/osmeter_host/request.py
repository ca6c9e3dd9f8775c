"""What a run asks of one host: the `osmeter_host_request` variable, typed."""

from __future__ import annotations

import ipaddress
import os
from dataclasses import dataclass, field
from typing import Any

from .host import Host, HostError


@dataclass(frozen=True)
class Client:
    address: str
    port: int  # the peer's; its iperf3 takes the next one


@dataclass(frozen=True)
class Request:
    tune: bool = False
    reboot: bool = False
    smt_off: bool = False
    realtime: bool = False
    kernel_args: str | list[str] = ""
    is_controller: bool = False
    controller_boot_id: str = ""
    needs: list[str] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)
    data_dir: str = ""
    remote_dir: str = ""
    address: str = ""
    server_address: str | None = None  # None on a host with no server
    server_data_dir: str = ""
    clients: list[Client] = field(default_factory=list)

    @classmethod
    def from_variable(cls, values: dict[str, Any]) -> Request:
        clients = [Client(address, int(port)) for address, port in values["clients"]]
        server = values["server_address"] if values["has_server"] else None
        known = {name: values[name] for name in values if name != "has_server"}
        return cls(**{**known, "clients": clients, "server_address": server})

    def shares_controller_kernel(self, host: Host) -> bool:
        same_boot = bool(self.controller_boot_id) and host.boot_id() == self.controller_boot_id
        return self.is_controller or same_boot

    def why_hands_off(self, host: Host) -> str:
        """Why nothing at all may be changed on this host; empty when it may."""
        if self.is_controller and not self.tune:
            return "the controller's own kernel is left alone unless osmeter_tune is true"
        if self.shares_controller_kernel(host) and not self.is_controller:
            return "the host shares the controller's kernel, which is left alone"
        if os.geteuid() != host.root.stat().st_uid:
            return "there is neither root nor sudo on this host"
        return ""

    def why_no_reboot(self, host: Host) -> str:
        if self.shares_controller_kernel(host):
            return "it needs a reboot, and the controller is never rebooted"
        return "" if self.reboot else "it needs a reboot, and osmeter_reboot is false"


def single_address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """One machine's address. An empty one, a wildcard or a network would let strangers in."""
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        address = None
    if address is None or address.is_unspecified or address.is_multicast or "%" in text:
        raise HostError(f"{text!r} is not the numeric address of one host")
    return address
