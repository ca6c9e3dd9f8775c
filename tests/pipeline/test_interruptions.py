"""The controller stops or dies: no finished step is lost, and the hosts end up clean."""

import os
import signal
import subprocess
import time

import pytest

from osmeter.bundle.opening import Bundle
from osmeter.bundle.sums import write_sums
from osmeter.derive.verify import verify
from tests.support.beds import benchmarks, traces
from tests.support.faults import (
    assert_clean,
    assert_incomplete_but_whole,
    command,
    freeze_benchmark,
    latest,
    raw_files,
)
from tests.support.runs import playbook_command, playbook_environment, wait_until

slow = pytest.mark.slow


def test_ctrl_c_seals_and_restores_and_resume_does_only_the_rest(bed, start, tmp_path):
    with start() as run:
        run.wait_for("[2/3]")
        finished = raw_files(tmp_path)
        run.process.send_signal(signal.SIGINT)
        status, message = run.finish()
    assert (status, len(finished) >= 2) == (3, True)
    assert "interrupted by SIGINT" in message
    assert_incomplete_but_whole(tmp_path, finished)
    assert_clean(bed)

    refused = command("run", bed, tmp_path, "--resume", "--profile", "smoke")
    assert refused.returncode == 2
    assert "osmeter_profile was quick, and is now smoke" in refused.stderr

    resumed = command("run", bed, tmp_path, "--resume")
    assert resumed.returncode == 0, resumed.stderr
    assert Bundle(latest(tmp_path)).manifest.complete
    assert len(raw_files(tmp_path)) == 6
    assert raw_files(tmp_path).items() >= finished.items()


STAGES = {
    "preflight": "TASK [Look for what would spoil a run]",
    "build": "PLAY [Build the benchmark]",
    "lock": "TASK [host_lock : Take the lock",
    "provision": "PLAY [Provision the hosts]",
    "measure": "[2/3]",
    "seal": "PLAY [Seal the bundle]",
    "restore": "PLAY [Put the hosts back]",
}


@slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=repr)
@pytest.mark.parametrize("stage", STAGES)
def test_a_signal_at_any_stage_loses_and_leaves_nothing(bed, start, tmp_path, stage, how):
    with start("--profile", "quick", "--only", "timer,net_connect") as run:
        run.wait_for(STAGES[stage])
        finished = raw_files(tmp_path)
        run.process.send_signal(how)
        status, message = run.finish()
    if how == signal.SIGKILL:
        restored = command("restore", bed, tmp_path)
        assert restored.returncode == 0, restored.stderr
    else:
        assert status == 3
        assert f"interrupted by {how.name}" in message
    assert_clean(bed)
    assert raw_files(tmp_path).items() >= finished.items()
    if stage not in ("preflight", "build", "lock"):
        verify(latest(tmp_path))
        assert (latest(tmp_path) / "report" / "index.html").exists()
        assert list(latest(tmp_path).rglob(".*")) == []


@slow
def test_the_hosts_are_restored_when_ansible_itself_is_killed(bed, start, tmp_path):
    with start() as run:
        run.wait_for("[2/3]")
        finished = raw_files(tmp_path)
        ansible = subprocess.check_output(["ps", "-o", "pid=", "--ppid", str(run.process.pid)])
        os.kill(int(ansible), signal.SIGKILL)
        status, message = run.finish()
    assert status == 3
    assert "Ansible ended with status -9" in message
    assert_incomplete_but_whole(tmp_path, finished)
    assert_clean(bed)


@slow
def test_resume_first_stops_what_the_killed_run_left(bed, start, tmp_path):
    with start() as run:
        run.wait_for("[2/3]")
        freeze_benchmark(bed.clients[0])
        run.process.kill()
    assert benchmarks(bed.clients[0], "plan")
    assert benchmarks(bed.servers[0], "peer")
    finished = raw_files(tmp_path)
    resumed = command("run", bed, tmp_path, "--resume")
    assert resumed.returncode == 0, resumed.stderr
    assert raw_files(tmp_path).items() >= finished.items()
    assert_clean(bed)


@slow
def test_resume_refuses_another_binary_and_another_machine(bed, start, tmp_path):
    with start() as run:
        run.wait_for("[2/3]")
        run.process.terminate()
        run.finish()
    manifest = latest(tmp_path) / "manifest.json"
    text = manifest.read_text()
    (sha256,) = Bundle(latest(tmp_path)).manifest.binary_sha256.values()
    manifest.write_text(text.replace(sha256, "0" * 64))
    write_sums(manifest.parent)
    refused = command("run", bed, tmp_path, "--resume")
    assert refused.returncode == 2
    assert f"binary was {'0' * 64}, and is now {sha256}" in refused.stderr

    manifest.write_text(text)
    write_sums(manifest.parent)
    finished = raw_files(tmp_path)
    bed.clients[0].run("hostname another")
    refused = command("run", bed, tmp_path, "--resume")
    assert refused.returncode == 2
    assert "hostname of client1 was client1, and is now another" in refused.stderr
    assert raw_files(tmp_path) == finished
    assert_clean(bed)


@slow
def test_hosts_clean_up_by_themselves_when_the_controller_vanishes(bed, start):
    with start(osmeter_grace_seconds=10) as run:
        run.wait_for("[2/3]")
        run.process.kill()
    assert benchmarks(bed.servers[0], "peer")
    wait_until(lambda: not any(traces(host) for host in bed.hosts), seconds=240)


@slow
def test_restore_finishes_after_a_plain_playbook_was_killed(bed, tmp_path):
    inventory = bed.inventory(osmeter_profile="quick", osmeter_only="syscall,net_connect")
    with subprocess.Popen(
        playbook_command(inventory),
        cwd=tmp_path,
        env=playbook_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as playbook:
        finished = wait_until(lambda: raw_files(tmp_path), seconds=300)
        playbook.kill()
    assert command("restore", bed, tmp_path).returncode == 0
    assert_incomplete_but_whole(tmp_path, finished)
    assert_clean(bed)


@slow
def test_a_worker_that_outlives_the_playbook_adds_nothing_to_the_bundle(bed, start, tmp_path):
    (client,) = bed.clients
    with start() as run:
        run.wait_for("[2/3]")
        frozen = freeze_benchmark(client)
        finished = raw_files(tmp_path)
        ansible = subprocess.check_output(["ps", "-o", "pid=", "--ppid", str(run.process.pid)])
        run.process.send_signal(signal.SIGSTOP)  # so that it does not stop the step first
        os.kill(int(ansible), signal.SIGKILL)
        client.run(f"kill -CONT {frozen}")
        wait_until(lambda: not benchmarks(client, "plan"))
        time.sleep(3)
        run.process.send_signal(signal.SIGCONT)
        assert run.finish()[0] == 3
    assert raw_files(tmp_path) == finished
    assert_clean(bed)
