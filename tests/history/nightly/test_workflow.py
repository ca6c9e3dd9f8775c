"""The example workflow keeps its promises. Its steps are run with a stand-in for `.venv`."""

import os
import shutil
import subprocess

import pytest
import yaml

from osmeter.locations import project_root
from osmeter.run import launch
from osmeter.run.launch import RunOutcome
from osmeter.run.variables import read_variables
from tests.support.nights import SYSCALL, Command, quiet, written

PATH = project_root() / "docs" / "examples" / "workflows" / "nightly.yml"
WORKFLOW = yaml.safe_load(PATH.read_text())
(JOB,) = WORKFLOW["jobs"].values()


def step(text):
    (found,) = (each for each in JOB["steps"] if text in each.get("run", each.get("uses")))
    return found


@pytest.fixture
def run_step(tmp_path):
    """Returns the arguments that the step gives to osmeter."""
    program = tmp_path / "workspace" / ".venv" / "bin" / "osmeter"
    program.parent.mkdir(parents=True)
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    program.chmod(0o755)
    places = {"HOME": "my home", "RUNNER_TEMP": "temp", "GITHUB_STEP_SUMMARY": "job.md"}
    environment = os.environ | JOB["env"] | {k: str(tmp_path / v) for k, v in places.items()}

    def run(text, **variables):
        command = ["bash", "-e", "-c", step(text)["run"]]
        env = environment | {"NEW_JOB": ""} | variables
        output = subprocess.check_output(command, cwd=tmp_path / "workspace", env=env)
        return output.decode().splitlines()

    return run


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize(("old", "new", "status"), [("", "", 0), ("always()", "alway()", 1)])
def test_actionlint_passes_it_and_would_notice_a_mistake(old, new, status):
    text = PATH.read_text().replace(old, new)
    done = subprocess.run(["actionlint", "-"], input=text, capture_output=True, text=True)
    assert done.returncode == status, done.stdout


def test_it_never_runs_on_pull_requests_and_cannot_write_to_the_repository():
    assert set(WORKFLOW["on"]) == {"schedule", "workflow_dispatch"}
    assert WORKFLOW["permissions"] == {"contents": "read"}
    assert "self-hosted" in JOB["runs-on"]
    assert not any("${{" in each.get("run", "") for each in JOB["steps"])


def test_it_never_overlaps_itself():
    assert WORKFLOW["concurrency"] == {"group": "osmeter-nightly", "cancel-in-progress": False}


@pytest.mark.parametrize(("command", "function"), [("nightly", "run"), ("restore", "restore")])
def test_it_never_reboots_and_keeps_its_history_outside_the_workspace(
    run_step, tmp_path, monkeypatch, capsys, command, function
):
    requests = []
    outcome = RunOutcome(None, 3, "stopped")
    monkeypatch.setattr(
        launch, function, lambda request, *_, **__: requests.append(request) or outcome
    )
    Command(monkeypatch, capsys)(*run_step(f"bin/osmeter {command}"))
    variables = read_variables(requests[0].variables())
    assert variables.reboot is False
    assert variables.results_dir == str(tmp_path / "my home" / "osmeter-history")


@pytest.mark.parametrize(("new_job", "status"), [("yes", 0), ("", 3)])
def test_only_its_first_runs_pass_without_a_history(
    run_step, tmp_path, monkeypatch, capsys, new_job, status
):
    assert "github.run_number <= 2" in JOB["env"]["NEW_JOB"]
    (bundle,) = written(tmp_path / "results", quiet(1, rows=[SYSCALL]))
    monkeypatch.setattr(launch, "run", lambda _: RunOutcome(bundle, 0))
    arguments = run_step("bin/osmeter nightly", NEW_JOB=new_job)
    assert Command(monkeypatch, capsys)(*arguments).status == status


def test_it_publishes_whatever_happened(run_step, tmp_path, monkeypatch, capsys):
    assert step("GITHUB_STEP_SUMMARY")["if"] == step("upload-artifact")["if"] == "always()"
    assert step("bin/osmeter nightly")["timeout-minutes"] < JOB["timeout-minutes"]
    run_step("GITHUB_STEP_SUMMARY")
    assert "did not start" in (tmp_path / "job.md").read_text()
    monkeypatch.setattr(launch, "run", lambda _: RunOutcome(None, 3, "The disk is full."))
    Command(monkeypatch, capsys)(*run_step("bin/osmeter nightly"))
    run_step("GITHUB_STEP_SUMMARY")
    assert "The disk is full." in (tmp_path / "job.md").read_text()
