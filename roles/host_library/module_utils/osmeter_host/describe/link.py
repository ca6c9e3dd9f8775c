"""The network interface that carries the test traffic."""

from __future__ import annotations

import os
import re
from typing import Any

from ..host import Host

PCI_NAME_FILES = ("/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids")


def interface_with(host: Host, address: str) -> str | None:
    if not address:
        return None
    listing = host.attempt("ip", "-oneline", "address", "show").output
    line = re.search(rf"^\d+: (\S+)\s+inet6? {re.escape(address)}[/ ]", listing, re.MULTILINE)
    return line[1] if line else None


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
    if interface is None:
        return {}
    folder = f"/sys/class/net/{interface}"
    # A bond or VLAN has the speed; the card is the device below it.
    cards = host.glob(f"{folder}/device") or host.glob(f"{folder}/lower_*/device")
    described = {"interface": interface, "address": address or None}
    if not cards:
        # veth and tun devices state a speed that nothing enforces.
        return {**described, "mtu": host.read_int(f"{folder}/mtu")}
    driver = host.path(f"{cards[0]}/driver")
    speed_mbits = host.read_int(f"{folder}/speed") or 0
    return {
        **described,
        "driver": os.path.basename(os.path.realpath(driver)) if driver.exists() else None,
        "model": _model(host, cards[0]),
        "speed_bits_per_s": speed_mbits * 10**6 if speed_mbits > 0 else None,
        "mtu": host.read_int(f"{folder}/mtu"),
    }
