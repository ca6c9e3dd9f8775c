import os
import subprocess

import pytest

from osmeter.run import identity
from osmeter.run.variables import Variables
from osmeter_host.host import Host
from osmeter_host.request import Request
from tests.support.views import assigned, view_of

HERE = {"boot_id": identity.boot_id(), "namespaces": identity.own_namespace_id().split()[1:]}


def holder(pid, controller=None):
    place = controller or identity.own_namespace_id()
    return {"run_id": "old", "who": "ada", "since": "noon", "controller": place, "pid": pid}


def test_a_remote_host_is_tuned_rebooted_and_measured_in_full():
    run = assigned(view_of({"a": {}}))
    assert (run.hosts["a"].tune, run.hosts["a"].request["reboot"], run.profile) == (
        True,
        True,
        "full",
    )


@pytest.mark.parametrize(
    ("variables", "probe", "is_controller"),
    [
        ({"ansible_connection": "local"}, {}, True),
        ({}, HERE, True),
        ({}, {"boot_id": identity.boot_id()}, False),
    ],
    ids=["local", "through ssh", "a namespace"],
)
def test_the_controllers_kernel_is_tuned_only_when_asked(variables, probe, is_controller):
    run = assigned(view_of({"a": dict(variables)}), a=probe)
    host = run.hosts["a"]
    assert (host.session["is_controller"], host.tune, run.profile) == (
        is_controller,
        False,
        "quick",
    )
    assert not host.provision
    asked = {**variables, "osmeter_tune": True, "osmeter_reboot": True}
    host = assigned(view_of({"a": asked}), a=probe).hosts["a"]
    assert host.tune
    # The host itself refuses the reboot, from what the task tells it of the controller.
    request = Request(
        **host.request, is_controller=is_controller, controller_boot_id=identity.boot_id()
    )
    assert "the controller is never rebooted" in request.why_no_reboot(Host())


@pytest.mark.parametrize(("variables", "status"), [({}, 0), ({"osmeter_tune": True}, 2)])
def test_no_sudo_is_a_warning_unless_tuning_was_asked_for(variables, status):
    run = assigned(view_of({"a": variables}), a={"uid": 1000})
    assert [(p.status, "sudo does not work" in p.text) for p in run.problems] == [(status, True)]
    assert run.hosts["a"].session["folder"].startswith("/home/ada/.cache/osmeter/")


@pytest.mark.parametrize("path", ["~/disk", "disk/", "/home/ada/x/../disk"])
def test_a_data_folder_is_found_from_the_hosts_home(path):
    host = assigned(view_of({"a": {"osmeter_data_dir": path}})).hosts["a"]
    assert host.data_parent == "/home/ada/disk"
    assert host.data_dir.startswith("/home/ada/disk/osmeter-")


@pytest.mark.parametrize(
    ("probes", "expected"),
    [
        ({"s": {"addresses": ["127.0.0.1"]}}, "at which a cannot reach it"),
        ({"s": {"addresses": []}}, "Set osmeter_address"),
        ({"a": {"addresses": []}}, "not one of its addresses"),
        ({"a": {"addresses": ["2001:db8::1"]}}, "different IP versions"),
        ({"s": {"boot_id": "boot-1"}}, "same machine as a"),
    ],
)
def test_hosts_that_cannot_reach_each_other_are_a_problem(probes, expected):
    run = assigned(view_of({"a": {"osmeter_address": "a.test"}}, {"s": {}}), **probes)
    assert [expected in problem.text for problem in run.problems] == [True]


def test_a_lock_is_taken_from_a_dead_run_even_before_it_is_reaped():
    with subprocess.Popen(["true"]) as dead:
        os.waitid(os.P_PID, dead.pid, os.WEXITED | os.WNOWAIT)
        run = assigned(view_of({"a": {}}), a={"holder": holder(dead.pid)})
    assert (run.hosts["a"].session["evicts"], run.problems) == ("old", [])


