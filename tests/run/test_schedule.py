"""What the hosts are given to measure with, from what provisioning registered."""

import re

import pytest

from osmeter.bundle.writing import write_manifest
from osmeter.run.schedule import measured_machine, plan, why_no_nfs
from tests.support.sealed import empty_bundle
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


SUITE = ["timer", "syscall", "net_rtt", "net_connect", "file_cache"]


def planned(folder, clients, servers=(), **variables):
    facts = {"machine": {"measuring_cpus": [0, 1]}, "cpus_are_chosen": False}
    results = {"machine_facts_result": facts, "check_result": {"missing": {}}, **variables}
    view = view_of(dict.fromkeys(clients, results), dict.fromkeys(servers, results))
    run = assigned(view)
    run.bundle, run.profile, run.experiments = str(folder), "quick", SUITE
    run.builds = {"x86_64": {"path": "bench", "sha256": "0"}}
    if not (folder / "manifest.json").exists():
        manifest = empty_bundle(folder, {name: [] for name in SUITE}, "quick", [4, 3, 3], "other")
        write_manifest(folder, manifest)
    plan(run, view)
    return run


def laid_out(folder, clients, servers=()):
    """The first pass's steps, and the experiments that the first client has in each."""
    run = planned(folder, clients, servers)
    plans = run.hosts[clients[0]].benchmark.plans
    steps = [step for step in run.steps if step.file_name == "*.pass1.jsonl"]
    return [(re.findall(r"experiment=(\w+)", plans[step.plan]), step.uses_server) for step in steps]


def test_a_pass_is_one_step_but_for_an_experiment_that_must_be_alone(tmp_path):
    assert laid_out(tmp_path, ["a"], ["s"]) == [(SUITE[:4], True), (["file_cache"], False)]


def test_clients_wait_for_a_shared_server_only_in_the_experiments_that_use_it(tmp_path):
    steps = laid_out(tmp_path, ["a", "b"], ["s"])
    assert steps == [(SUITE[:2], False), (SUITE[2:4], True), (["file_cache"], False)]


def test_a_peers_deadline_is_one_that_it_accepts(tmp_path):
    run = planned(tmp_path, ["a", "b"], ["s"], osmeter_grace_seconds=86400)
    arguments = run.hosts["s"].benchmark.peers[-1]["arguments"]
    assert arguments[arguments.index("--deadline") + 1] == str(7 * 24 * 3600)


def test_a_resumed_pass_leaves_out_the_experiments_that_it_finished(tmp_path):
    laid_out(tmp_path, ["a"])
    (tmp_path / "raw/a").mkdir()
    for name in ("syscall", "file_cache"):
        header = f'{{"type":"header","format":1,"experiment":"{name}","pass":1}}'
        (tmp_path / f"raw/a/{name}.pass1.jsonl").write_text(header + '\n{"type":"end"}')
    assert laid_out(tmp_path, ["a"]) == [(["timer", "net_rtt", "net_connect"], True)]
