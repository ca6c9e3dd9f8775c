"""The kernel's settings that bear on a measured row: sysctls, and their like in sysfs.

Each is named here, never found by a pattern, since keys and addresses lie among them. One that
this kernel lacks, or this user may not read, is left out.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..host import Host
from .disk import disks_under, mount_under

SYSCTLS = {
    "net.ipv4": """
        tcp_rmem tcp_wmem tcp_mem tcp_moderate_rcvbuf tcp_rcvbuf_low_rtt tcp_adv_win_scale
        tcp_window_scaling tcp_shrink_window tcp_congestion_control tcp_slow_start_after_idle
        tcp_no_metrics_save tcp_limit_output_bytes tcp_notsent_lowat tcp_autocorking
        tcp_min_tso_segs tcp_tso_rtt_log tcp_pacing_ss_ratio tcp_pacing_ca_ratio tcp_sack
        tcp_timestamps tcp_ecn tcp_mtu_probing tcp_backlog_ack_defer tcp_pingpong_thresh
        tcp_rto_min_us tcp_early_demux udp_early_demux ip_early_demux
        tcp_syncookies tcp_fastopen tcp_max_syn_backlog tcp_max_tw_buckets tcp_tw_reuse
        tcp_tw_reuse_delay ip_local_port_range""",
    "net.core": """
        rmem_default rmem_max wmem_default wmem_max somaxconn netdev_max_backlog netdev_budget
        netdev_budget_usecs dev_weight high_order_alloc_disable max_skb_frags skb_defer_max
        mem_pcpu_rsv bypass_prot_mem busy_poll busy_read default_qdisc gro_normal_batch
        rps_sock_flow_entries bpf_jit_enable bpf_jit_harden""",
    "sunrpc": "tcp_slot_table_entries tcp_max_slot_table_entries",
    "vm": """
        swappiness vfs_cache_pressure min_free_kbytes watermark_scale_factor watermark_boost_factor
        zone_reclaim_mode percpu_pagelist_high_fraction compaction_proactiveness defrag_mode
        overcommit_memory nr_hugepages numa_stat""",
    "kernel": """
        sched_autogroup_enabled sched_child_runs_first sched_energy_aware sched_schedstats
        sched_util_clamp_min sched_util_clamp_max task_delayacct
        timer_migration sched_latency_ns sched_min_granularity_ns sched_wakeup_granularity_ns
        sched_migration_cost_ns bpf_stats_enabled randomize_va_space nmi_watchdog""",
}
FILES = {
    "/sys/kernel/mm": """
        transparent_hugepage/defrag transparent_hugepage/hugepages-64kB/enabled
        transparent_hugepage/hugepages-2048kB/enabled lru_gen/enabled ksm/run""",
    # Linux 5.13 moved the scheduler's sysctls here, and 6.6 left base_slice_ns of the first three.
    "/sys/kernel/debug/sched": """
        latency_ns min_granularity_ns wakeup_granularity_ns base_slice_ns migration_cost_ns
        preempt""",
    "/sys/kernel/sched_ext": "state root/ops",
    "/sys/class/net/lo": "mtu",
    "/proc/fs/nfsd": "threads",
}
# These are recorded under the device's role, since its name differs from machine to machine.
OF_DISK = "read_ahead_kb nr_requests max_sectors_kb nomerges rq_affinity io_poll iostats add_random"
OF_LINK = "tx_queue_len gro_flush_timeout napi_defer_hard_irqs threaded"
OF_NFS = "vers proto rsize nconnect"


def _paths(host: Host, data_dir: str, interface: str | None) -> Iterator[tuple[str, str]]:
    for group, names in SYSCTLS.items():
        for name in names.split():
            yield f"{group}.{name}", f"/proc/sys/{group.replace('.', '/')}/{name}"
    for folder, names in FILES.items():
        yield from ((f"{folder}/{name}",) * 2 for name in names.split())
    if interface:
        yield from ((f"link/{n}", f"/sys/class/net/{interface}/{n}") for n in OF_LINK.split())
    if data_dir and (mount := mount_under(host, data_dir)):
        for disk in disks_under(host, mount)[:1]:
            yield from ((f"disk/{name}", f"{disk}/queue/{name}") for name in OF_DISK.split())
        # Files are read ahead by the setting of the topmost device, such as a RAID or LVM's.
        yield "disk/read_ahead_kb", f"/sys/class/bdi/{mount.device_number}/read_ahead_kb"


def _nfs(host: Host, mount_point: str) -> dict[str, str | None]:
    mount = host.mount_at(mount_point)
    if mount is None:
        return {}
    options = {"nconnect": "1"} | dict(option.partition("=")[::2] for option in mount.options)
    read_ahead = host.read(f"/sys/class/bdi/{mount.device_number}/read_ahead_kb")
    return {f"nfs/{n}": options.get(n) for n in OF_NFS.split()} | {"nfs/read_ahead_kb": read_ahead}


def _value(text: str) -> str:
    """Of a list of choices, the marked one."""
    chosen = re.search(r"[\[(](\S+)[\])]", text)
    return chosen[1] if chosen else " ".join(text.split())


def describe_sysctls(
    host: Host, data_dir: str, interface: str | None, nfs_mount_point: str
) -> dict[str, str]:
    found = [(name, host.read(path)) for name, path in _paths(host, data_dir, interface)]
    return {
        name: _value(text) for name, text in [*found, *_nfs(host, nfs_mount_point).items()] if text
    }
