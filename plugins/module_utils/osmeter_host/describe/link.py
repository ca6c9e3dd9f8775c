"""The network interface that carries the test traffic."""

from __future__ import annotations

import os
import re
from typing import Any

from ..host import Host

PCI_NAME_FILES = ("/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids")
# Where a node of CloudLab, or of any Emulab testbed, names its end of the control network.
CONTROL_INTERFACE_FILE = "/var/emulab/boot/controlif"


def addresses(host: Host) -> list[tuple[str, str]]:
    """Each one's interface, and ADDRESS/PREFIX. IPv6's link-local ones are of no use here."""
    listing = host.attempt("ip", "-oneline", "address", "show").output
    return re.findall(r"^\d+: (\S+)\s+inet6? (?!fe80:)(\S+)", listing, re.MULTILINE)


def interface_with(host: Host, address: str) -> str | None:
    return next((name for name, own in addresses(host) if own.split("/")[0] == address), None)


def _lower(host: Host, interface: str) -> list[str]:
    """What a VLAN, bond or bridge sends through now. A card has none."""
    folder = f"/sys/class/net/{interface}"
    if host.exists(f"{folder}/device"):
        return []
    if (host.read(f"{folder}/bonding/mode") or "").startswith("active-backup"):
        return (host.read(f"{folder}/bonding/active_slave") or "").split()
    names = [path.partition("/lower_")[2] for path in host.glob(f"{folder}/lower_*")]
    return [name for name in names if host.read(f"/sys/class/net/{name}/operstate") != "down"]


def cards_under(host: Host, interface: str) -> list[str]:
    """The devices that carry its traffic, however deep they lie."""
    below = [card for name in _lower(host, interface) for card in cards_under(host, name)]
    return host.glob(f"/sys/class/net/{interface}/device") or below


def _stream_mbits(host: Host, interface: str) -> int:
    """The most that one TCP stream gets, or 0 if unknown.

    Only a card's own figure is believed. A bond states the sum of its members, over which
    balance-rr alone spreads a stream, and a veth or tun states a speed that nothing enforces.
    """
    folder = f"/sys/class/net/{interface}"
    if host.exists(f"{folder}/device"):
        return max(0, host.read_int(f"{folder}/speed") or 0)
    speeds = [_stream_mbits(host, name) for name in _lower(host, interface)]
    stripes = (host.read(f"{folder}/bonding/mode") or "").startswith("balance-rr")
    return sum(speeds) if stripes else max(speeds, default=0)


def _default_interface(host: Host) -> str | None:
    route = re.search(r"^(\S+)\t0{8}\t", host.read("/proc/net/route") or "", re.MULTILINE)
    return route[1] if route else None


def _model(host: Host, device: str) -> str | None:
    vendor, product = ((host.read(f"{device}/{name}") or "")[2:] for name in ("vendor", "device"))
    if not host.exists(f"{device}/config") or not vendor or not product:
        return None
    pattern = rf"^{vendor}  (.+)\n(?:[\t#].*\n)*?\t{product}  (.+)$"
    for name in PCI_NAME_FILES:
        names = re.search(pattern, host.read(name) or "", re.MULTILINE)
        if names:
            return f"{names[1]} {names[2]}"
    return f"PCI {vendor}:{product}"


def describe_link(host: Host, address: str) -> dict[str, Any]:
    interface = interface_with(host, address)
    if interface in (None, "lo"):
        interface, address = _default_interface(host), ""
    return describe_interface(host, interface, address) if interface else {}


def describe_interface(host: Host, interface: str, address: str) -> dict[str, Any]:
    cards, mtu = cards_under(host, interface), host.read_int(f"/sys/class/net/{interface}/mtu")
    described = {"interface": interface, "address": address or None, "mtu": mtu}
    if not cards:
        return described
    driver = host.path(f"{cards[0]}/driver")
    return {
        **described,
        "driver": os.path.basename(os.path.realpath(driver)) if driver.exists() else None,
        "model": _model(host, cards[0]),
        "speed_bits_per_s": _stream_mbits(host, interface) * 10**6 or None,
    }
