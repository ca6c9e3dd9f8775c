import os
import subprocess

import pytest

from osmeter.run import identity
from tests.support.views import assigned, view_of

HERE = {"boot_id": identity.boot_id(), "namespaces": identity.this_place().split()[1:]}


def holder(pid, controller=None):
    place = controller or identity.this_place()
    return {"run_id": "old", "who": "ada", "since": "noon", "controller": place, "pid": pid}


def test_a_remote_host_is_tuned_rebooted_and_measured_in_full():
    run = assigned(view_of({"a": {}}))
    assert (run.hosts["a"].tune, run.hosts["a"].reboot, run.profile) == (True, True, "full")


@pytest.mark.parametrize(
    ("variables", "probe", "is_controller"),
    [
        ({"ansible_connection": "local"}, {}, True),
        ({}, HERE, True),
        ({}, {"boot_id": identity.boot_id()}, False),
    ],
    ids=["local", "through ssh", "a namespace"],
)
def test_the_controllers_kernel_is_tuned_only_when_asked_and_never_rebooted(
    variables, probe, is_controller
):
    run = assigned(view_of({"a": dict(variables)}), a=probe)
    host = run.hosts["a"]
    assert (host.is_controller, host.tune, run.profile) == (is_controller, False, "quick")
    asked = {**variables, "osmeter_tune": True, "osmeter_reboot": True}
    host = assigned(view_of({"a": asked}), a=probe).hosts["a"]
    assert (host.tune, host.reboot) == (True, False)


@pytest.mark.parametrize(("variables", "status"), [({}, 0), ({"osmeter_tune": True}, 2)])
def test_no_sudo_is_a_warning_unless_tuning_was_asked_for(variables, status):
    run = assigned(view_of({"a": variables}), a={"uid": 1000})
    assert [(p.status, "sudo does not work" in p.text) for p in run.problems] == [(status, True)]
    assert run.hosts["a"].session.folder.startswith("/home/ada/.cache/osmeter/")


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
    assert (run.hosts["a"].session.evicts, run.problems) == ("old", [])


@pytest.mark.parametrize("controller", [None, "elsewhere"])
def test_a_lock_is_left_to_a_run_that_may_be_alive_unless_restore_is_forced(controller):
    probe = {"holder": holder(os.getppid(), controller)}
    run = assigned(view_of({"a": {"osmeter_force": True}}), a=probe)
    assert run.hosts["a"].session.evicts is None
    assert "holds it: ada, since noon" in run.problems[0].text
    run = assigned(view_of({"a": {"osmeter_force": True}}, purpose="restore"), a=probe)
    assert run.hosts["a"].session.evicts == "old"


@pytest.mark.parametrize("own_name", ["127.0.1.1", "fe80::1"])
def test_a_server_dialled_by_its_own_name_gets_the_address_that_ssh_reached(own_name):
    run = assigned(view_of({"a": {}}, {"s": {}}), s={"addresses": [own_name, "192.0.2.2"]})
    assert (run.hosts["a"].peer_address, run.problems) == ("192.0.2.2", [])
