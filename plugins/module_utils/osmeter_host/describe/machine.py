"""A whole machine, and the paths that are read for that, of which a kit brings back a copy."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ..cpu_list import CPU_ROOT
from ..host import Host
from ..journal.entries import Journal
from ..request import Request
from ..settings.isolcpus import KernelArguments
from ..settings.nfs import MOUNT_DIR
from ..settings.steps import KNOBS
from .cpu import describe_cpu
from .disk import describe_disk
from .memory import describe_memory
from .software import describe_software
from .sysctls import FILES, OF_DISK, OF_LINK, SYSCTLS, describe_sysctls

_COPIED = {
    "/etc": "os-release",
    "/proc": """cpuinfo meminfo cmdline self/mountinfo net/route device-tree/model
        irq/default_smp_affinity""",
    "/proc/sys/kernel": "hostname osrelease numa_balancing sched_rt_runtime_us",
    CPU_ROOT: """online isolated smt/active vulnerabilities/* intel_pstate/no_turbo cpufreq/boost
        cpufreq/policy*/boost cpufreq/policy*/scaling_governor
        intel_uncore_frequency/*/*_freq_khz intel_uncore_frequency/*/package_id""",
    f"{CPU_ROOT}/cpu[0-9]*": """topology/thread_siblings_list topology/physical_package_id
        topology/die_id regs/identification/midr_el1 acpi_cppc/nominal_freq
        cpufreq/base_frequency cpufreq/cpuinfo_max_freq""",
    f"{CPU_ROOT}/cpu[0-9]*/cache/index*": """level type size shared_cpu_list coherency_line_size
        ways_of_associativity""",
    f"{CPU_ROOT}/cpu[0-9]*/cpuidle/state*": "name latency disable",
    "/sys/devices/system": "node/node*/cpulist clocksource/clocksource0/current_clocksource",
    "/sys": """kernel/mm/transparent_hugepage/enabled firmware/dmi/entries/17-*/raw
        class/dmi/id/sys_vendor class/dmi/id/product_name class/bdi/*/read_ahead_kb""",
    "/sys/class/block/*": """partition size serial device/model device/serial device/vpd_pgb1
        device/device/current_link_speed device/device/current_link_width""",
    "/sys/class/block/*/queue": f"rotational scheduler logical_block_size {OF_DISK}",
    "/sys/class/net/*": f"""mtu speed operstate bonding/mode bonding/active_slave device/vendor
        device/device {OF_LINK}""",
}
_OF_SYSCTLS = {f"/proc/sys/{group.replace('.', '/')}": names for group, names in SYSCTLS.items()}
_NOTED = {
    "/dev": "mapper/*",
    "/sys": "dev/block/* class/block/*/slaves/* class/block/*/md/rd*/block",
    "/sys/class/net/*": "device device/config device/driver lower_*",
}


def _patterns(*tables: dict[str, str]) -> list[str]:
    return [f"{top}/{n}" for table in tables for top, names in table.items() for n in names.split()]


COPIED_PATHS = _patterns(_COPIED, _OF_SYSCTLS, FILES)
NOTED_PATHS = _patterns(_NOTED)
"""Of these it matters only that they exist, and where they lead."""


def describe_machine(
    host: Host, request: Request, measuring_cpus: list[int], link: dict[str, Any]
) -> dict[str, Any]:
    cpu, journal = describe_cpu(host, measuring_cpus[0]), Journal(host, entries=[])
    tuning = KernelArguments(host, request, journal).read_back()
    tuning += [knob(host, request, journal).read_back() for knob in KNOBS]
    return {
        **describe_software(host, cpu["flags"]),
        "measuring_cpus": measuring_cpus,
        "cpu": cpu,
        "memory": describe_memory(host),
        "disk": describe_disk(host, request.data_dir),
        "link": link,
        "sysctls": describe_sysctls(host, request.data_dir, link.get("interface"), MOUNT_DIR),
        "tuning": [asdict(setting) for setting in tuning],
    }