@pytest.mark.parametrize("controller", [None, "elsewhere"])
def test_a_lock_is_left_to_a_run_that_may_be_alive_unless_restore_is_forced(controller):
    probe = {"holder": holder(os.getppid(), controller)}
    run = assigned(view_of({"a": {"osmeter_force": True}}), a=probe)
    assert run.hosts["a"].session["evicts"] is None
    assert "holds it: ada, since noon" in run.problems[0].text
    run = assigned(view_of({"a": {"osmeter_force": True}}, tags=["restore"]), a=probe)
    assert run.hosts["a"].session["evicts"] == "old"


@pytest.mark.parametrize("own_name", ["127.0.1.1", "fe80::1"])
def test_a_server_dialled_by_its_own_name_gets_the_address_that_ssh_reached(own_name):
    run = assigned(view_of({"a": {}}, {"s": {}}), s={"addresses": [own_name, "192.0.2.2"]})
    assert (run.hosts["a"].request["peer_address"], run.problems) == ("192.0.2.2", [])


def routed(source, **variables):
    route = {"sources": {"192.0.2.2": source} if source else {}}
    return assigned(view_of({"a": {"route_result": route, **variables}}, {"s": {}}))


def test_a_client_takes_the_address_that_its_route_leaves_from_and_the_server_admits_that_one():
    run = routed("198.51.100.7")
    assert (run.hosts["a"].address, run.problems) == ("198.51.100.7", [])
    assert run.hosts["s"].request["open_ports"] == {"198.51.100.7": [2049, 5310, 5311]}
    assert run.hosts["s"].request["export_to"] == ["198.51.100.7"]


def test_a_named_address_is_kept_with_a_warning_if_the_route_leaves_from_another():
    run = routed("198.51.100.7", osmeter_address="a.test")
    assert run.hosts["a"].address == "192.0.2.1"
    assert [(p.status, "leaves from 198.51.100.7" in p.text) for p in run.problems] == [(0, True)]


def test_a_client_with_no_route_is_refused_and_nothing_is_opened_to_it():
    run = routed(None)
    assert [(p.status, "no route to its server" in p.text) for p in run.problems] == [(2, True)]
    assert (run.hosts["s"].request["open_ports"], run.hosts["s"].ports_to_try) == ({}, [])


def test_a_host_that_could_not_be_logged_in_to_holds_up_no_other():
    run = assigned(view_of({"a": {}, "b": {}}, {"s": {}}), lost=["a"])
    assert not run.hosts["a"].session
    assert run.hosts["s"].request["export_to"] == ["192.0.2.2"]


def test_only_what_the_chosen_experiments_need_is_asked_for():
    request = assigned(view_of({"a": {"osmeter_only": "net_rtt"}}, {"s": {}})).hosts["s"].request
    assert (request["needs"], request["export_to"]) == (["peer"], [])
    assert [tool["program"] for tool in request["tools"]] == ["ping"]


def settings(variables=None, **fields):
    return set(assigned(view_of({"a": variables or {}}, **fields)).hosts["a"].request["settings"])


@pytest.mark.parametrize("field", [f for f in Variables.__struct_fields__ if f.startswith("tune_")])
def test_each_switch_turns_off_its_own_setting_and_no_other(field):
    assert settings() - settings({f"osmeter_{field}": False}) == {field.removeprefix("tune_")}


def test_tags_and_osmeter_tune_choose_the_settings():
    assert settings({"osmeter_tune": False}) == {"packages"}
    assert settings(tags=["irq_affinity"]) == {"irqbalance", "irq_affinity"}
    assert settings() - settings(skip_tags=["isolcpus"]) == {"isolcpus", "kernel_args"}


@pytest.mark.parametrize(
    ("variables", "fields", "undo"),
    [
        ({}, {}, ["mount", "access", "tuning"]),
        ({"osmeter_keep_tuned": True}, {}, ["mount", "access"]),
        ({}, {"skip_tags": ["restore"]}, ["mount", "access"]),
        ({}, {"tags": ["provision"]}, []),
    ],
)
def test_a_host_undoes_by_itself_only_what_was_not_meant_to_stay(variables, fields, undo):
    assert assigned(view_of({"a": variables}, **fields)).hosts["a"].session["undo"] == undo
