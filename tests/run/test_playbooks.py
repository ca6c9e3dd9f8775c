import json
import os
import runpy
from types import SimpleNamespace

import yaml

from osmeter.locations import project_root
from osmeter.run.events import PIPE_VARIABLE
from tests.support.runs import osmeter


def test_an_inventory_that_counts_on_facts_is_refused_with_the_reason(tmp_path):
    host = {"ansible_connection": "local", "osmeter_address": "{{ ansible_eth1.ipv4.address }}"}
    (tmp_path / "hosts.yml").write_text(yaml.dump({"client": {"hosts": {"here": host}}}))
    done = osmeter("doctor", "-i", "hosts.yml", cwd=tmp_path)
    assert done.returncode == 2
    assert "ansible_eth1" in done.stderr
    assert "gathers no facts" in done.stderr


def test_what_provisioning_could_not_do_is_told_at_once(tmp_path, monkeypatch):
    plugin = runpy.run_path(project_root() / "playbooks/callback_plugins/osmeter_events.py")
    result = SimpleNamespace(
        host=SimpleNamespace(get_name=lambda: "alpha"),
        task=SimpleNamespace(action="osmeter_provision"),
        result={"remarks": ["nfs_mount: timed out"]},
    )
    events = os.open(tmp_path / "events", os.O_WRONLY | os.O_CREAT)
    monkeypatch.setenv(PIPE_VARIABLE, str(events))
    plugin["CallbackModule"]().v2_runner_on_ok(result)
    os.close(events)
    assert json.loads((tmp_path / "events").read_text())["text"] == "alpha: nfs_mount: timed out"


def test_a_rebooted_host_is_watched_again_before_it_is_tuned():
    tasks = yaml.safe_load((project_root() / "roles/provision/tasks/main.yml").read_text())
    (reboot,) = (n for n, task in enumerate(tasks) if "ansible.builtin.reboot" in task)
    assert tasks[reboot + 1]["ansible.builtin.import_role"]["tasks_from"] == "keep"
