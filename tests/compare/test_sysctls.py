"""The recorded sysctls: which differ, and which rows they bear on."""

import pytest

from osmeter.bundle.machine import Machine, Memory
from osmeter.bundle.opening import Bundle
from osmeter.bundle.redact import write_redacted
from osmeter.bundle.sysctls import changed_sysctls
from osmeter.compare.components import component_tuned_by
from osmeter.compare.differences import Difference
from osmeter.errors import BadInput
from osmeter.run.resuming import check_machine
from osmeter_host.describe import sysctls
from osmeter_host.host import Host
from tests.support.comparing import invented_run
from tests.support.report_bundles import described_machine

RMEM, USUAL, CUT = "net.ipv4.tcp_rmem", "4096 131072 6291456", "4096 8192 8192"
ROWS = {
    "syscall": ("syscall", {"call": "getppid", "state": "warm"}),
    "switch": ("context_switch", {"kind": "thread", "method": "pipe"}),
    "ram": ("memory.level.latency", {"level": "RAM"}),
    "icmp": ("net.rtt", {"path": "loopback", "proto": "icmp", "bytes": 56}),
    "loopback": ("net.bandwidth.peak", {"path": "loopback"}),
    "remote": ("net.bandwidth.peak", {"path": "remote"}),
    "setup": ("net.setup", {"path": "loopback"}),
    "read": ("file.read", {"where": "local", "order": "sequential"}),
    "nfs": ("file.read", {"where": "remote", "order": "random", "server_cache": "warm"}),
}


def run_with(folder, client, server=None, scale=lambda _: 1):
    def machine(host):
        described = described_machine(host)
        described.sysctls = client if host == "alpha" else server
        return described

    clients, only = {"alpha": server and "beta"}, ["net_bandwidth", "syscall"]
    return invented_run(folder, scale, clients=clients, only=only, machine=machine)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        (RMEM, "loopback remote setup nfs"),
        ("net.core.netdev_max_backlog", "icmp loopback remote setup nfs"),
        ("net.core.default_qdisc", "remote nfs"),
        ("net.ipv4.tcp_tw_reuse", "setup"),
        ("net.core.bpf_jit_enable", "syscall switch icmp loopback remote setup read nfs"),
        ("sunrpc.tcp_slot_table_entries", "nfs"),
        ("disk/read_ahead_kb", "read"),
        ("vm.zone_reclaim_mode", "ram read nfs"),
        ("/sys/kernel/debug/sched/base_slice_ns", "switch icmp loopback remote setup read nfs"),
    ],
)
def test_each_bears_on_its_own_rows(name, rows):
    found = Difference("sysctl", name, "0", "1", component_tuned_by(name))
    assert [row for row in ROWS if found.could_explain(*ROWS[row])] == rows.split()


def test_only_the_watchdog_bears_on_every_row():
    names = [f"{group}.{n}" for group, each in sysctls.SYSCTLS.items() for n in each.split()]
    names += [f"{folder}/{n}" for folder, each in sysctls.FILES.items() for n in each.split()]
    assert [name for name in names if component_tuned_by(name) == "cpu"] == ["kernel.nmi_watchdog"]


def test_cut_buffers_are_named_beside_the_bandwidth(cli, tmp_path):
    a = run_with(tmp_path / "a", {RMEM: USUAL})
    b = run_with(tmp_path / "b", {RMEM: CUT}, scale=lambda _: 0.03)
    done = cli("compare", a, b, "--json")
    assert done.row("net.bandwidth.peak", path="loopback")["explained_by"] == [RMEM]
    assert done.row("syscall", call="getppid", state="warm")["explained_by"] == []
    assert f"loopback: could come from {RMEM}: {USUAL} → {CUT}." in cli("compare", a, b).words


def test_a_servers_bear_only_on_remote_rows_and_its_disks_only_on_nfs(cli, tmp_path):
    a = run_with(tmp_path / "a", {}, {RMEM: USUAL, "disk/read_ahead_kb": "128"})
    b = run_with(tmp_path / "b", {}, {RMEM: CUT, "disk/read_ahead_kb": "0"}, lambda _: 0.03)
    done = cli("compare", a, b, "--json")
    assert done.row("net.bandwidth.peak", path="remote")["explained_by"] == [f"Server's {RMEM}"]
    assert done.row("net.bandwidth.peak", path="loopback")["explained_by"] == []
    assert done.json["differences"][1]["part"] == "nfs"


@pytest.mark.parametrize(
    ("theirs", "said"),
    [
        (None, "The sysctls were not recorded in A, and may differ."),
        ({}, f"Of the sysctls, these are absent or redacted on a side: {RMEM}."),
        ({RMEM: "redacted"}, f"Of the sysctls, these are absent or redacted on a side: {RMEM}."),
    ],
)
def test_what_a_side_does_not_record_is_neither_the_same_nor_different(cli, tmp_path, theirs, said):
    a, b = run_with(tmp_path / "a", theirs), run_with(tmp_path / "b", {RMEM: CUT})
    found = cli("compare", a, b, "--json").json
    assert (found["differences"], found["not_compared"]) == ([], [said])
    assert said in cli("compare", a, b).words


def machine_with(gib, name, value):
    return Machine(host="a", memory=Memory(total_bytes=int(gib * 2**30)), sysctls={name: value})


@pytest.mark.parametrize(
    ("name", "a", "b", "changed"),
    [
        ("net.ipv4.tcp_mem", (8, "94000 125000 188000"), (256, "3090000 4120000 6180000"), False),
        ("net.ipv4.tcp_mem", (8, "94000 125000 188000"), (8.01, "94012 125016 188024"), False),
        ("net.ipv4.tcp_mem", (8, "94000 125000 188000"), (8, "60000 125000 188000"), True),
        ("net.ipv4.tcp_mem", (8, "94000 125000 188000"), (256, "1000 2000 3000"), True),
        ("net.ipv4.tcp_max_tw_buckets", (15, "65536"), (17, "131072"), False),
        ("vm.min_free_kbytes", (8, "67584"), (512, "90112"), False),
        ("vm.min_free_kbytes", (8, "67584"), (16, "1048576"), True),
        (RMEM, (2, "4096 131072 16100000"), (2, "4096 131072 16100512"), False),
        (RMEM, (256, USUAL), (8, "4096 131072 262144"), True),
        ("vm.swappiness", (8, "60"), (16, "61"), True),
    ],
)
def test_what_the_size_of_memory_accounts_for_is_no_change(name, a, b, changed):
    one, other = (machine_with(gib, name, value) for gib, value in (a, b))
    assert bool(changed_sysctls(one, other)) == bool(changed_sysctls(other, one)) == changed


def test_a_run_is_not_resumed_under_other_sysctls(tmp_path):
    with pytest.raises(BadInput, match=f"{RMEM} of a was {USUAL}, and is now {CUT}"):
        check_machine(tmp_path, machine_with(8, RMEM, USUAL), machine_with(8, RMEM, CUT))


def test_redacting_keeps_the_kernels_own_values_and_no_name_that_someone_chose(tmp_path):
    own = sysctls.describe_sysctls(Host(), str(tmp_path), "lo", "/none") | {"nfs/vers": "4.1"}
    chosen = {"net.ipv4.tcp_congestion_control": "acme_cc", "nfs/proto": "192.0.2.1"}
    write_redacted(Bundle(run_with(tmp_path / "a", own | chosen)), tmp_path / "public")
    kept = Bundle(tmp_path / "public").machine("host-1").sysctls
    assert RMEM in own
    assert kept == own | dict.fromkeys(chosen, "redacted")
