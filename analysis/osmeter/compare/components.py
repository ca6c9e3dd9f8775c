"""The parts of a machine on which a row's figure depends, and the part that each sysctl tunes."""

import re
from typing import Literal

from osmeter.catalog.discovery import spec_of
from osmeter.params import Params

Component = Literal[
    "cpu", "kernel", "memory", "disk", "link", "network", "tcp", "connections", "nfs", "paging",
    "scheduler",
]  # fmt: skip

# Roughly from the widest to the narrowest.
ROWS_OF: dict[Component, str] = {
    "cpu": "any row",
    "kernel": "rows that enter the kernel",
    "scheduler": "rows that start or wake a task",
    "paging": "memory, file and task creation rows",
    "memory": "memory rows and the file cache",
    "disk": "rows that read the disk",
    "link": "remote rows",
    "network": "network and NFS rows",
    "tcp": "TCP and NFS rows",
    "connections": "TCP setup and teardown",
    "nfs": "NFS rows",
}

# The first pattern that fits the start of the name holds.
_TUNED_BY: dict[str, Component] = {
    r"net\.core\.bpf_|kernel\.bpf_": "kernel",  # a seccomp filter runs at every system call
    r"net\.ipv4\.(tcp_(sync|fastopen|max_syn|max_tw|tw_)|ip_local)|net\.core\.somax": "connections",
    r"net\.ipv4\.tcp_|net\.core\.(high_order|max_skb|skb_defer|mem_pcpu|bypass)": "tcp",
    r"link/|net\.core\.(busy_|default_qdisc|gro_)": "link",  # loopback has no queue and no card
    r"net\.|/sys/class/net/": "network",
    r"nfs/|sunrpc\.|/proc/fs/nfsd/": "nfs",
    r"disk/": "disk",
    r"vm\.|/sys/kernel/mm/|kernel\.randomize_va_space": "paging",
    r"kernel\.(sched_|task_delayacct|timer_migration)|/sys/kernel/(debug/)?sched": "scheduler",
}
_SCHEDULED = ("switch", "ipc.", "wakeup", "noise")


def component_tuned_by(sysctl: str) -> Component:
    return next((part for start, part in _TUNED_BY.items() if re.match(start, sysctl)), "cpu")


def components_of(metric: str, params: Params) -> set[Component]:
    spec = spec_of(metric, params)
    if spec is None:
        return {"cpu"}
    network, files, creates = "peer" in spec.needs, "data_dir" in spec.needs, "task." in metric
    disk = (
        files
        and params.get("kind") != "minor"
        and params.get("server_cache") != "warm"
        and spec.metrics[metric].unit != "B"
    )
    uses: dict[Component, bool] = {
        "cpu": True,
        "kernel": spec.enters_kernel,
        "memory": spec.section == "memory" or spec.metrics[metric].unit == "B",
        "disk": disk,
        "link": network and params.get("path") != "loopback",
        "network": network,
        "tcp": network and params.get("proto", "tcp") == "tcp",
        "connections": metric in ("net.setup", "net.teardown", "net.close"),
        "nfs": "nfs" in spec.needs,
        "paging": spec.section == "memory" or files or creates,
        "scheduler": network or disk or creates or any(word in metric for word in _SCHEDULED),
    }
    return {part for part, used in uses.items() if used}
