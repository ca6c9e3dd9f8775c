import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter_host.describe.cpu import describe_cpu
from osmeter_host.describe.disk import describe_disk
from osmeter_host.describe.link import describe_link
from osmeter_host.describe.memory import describe_memory
from osmeter_host.describe.smbios import count_channels, parse_module
from osmeter_host.describe.software import describe_software, tool_version
from osmeter_host.describe.tlb import decode_subleaf, describe_tlb
from osmeter_host.host import Outcome
from tests.support.fake_host import CPU
from tests.support.fake_roles import (
    tools_named,
)

GIB = 1 << 30


def link(host, name, target):
    host.path(name).parent.mkdir(parents=True, exist_ok=True)
    host.path(target).mkdir(parents=True, exist_ok=True)
    host.path(name).symlink_to(host.path(target))


def dimm(locator, bank, size_mib=16384, kind=0x1A, rated=3200, configured=2666):
    """An SMBIOS 2.8 memory device."""
    fields = (17, 0x28, 0, 0, 0, 72, 64, size_mib, 9, 0, 1, 2, kind, 0, rated)
    head = struct.pack("<BBHHHHHHBBBBBHH", *fields).ljust(0x20, b"\0")
    return (head + struct.pack("<H", configured)).ljust(
        0x28, b"\0"
    ) + f"{locator}\0{bank}\0\0".encode()


def test_caches_and_clocks_are_those_of_the_measuring_cpu(host):
    for cpu, size in ((0, "32K"), (2, "48K")):
        folder = f"{CPU}/cpu{cpu}/cache/index0"
        host.put({f"{folder}/level": 1, f"{folder}/type": "Data", f"{folder}/size": size})
    host.put({f"{CPU}/cpu2/cache/index1/level": 2, f"{CPU}/cpu2/cache/index1/type": "Unified"})
    host.put({"/proc/cpuinfo": "processor\t: 0\n\nprocessor\t: 2\nmodel name\t: Xeon @ 3.50GHz"})
    cpu = describe_cpu(host, 2)
    assert [cache["size_bytes"] for cache in cpu["caches"]] == [48 * 1024]
    assert (cpu["base_hz"], cpu["cores"], cpu["logical_cpus"]) == (3_500_000_000, 4, 8)


def test_an_arm_core_is_named_by_lscpu(host):
    summary = "Vendor ID: ARM\n  Model name: Cortex-A55\n  Model name: Cortex-A76\n"
    host.programs["lscpu"] = lambda *options: "0,Cortex-A55\n4,Cortex-A76\n" if options else summary
    cpu = describe_cpu(host.put({"/proc/cpuinfo": "processor\t: 4\nFeatures\t: fp asimd"}), 4)
    assert (cpu["model"], cpu["vendor"], cpu["flags"]) == ("Cortex-A76", "ARM", ["fp", "asimd"])


def test_a_tlb_has_ways_times_sets_entries():
    assert decode_subleaf(0x00080003, 128, 0x4043) == "L2 unified 1024 entries (4K/2M)"
    assert decode_subleaf(0, 0, 0) is None


def test_memory_modules_give_their_type_running_speed_and_channels(host):
    modules = [dimm("DIMM 0", f"P0 CHANNEL {c}") for c in "AB"] + [dimm("DIMM 1", "P0 CHANNEL A")]
    for number, raw in enumerate([*modules, dimm("DIMM 0", "P0 CHANNEL C", size_mib=0)]):
        name = f"/sys/firmware/dmi/entries/17-{number}/raw"
        host.put({name: ""}).path(name).write_bytes(raw)
    memory = describe_memory(host)
    assert (memory["kind"], memory["transfers_per_s"]) == ("DDR4", 2_666_000_000)
    assert (memory["bus_width_bits"], memory["channels"]) == (64, 2)


@pytest.mark.parametrize(
    ("slots", "channels"),
    [
        (["BANK 0 | CHANNELA-DIMM0", "BANK 1 | CHANNELA-DIMM1", "BANK 2 | CHANNELB-DIMM0"], 2),
        (["P0_NODE0_CHANNEL0_DIMM0 | X", "P0_NODE0_CHANNEL0_DIMM1 | Y"], 1),
        (["NODE 1 | CPU1_DIMM_A1", "NODE 1 | CPU1_DIMM_A2", "NODE 2 | CPU2_DIMM_A1"], 2),
        (["NOT SPECIFIED | A1", "NOT SPECIFIED | A2"], None),
    ],
)
def test_channels_are_counted_only_when_the_slots_name_them(slots, channels):
    assert count_channels(slots) == channels


@given(st.integers(0, 0x28), st.binary(max_size=60))
def test_a_cut_or_odd_smbios_table_gives_no_negative_or_zero_figure(length, rest):
    module = parse_module(dimm("A", "B")[:length] + rest)
    assert module is None or 0 not in (module.transfers_per_s, module.width_bits)


