"""What may be published of a kernel's command line."""

import re

from osmeter.bundle.scrubber import REDACTED

_ARGUMENT = re.compile(r'(?:"[^"]*"?|[^\s"])+')
# These affect timing, and take only numbers and the kernel's own keywords.
_TUNING = re.compile(
    r"isolcpus|nohz|nohz_full|rcu_nocbs|rcu_nocb_poll|irqaffinity|skew_tick|preempt|threadirqs"
    r"|(?:intel|amd)_(?:pstate|iommu|prefcore)|(?:intel_idle|processor)\.max_cstate|idle"
    r"|cpuidle\.(?:off|governor)|cpufreq\.(?:off|default_governor)|tsc|clocksource|hpet"
    r"|iommu(?:\.strict|\.passthrough)?|(?:default_)?hugepagesz|hugepages|transparent_hugepage"
    r"|numa|numa_balancing|nosmt|maxcpus|nr_cpus|mem|elevator|pcie_aspm|zswap\.enabled"
    r"|nvme_core\.default_ps_max_latency_us|mitigations|(?:no|k)?pti|(?:no)?spectre_(?:v1|v2|bhi)"
    r"|spectre_v2_user|(?:no)?spec_store_bypass_disable|spec_rstack_overflow|l1tf|mds|tsx|srbds"
    r"|tsx_async_abort|retbleed|mmio_stale_data|gather_data_sampling|reg_file_data_sampling"
    r"|nokaslr|nopcid|nosmap|nosmep|init_on_alloc|init_on_free|randomize_kstack_offset|audit"
    r"|selinux|apparmor|nmi_watchdog|nowatchdog|nosoftlockup|mce|psi|split_lock_detect"
    r"|systemd\.unified_cgroup_hierarchy|cgroup_disable|cgroup_enable|ro|rw|quiet|splash|rhgb"
)


def tuning_arguments(cmdline: str) -> list[str]:
    """Any other argument, or its value, may name a disk, a server, the machine or its owner."""
    return [each for each in _ARGUMENT.findall(cmdline) if _TUNING.fullmatch(each.split("=")[0])]


def public_arguments(cmdline: str) -> str:
    kept = tuning_arguments(cmdline)
    return " ".join(kept if kept == cmdline.split() else [REDACTED, *kept])
