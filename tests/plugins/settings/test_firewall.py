import pytest

from osmeter_host.host import Outcome
from tests.support.fake_programs import add_firewalld, add_ufw
from tests.support.fake_roles import (
    task,
)

SSH = ("22/tcp", "Anywhere")


def serve(host, *clients, shared_ports=(), **arguments):
    ports = {each: [5300 + 2 * n, 5301 + 2 * n, *shared_ports] for n, each in enumerate(clients)}
    return task(host, "setting", name="firewall", open_ports=ports, **arguments)


def test_ufw_opens_each_clients_own_ports_to_it_alone(host):
    rules = add_ufw(host)
    serve(host, "192.0.2.1", "2001:db8::1", shared_ports=[2049])
    assert rules == [
        ("2049,5302,5303/tcp", "2001:db8::1"),
        ("2049,5300,5301/tcp", "192.0.2.1"),
        SSH,
    ]
    host.new_boot_id()
    host.restore()
    assert rules == [SSH]


def test_a_udp_port_is_opened_to_its_client_alone_and_closed_again(host):
    rules = add_ufw(host)
    serve(host, "192.0.2.1", open_udp_ports={"192.0.2.1": [5301]})
    assert rules == [("5301/udp", "192.0.2.1"), ("5300,5301/tcp", "192.0.2.1"), SSH]
    host.restore()
    assert rules == [SSH]


def test_firewalld_tells_a_udp_port_from_the_same_tcp_port(host):
    rules = add_firewalld(host, "")
    serve(host, "192.0.2.1")
    serve(host, "192.0.2.1", open_udp_ports={"192.0.2.1": [5301]})
    assert rules[-1][1].endswith('address="192.0.2.1" port port="5301" protocol="udp" accept')


def test_a_rule_that_the_owner_had_is_neither_added_nor_removed(host):
    rules = add_ufw(host)
    rules.append(("5300,5301/tcp", "192.0.2.1"))
    assert not serve(host, "192.0.2.1")["changed"]
    host.restore()
    assert len(rules) == 2


def test_a_firewall_that_is_off_is_left_off(host):
    add_ufw(host)
    host.put({"/etc/ufw/ufw.conf": "ENABLED=no"})
    assert not serve(host, "192.0.2.1")["changed"]
    assert host.commands == []


ZONES = """\
docker
  interfaces: docker0
internal
  sources: 10.0.0.0/255.0.0.0 2001:db8::/64
public (default)
  interfaces: eth0
work
  interfaces: eth1
  sources: 192.0.2.77
"""


@pytest.mark.parametrize(
    ("client", "interface", "more", "zones"),
    [
        ("192.0.2.1", "eth2", "", ["public"]),
        ("192.0.2.1", "eth1", "", ["work"]),
        ("192.0.2.77", "eth1", "", ["work"]),
        ("10.1.2.3", "eth0", "", ["internal", "public"]),
        ("2001:db8::1", "eth1", "", ["internal", "work"]),
        ("192.0.2.1", "eth0", "drop\n  sources: ipset:racks\n", ["drop", "public"]),
    ],
)
def test_firewalld_is_opened_in_each_zone_that_may_hold_the_client(
    host, client, interface, more, zones
):
    rules = add_firewalld(host, ZONES + more)
    host.programs["ip"] = lambda *_: f"2: {interface}    inet 192.0.2.2/24"
    serve(host, client, address="192.0.2.2")
    assert [zone for zone, rule in rules if '"5301"' in rule] == zones
    host.restore()
    assert rules == []


def test_firewalld_gets_runtime_rules_once(host):
    rules = add_firewalld(host, "")
    serve(host, "192.0.2.1", "2001:db8::1")
    assert rules[3][1] == (
        'rule family="ipv6" source address="2001:db8::1" port port="5303" protocol="tcp" accept'
    )
    assert not serve(host, "192.0.2.1", "2001:db8::1")["changed"]
    assert not any("--permanent" in command for command in host.commands)


@pytest.mark.parametrize("address", ["", "any", "*", "0.0.0.0", "::", "192.0.2.0/24", "a b"])
def test_nothing_is_opened_to_more_than_one_host(host, address):
    rules = add_ufw(host)
    assert "not the numeric address of one host" in serve(host, address)["notices"][0]
    assert rules == [SSH]


def test_a_rule_that_does_not_appear_is_a_warning(host):
    add_ufw(host)
    host.programs["ufw"] = lambda *_: Outcome(0, "Status: active")
    assert serve(host, "192.0.2.1")["notices"] == [
        "firewall was not set: it did not take the value"
    ]