@pytest.mark.parametrize(
    ("cgroup", "mount", "limits", "limit_bytes"),
    [
        ("0::/a/b", "/ /cg rw - cgroup2 x rw", {"a/memory.max": GIB, "a/b/memory.max": "max"}, GIB),
        ("4:memory:/pod", "/pod /cg rw - cgroup x memory", {"memory.limit_in_bytes": GIB}, GIB),
        ("4:memory:/", "/ /cg rw - cgroup x memory", {"memory.limit_in_bytes": 1 << 62}, None),
    ],
)
def test_the_tightest_cgroup_limit_is_found(host, cgroup, mount, limits, limit_bytes):
    host.put({"/proc/self/cgroup": cgroup, "/proc/self/mountinfo": f"1 1 0:1 {mount}"})
    host.put({f"/cg/{name}": value for name, value in limits.items()})
    host.put({"/proc/meminfo": "MemTotal: 8388608 kB"})
    assert describe_memory(host)["limit_bytes"] == limit_bytes


def test_the_disk_is_found_below_raid_and_a_partition(host):
    disk, raid = "/sys/devices/pci0/nvme/nvme0/nvme0n1", "/sys/devices/virtual/block/md0"
    mounts = "1 1 8:1 / / rw - ext4 /dev/sda1 rw\n2 1 9:0 / /my\\040data rw - xfs /dev/md0 rw"
    host.put({"/proc/self/mountinfo": mounts, "/my data/file": ""})
    host.put({f"{disk}/nvme0n1p2/partition": 2, f"{disk}/device/model": "Fast 1TB   "})
    host.put({f"{disk}/queue/scheduler": "[none] kyber", f"{disk}/queue/rotational": 0})
    link(host, "/sys/dev/block/9:0", raid)
    link(host, f"{raid}/slaves/nvme0n1p2", f"{disk}/nvme0n1p2")
    found = describe_disk(host, "/my data/not yet made")
    assert (found["filesystem"], found["device"], found["model"]) == ("xfs", "nvme0n1", "Fast 1TB")
    assert (found["bus"], found["scheduler"], found["rotational"]) == ("NVMe", "none", False)


@pytest.mark.parametrize("first", ["nvme0n1", "nvme1n1"])
def test_a_raid_is_described_by_its_first_member_whatever_name_that_has(host, first):
    raid = "/sys/devices/virtual/block/md0"
    host.put({"/proc/self/mountinfo": "1 1 9:0 / / rw - ext4 /dev/md0 rw"})
    for name in ("nvme0n1", "nvme1n1"):
        host.put({f"/sys/devices/{name}/device/serial": "A" if name == first else "B"})
        link(host, f"{raid}/slaves/{name}", f"/sys/devices/{name}")
    link(host, f"{raid}/md/rd0/block", f"/sys/devices/{first}")
    link(host, "/sys/dev/block/9:0", raid)
    assert describe_disk(host, "/var")["serial"] == "A"


def test_the_link_is_the_card_with_the_test_address_and_a_veth_has_no_speed(host):
    host.programs["ip"] = lambda *_: (
        "2: veth0    inet 192.0.2.10/24\n3: eth1    inet 192.0.2.1/24\n"
    )
    card = "/sys/class/net/eth1/device"
    host.put({f"/sys/class/net/{name}/speed": 10000 for name in ("eth1", "veth0")})
    host.put({f"{card}/vendor": "0x8086", f"{card}/device": "0x1572", f"{card}/config": ""})
    host.put({"/usr/share/misc/pci.ids": "8086  Intel\n\t1571  Other\n# note\n\t1572  X710"})
    link(host, f"{card}/driver", "/sys/bus/pci/drivers/i40e")
    found = describe_link(host, "192.0.2.1")
    assert (found["driver"], found["model"]) == ("i40e", "Intel X710")
    assert found["speed_bits_per_s"] == 10**10
    assert "speed_bits_per_s" not in describe_link(host, "192.0.2.10")


def test_rocky_belongs_to_the_red_hat_family(host):
    host.put({"/etc/os-release": 'ID="rocky"\nID_LIKE="rhel centos fedora"\nPRETTY_NAME="Rocky 9"'})
    software = describe_software(host, ["tsc"])
    assert (software["os"], software["os_family"]) == ("Rocky 9", "redhat")
    assert software["virtualization"] == "none"


@pytest.mark.parametrize(
    ("tool", "answer", "version"),
    [
        ("fio", "fio-3.33", "3.33"),
        ("iperf3", "iperf 3.9 (cJSON 1.7.13)", "3.9"),
        ("ping", "ping utility, iputils-s20180629", "20180629"),
        ("ping", Outcome(1, errors="BusyBox v1.35.0 (Debian) multi-call"), "BusyBox v1.35.0"),
        ("perf", Outcome(2, errors="WARNING: perf not found for kernel 5.15.0-91"), None),
    ],
)
def test_tool_versions(host, tool, answer, version):
    host.programs[tool] = lambda *_: answer
    assert tool_version(host, *tools_named(tool)) == version


def test_the_tlbs_come_from_the_cpuid_device_when_it_can_be_read(host):
    cpuinfo = {"cpuid level": "27", "TLB size": "as printed"}
    assert describe_tlb(host, 0, cpuinfo) == "as printed"
    device = host.put({"/dev/cpu/0/cpuid": ""}).path("/dev/cpu/0/cpuid")
    device.write_bytes(bytes(0x18) + struct.pack("<4I", 0, 0x00080003, 128, 0x4043))
    assert describe_tlb(host, 0, cpuinfo) == "L2 unified 1024 entries (4K/2M)"


@pytest.mark.parametrize(("text", "choice"), [("a [b] c", "b"), ("none", "none"), ("", None)])
def test_the_kernels_choice_is_the_one_in_brackets(host, text, choice):
    assert host.put({"/file": text}).read_choice("/file") == choice
