import sys

import pytest

from osmeter.errors import BadInput
from osmeter.run.identity import LAUNCHER_VARIABLE
from osmeter.run.inventory import read_inventory
from osmeter.run.review import review
from tests.support.runs import wait_until
from tests.support.views import assigned, view_of


def test_clients_of_one_server_get_ports_that_do_not_overlap():
    run = read_inventory(view_of({"a": {}, "b": {}}, {"s": {"osmeter_base_port": 6000}}))
    assert run.clients == {"a": "s", "b": "s"}
    assert [run.hosts[name].port for name in "ab"] == [6000, 6002]


def test_a_client_whose_server_is_left_out_by_limit_is_measured_alone_with_a_warning():
    run = read_inventory(view_of({"a": {}, "b": {}}, {"s": {}}, limit=["a"]))
    assert (run.clients, list(run.hosts)) == ({"a": None}, ["a"])
    assert [(p.status, "leaves out its server, s" in p.text) for p in run.problems] == [(0, True)]


def test_a_server_alone_cannot_be_measured():
    with pytest.raises(BadInput, match=r"--limit leaves no client to measure.* such as a"):
        read_inventory(view_of({"a": {}}, {"s": {}}, limit=["s"]))


@pytest.mark.parametrize("tag", ["preflight", "provision", "restore"])
def test_a_server_alone_can_be_checked_provisioned_and_restored(tag):
    view = view_of({"a": {}}, {"s": {}}, limit=["s"], tags=[tag])
    run = assigned(view)
    review(run, view)
    assert (run.clients, run.problems, run.hosts["s"].tune) == ({}, [], True)


@pytest.mark.parametrize(
    ("connection", "interval_s", "tag", "warned"),
    [
        ("local", 0.001, "all", True),
        ("local", 0.005, "all", False),
        ("ssh", 0.001, "all", False),
        ("local", 0.001, "restore", False),
    ],
)
def test_ansibles_polling_is_a_warning_where_it_disturbs(connection, interval_s, tag, warned):
    host = {"ansible_connection": connection}
    run = read_inventory(view_of({"a": host}, poll_interval_s=interval_s, tags=[tag]))
    found = [(each.status, "internal_poll_interval" in each.text) for each in run.problems]
    assert found == [(0, True)] * warned


@pytest.mark.parametrize(
    ("clients", "servers", "expected"),
    [
        ({}, {"s": {}}, "no host in the group 'client'.* Its groups are: server"),
        ({"a": {}}, {"a": {}}, "a is in both"),
        ({"a": {}}, {"s": {}, "t": {}}, "a needs osmeter_peer: one of s, t"),
        ({"a": {"osmeter_peer": "x"}}, {"s": {}}, "Valid choices: s"),
        ({"a": {"osmeter_peer": "x"}}, {}, "'server' is empty"),
        ({"a": {"osmeter_adress": "x"}}, {}, "Did you mean 'osmeter_address'"),
        (
            {"a": {"osmeter_profile": "full"}, "b": {"osmeter_profile": "quick"}},
            {},
            "is full on a, quick on b",
        ),
    ],
)
def test_an_inventory_that_makes_no_sense_is_refused(clients, servers, expected):
    with pytest.raises(BadInput, match=expected):
        read_inventory(view_of(clients, servers))


def test_an_ini_file_is_named_when_this_ansible_ignores_it(tmp_path):
    (tmp_path / "hosts.ini").write_text("[client]\nb\n")
    view = view_of({"a": {}}, inventory_sources=[str(tmp_path)])
    assert read_inventory(view).clients == {"a": None}
    view.ignored_suffixes = [".ini"]
    with pytest.raises(BadInput, match=r"ignores .*hosts\.ini"):
        read_inventory(view)


def test_a_mac_can_control_a_linux_host_but_is_not_measured(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert read_inventory(view_of({"a": {}})).clients == {"a": None}
    with pytest.raises(BadInput, match=r"needs a Linux host.*osmeter init"):
        read_inventory(view_of({"localhost": {"ansible_connection": "local"}}))


def test_a_peer_in_a_misspelt_group_is_a_warning():
    view = view_of({"a": {}})
    view.groups |= {"all": ["a"]}
    assert read_inventory(view).problems == []
    view.groups |= {"all": [*view.groups["all"], "s"], "servers": ["s"]}
    assert [(each.host, each.status) for each in read_inventory(view).problems] == [("s", 0)]


@pytest.mark.filterwarnings("ignore:subprocess .* is still running")
@pytest.mark.parametrize("launcher", [None, "4242"], ids=["ansible-playbook", "osmeter run"])
def test_a_mac_stays_awake_for_as_long_as_the_run_lasts(monkeypatch, tmp_path, launcher):
    program, asked = tmp_path / "caffeinate", tmp_path / "asked"
    program.write_text(f'#!/bin/sh\necho "$@" >{asked}\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv(LAUNCHER_VARIABLE, launcher or "")
    monkeypatch.setattr(sys, "platform", "darwin")
    view = view_of({"a": {}})
    read_inventory(view)
    words = wait_until(lambda: asked.exists() and asked.read_text().split())
    assert words == ["-i", "-s", "-w", launcher or str(view.pid)]
