"""Stacked interfaces, laid out as in the kernel's sysfs-class-net and bonding documents."""

import pytest

from osmeter_host.describe.link import describe_link

NET = "/sys/class/net"


def stack(host, upper, *lower, speed):
    host.put({f"{NET}/{upper}/speed": speed, f"{NET}/{upper}/operstate": "up"})
    for name in lower:
        host.path(f"{NET}/{upper}/lower_{name}").symlink_to(host.path(f"{NET}/{name}"))


@pytest.fixture
def bonded(host):
    """Cards of 10 and 25 Gbit/s and one with no cable, under a bond, a VLAN and a bridge."""
    for name, speed, state in (("eth0", -1, "down"), ("eth1", 10000, "up"), ("eth2", 25000, "up")):
        files = {"speed": speed, "operstate": state, "device/config": ""}
        files |= {"device/vendor": "0x8086", "device/device": f"0x000{name[-1]}"}
        host.put({f"{NET}/{name}/{file}": value for file, value in files.items()})
    stack(host, "bond0", "eth0", "eth1", "eth2", speed=35000)
    stack(host, "bond0.7", "bond0", speed=35000)
    stack(host, "tap0", speed=100000)
    stack(host, "br0", "bond0.7", "tap0", speed=100000)
    return host.put({f"{NET}/bond0/bonding/active_slave": "eth1"})


@pytest.mark.parametrize("interface", ["bond0", "bond0.7", "br0"])
@pytest.mark.parametrize(
    ("mode", "gbits"),
    [("802.3ad 4", 25), ("balance-xor 2", 25), ("active-backup 1", 10), ("balance-rr 0", 35)],
)
def test_the_speed_is_what_one_stream_gets_of_the_cards_below(bonded, interface, mode, gbits):
    bonded.put({f"{NET}/bond0/bonding/mode": mode})
    bonded.programs["ip"] = lambda *_: f"7: {interface}    inet 192.0.2.1/24 scope global"
    found = describe_link(bonded, "192.0.2.1")
    assert (found["interface"], found["speed_bits_per_s"]) == (interface, gbits * 10**9)
    assert found["model"] == "PCI 8086:0001"
