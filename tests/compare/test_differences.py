import pytest

from osmeter.bundle.cmdline import public_arguments
from osmeter.bundle.machine import Setting
from osmeter.bundle.opening import Bundle
from osmeter.compare.differences import differences, setup_of
from tests.support.report_bundles import make_bundle

ROWS = {
    "call": ("call.args", {"args": 0, "opt": "O2"}),
    "syscall": ("syscall", {"call": "getppid", "state": "warm"}),
    "ram": ("memory.level.latency", {"level": "RAM"}),
    "minor": ("page_fault", {"kind": "minor"}),
    "major": ("page_fault", {"kind": "major"}),
    "loopback": ("net.bandwidth.peak", {"path": "loopback"}),
    "remote": ("net.bandwidth.peak", {"path": "remote"}),
}


@pytest.fixture
def pair(tmp_path):
    folder = make_bundle(tmp_path, {"alpha": "beta"}, only=["syscall"])
    return setup_of(Bundle(folder), "alpha"), setup_of(Bundle(folder), "alpha")


def explained(difference):
    return {name for name, row in ROWS.items() if difference.could_explain(*row)}


def test_names_addresses_and_unknown_facts_are_no_difference(pair):
    a, b = pair
    b.machine.hostname, b.machine.link.address, b.machine.disk.serial = "x", "192.0.2.9", "S1"
    b.machine.kernel_cmdline = "root=/dev/sda1 quiet nohz_full=2,3 isolcpus=2,3"
    b.machine.cpu.model, b.machine.cpu.microcode = None, "0x28"
    assert differences(a, b._replace(core_hz=a.core_hz * 1.02)) == []


def test_beside_a_redacted_command_line_only_tuning_arguments_can_differ(pair):
    a, b = pair
    a.machine.kernel_cmdline += " site.rack=4"
    b.machine.kernel_cmdline = public_arguments(f"{a.machine.kernel_cmdline} nosmt")
    assert [(found.a, found.b) for found in differences(a, b)] == [("none", "nosmt")]


def test_a_mitigation_explains_only_rows_that_enter_the_kernel(pair):
    pair[1].machine.mitigations["meltdown"] = "Mitigation: PTI"
    (found,) = differences(*pair)
    assert str(found) == "Mitigation meltdown: Not affected → Mitigation: PTI"
    assert explained(found) == set(ROWS) - {"call", "ram"}


def test_a_disk_explains_major_faults_and_a_link_remote_rows(pair):
    pair[1].machine.disk.rotational = True
    pair[1].server.link.speed_bits_per_s = 10**8
    disk, link = differences(*pair)
    assert (disk.b, explained(disk)) == ("rotating", {"major"})
    assert (link.a, link.b, explained(link)) == ("1 Gb/s", "0.1 Gb/s", {"remote"})


def test_clock_tuning_arguments_and_binary_are_named(pair):
    a, b = pair
    b.machine.tuning[0] = Setting(name="governor", found="powersave")
    b.machine.kernel_cmdline += " mitigations=off"
    b.manifest.binary_sha256["x86_64"] = "f" * 64
    found = differences(a, b._replace(core_hz=2e9))
    assert [(d.topic, d.b) for d in found] == [
        ("clock", "2.00 GHz"),
        ("tuning", "powersave"),
        ("binary", "f" * 12),
        ("tuning", "mitigations=off"),
    ]


def test_the_uncore_limit_and_c1e_differ_but_a_passing_uncore_clock_does_not(pair):
    for side, hz, c1e in zip(pair, (2_400_000_000, 2_000_000_000), (True, False), strict=True):
        cpu = side.machine.cpu
        cpu.uncore_max_hz, cpu.uncore_hz, cpu.c1e = hz, hz // 2, c1e
    uncore, c1e = differences(*pair)
    assert (uncore.what, "ram" in explained(uncore)) == ("Highest uncore clock", True)
    assert str(c1e) == "C1E: on → off"
