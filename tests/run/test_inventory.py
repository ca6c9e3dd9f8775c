import sys

import pytest

from osmeter.errors import BadInput
from osmeter.run.identity import LAUNCHER_VARIABLE
from osmeter.run.inventory import begin
from tests.support.runs import wait_until
from tests.support.views import view_of


def test_clients_of_one_server_get_ports_that_do_not_overlap():
    run = begin(view_of({"a": {}, "b": {}}, {"s": {"osmeter_base_port": 6000}}))
    assert run.clients == {"a": "s", "b": "s"}
    assert [run.hosts[name].port for name in "ab"] == [6000, 6002]


def test_only_what_the_chosen_experiments_need_is_asked_for():
    run = begin(view_of({"a": {"osmeter_only": "net_rtt"}}))
    assert (run.needs, run.tools) == (["peer"], ["ping"])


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
        begin(view_of(clients, servers))


def test_an_ini_file_is_named_when_this_ansible_passes_over_it(tmp_path):
    (tmp_path / "hosts.ini").write_text("[client]\nb\n")
    view = view_of({"a": {}}, inventory_sources=[str(tmp_path)])
    assert begin(view).clients == {"a": None}
    view.ignored_suffixes = [".ini"]
    with pytest.raises(BadInput, match=r"passes over .*hosts\.ini"):
        begin(view)


def test_a_mac_can_control_a_linux_host_but_is_not_measured(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert begin(view_of({"a": {}})).clients == {"a": None}
    with pytest.raises(BadInput, match=r"needs a Linux host.*osmeter init"):
        begin(view_of({"localhost": {"ansible_connection": "local"}}))


def test_a_peer_in_a_misspelt_group_is_a_warning():
    view = view_of({"a": {}})
    view.groups |= {
        "all": ["osmeter-controller", "a"],
        "osmeter_controller": ["osmeter-controller"],
    }
    assert begin(view).problems == []
    view.groups |= {"all": [*view.groups["all"], "s"], "servers": ["s"]}
    assert [(each.host, each.status) for each in begin(view).problems] == [("s", 0)]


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
    begin(view)
    words = wait_until(lambda: asked.exists() and asked.read_text().split())
    assert words == ["-i", "-s", "-w", launcher or str(view.playbook_pid)]
