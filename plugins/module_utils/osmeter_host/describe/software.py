"""The operating system, what it runs on, and the tools that it has."""

from __future__ import annotations

import os
import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ..cpu_list import CPU_ROOT
from ..host import Host

FAMILIES = {"debian": "debian", "ubuntu": "debian", "rhel": "redhat", "fedora": "redhat"}


def tool_version(host: Host, tool: dict[str, Any]) -> str | None:
    """None for a tool that is absent, or is only a wrapper, as Ubuntu's perf can be."""
    outcome = host.attempt(tool["program"], tool.get("version_option", "--version"), timeout_s=30)
    busybox = re.search(r"BusyBox v\S+", outcome.errors)
    if busybox:
        return busybox[0]
    if outcome.status != 0:
        return None
    version = re.search(r"(?<![A-Za-z\d])s?(\d+\.\d\S*|\d{8})", outcome.output)
    return version[1] if version else "unknown"


def describe_tools(host: Host, tools: list[dict[str, Any]]) -> dict[str, str]:
    with ThreadPoolExecutor() as pool:
        versions = pool.map(lambda tool: tool_version(host, tool), tools)
    return {tool["program"]: version for tool, version in zip(tools, versions) if version}


def _virtualization(host: Host, cpu_flags: list[str]) -> str | None:
    # It prints "none", with a failing status, on bare metal.
    detected = host.attempt("systemd-detect-virt").output.strip()
    if detected:
        return detected
    if "hypervisor" in cpu_flags:
        return "vm"
    # Only x86 has that flag, so only there does its absence mean bare metal.
    return "none" if "tsc" in cpu_flags else None


def describe_software(host: Host, cpu_flags: list[str]) -> dict[str, Any]:
    release = host.read_fields("/etc/os-release", "=")
    relatives = f"{release.get('ID', '')} {release.get('ID_LIKE', '')}".split()
    maker = (host.read(f"/sys/class/dmi/id/{name}") for name in ("sys_vendor", "product_name"))
    return {
        "hostname": host.read("/proc/sys/kernel/hostname"),
        "architecture": os.uname().machine,
        "system": " ".join(filter(None, maker)) or host.read("/proc/device-tree/model"),
        "virtualization": _virtualization(host, cpu_flags),
        "os": release.get("PRETTY_NAME"),
        "os_family": next((FAMILIES[name] for name in relatives if name in FAMILIES), None),
        "kernel_name": "Linux",
        "kernel": host.read("/proc/sys/kernel/osrelease"),
        "kernel_cmdline": host.read("/proc/cmdline"),
        "clocksource": host.read(
            "/sys/devices/system/clocksource/clocksource0/current_clocksource"
        ),
        "mitigations": {
            os.path.basename(name): state
            for name in host.glob(f"{CPU_ROOT}/vulnerabilities/*")
            if (state := host.read(name))
        },
    }
