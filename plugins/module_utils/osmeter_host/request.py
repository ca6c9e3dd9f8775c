"""What is asked of a host: a task's arguments, and what the action plugin adds to them."""

from __future__ import annotations

import ipaddress
import os
from dataclasses import dataclass, field
from typing import Any

from .host import Host, HostError


@dataclass(frozen=True)
class Request:
    settings: list[str] = field(default_factory=list)  # the names of those to make
    reboot: bool = False
    smt_off: bool = False
    kernel_args: str | list[str] = ""
    tools: list[dict[str, Any]] = field(default_factory=list)  # as in crosscheck_tools/*.yml
    needs: list[str] = field(default_factory=list)  # those of the experiments' specs
    data_dir: str = ""
    remote_dir: str = ""
    address: str = ""
    peer_address: str = ""
    open_ports: dict[str, list[int]] = field(default_factory=dict)  # by a client's address
    open_udp_ports: dict[str, list[int]] = field(default_factory=dict)
    export_to: list[str] = field(default_factory=list)
    mount_from: str = ""
    export_dir: str = ""  # on the host of `mount_from`

    is_controller: bool = False
    tune_controller: bool = False
    controller_boot_id: str = ""

    def _shares_controller_kernel(self, host: Host) -> bool:
        same_boot = bool(self.controller_boot_id) and host.boot_id() == self.controller_boot_id
        return self.is_controller or same_boot

    def why_read_only(self, host: Host) -> str:
        """Why nothing at all may be changed on this host; empty when it may."""
        if self.is_controller and not self.tune_controller:
            return "the controller's own kernel is left alone unless osmeter_tune is true"
        if self._shares_controller_kernel(host) and not self.is_controller:
            return "the host shares the controller's kernel, which is left alone"
        if os.geteuid() != host.root.stat().st_uid:
            return "there is neither root nor sudo on this host"
        return ""

    def why_no_reboot(self, host: Host) -> str:
        if self._shares_controller_kernel(host):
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
