import pytest

from osmeter_host.describe.cpu import describe_cpu
from tests.support.fake_host import CPU
from tests.support.fake_roles import (
    task,
)

UNCORE = f"{CPU}/intel_uncore_frequency"


@pytest.mark.parametrize(
    ("implementer", "part", "model"),
    [("0x41", "0xd4f", "Neoverse-V2"), ("0xc0", "0xfff", "Ampere part 0xfff")],
)
def test_an_arm_core_that_lscpu_does_not_know_is_named_by_its_part(host, implementer, part, model):
    fields = f"model name : ARMv8 Processor\nCPU implementer : {implementer}\nCPU part : {part}"
    host.put({"/proc/cpuinfo": f"processor : 1\n{fields}"})
    host.programs["lscpu"] = lambda *_: "Vendor ID: ARM\nModel name: -\n"
    assert describe_cpu(host, 1)["model"] == model


def test_the_uncore_clock_is_that_of_the_measuring_socket(bare_host):
    host = bare_host.with_cores([(0,), (1,)], sockets=[0, 1])
    assert describe_cpu(host, 1)["uncore_max_hz"] is None
    for socket in (0, 1):
        die, domain = f"{UNCORE}/package_0{socket}_die_00", f"{UNCORE}/uncore0{socket}"
        host.put({f"{die}/min_freq_khz": 800_000, f"{die}/max_freq_khz": 2_400_000 + socket})
        host.put({f"{domain}/package_id": socket, f"{domain}/current_freq_khz": 900_000 + socket})
    cpu = describe_cpu(host, 1)
    clocks = [cpu["uncore_min_hz"], cpu["uncore_max_hz"], cpu["uncore_hz"]]
    assert clocks == [800_000_000, 2_400_001_000, 900_001_000]


def test_c1e_is_turned_off_even_where_it_claims_to_be_shallow(host):
    assert describe_cpu(host.with_idle_states([0, 1, 2]), 1)["c1e"] is None
    host.put({f"{CPU}/cpu{cpu}/cpuidle/state2/name": "C1E" for cpu in host.cpus()})
    assert describe_cpu(host, 1)["c1e"] is True
    task(host, "setting", name="deep_c_states")
    assert describe_cpu(host, 1)["c1e"] is False


@pytest.mark.parametrize(
    ("register", "flags", "c1e"), [(0x5B, "", True), (0x59, "", False), (0, "hypervisor", None)]
)
def test_the_firmwares_own_c1e_shows_in_the_register(host, register, flags, c1e):
    host.put({"/proc/cpuinfo": f"processor : 1\nvendor_id : GenuineIntel\nflags : {flags}"})
    device = host.put({"/dev/cpu/1/msr": ""}).path("/dev/cpu/1/msr")
    device.write_bytes(bytes(0x1FC) + register.to_bytes(8, "little"))
    assert describe_cpu(host, 1)["c1e"] is c1e


def test_a_cache_says_how_many_memory_nodes_share_it(bare_host):
    host = bare_host.with_cores([(0,), (1,), (2,), (3,)])
    for cpu in range(4):
        host.put({f"/sys/devices/system/node/node{cpu}/cpulist": cpu})
    for index, sharers in ((2, "1"), (3, "0-2")):
        files = {"level": index, "type": "Unified", "size": "2048K", "shared_cpu_list": sharers}
        host.put({f"{CPU}/cpu1/cache/index{index}/{name}": text for name, text in files.items()})
    assert [cache["memory_nodes"] for cache in describe_cpu(host, 1)["caches"][-2:]] == [1, 3]
