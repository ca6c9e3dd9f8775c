"""What the hosts are given to measure with, from what provisioning registered."""

import pytest

from osmeter.run.schedule import measured_machine, why_no_nfs
from tests.support.views import assigned, view_of


def lacking(why):
    return {"check_result": {"missing": {"nfs": why}}}


def problem(role, why):
    return {f"{role}_result": {"problem": why}}


@pytest.mark.parametrize(
    ("client", "server", "reason"),
    [
        (problem("nfs_mount", ""), {}, ""),
        (problem("nfs_mount", "timed out"), {}, "timed out"),
        (lacking("no client"), problem("nfs_export", "no nfsd"), "no nfsd"),
        (lacking("no client"), lacking("no server"), "no client"),
        ({"nfs_mount_result": {"skipped": True}}, lacking("no server"), "no server"),
        ({}, {}, "the server's export was not mounted"),
    ],
)
def test_missing_nfs_is_put_down_to_the_most_direct_cause(client, server, reason):
    checked = {"check_result": {"missing": {}}}
    view = view_of({"a": checked | client}, {"s": checked | server})
    assert why_no_nfs(assigned(view), view, "a") == reason


def test_without_a_server_that_is_the_cause():
    view = view_of({"a": {}})
    assert why_no_nfs(assigned(view), view, "a").startswith("there is no server")


def turbo(found_later, **variables):
    provisioned = {"name": "turbo", "asked": "off", "found": "off", "controlled": True}
    results = {
        "cpu_frequency_turbo_result": {"tuning": [provisioned]},
        "machine_facts_result": {"machine": {"tuning": [{"name": "turbo", "found": found_later}]}},
    }
    (setting,) = measured_machine(view_of({"a": results | variables}), "a").tuning
    return setting.asked, setting.found, setting.controlled, setting.note


def test_a_setting_that_changed_after_provisioning_is_not_recorded_as_controlled():
    assert turbo("off")[:3] == ("off", "off", True)
    assert turbo("on") == ("off", "on", False, "it changed from off after provisioning")


def test_a_users_own_variable_is_not_taken_for_a_result():
    assert turbo("off", expected_result="pass") == turbo("off")
