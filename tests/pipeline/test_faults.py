"""A host, link or disk fails: the cause is named, nothing is lost, and the hosts end up clean."""

import os
import subprocess
from pathlib import Path

import pytest

from osmeter.bundle.opening import Bundle
from osmeter.errors import PROCESS_LIMIT
from tests.support.beds import benchmarks, traces
from tests.support.faults import (
    assert_clean,
    assert_incomplete_but_whole,
    command,
    freeze_benchmark,
    latest,
    raw_files,
)
from tests.support.redaction import assert_fit_to_publish
from tests.support.runs import osmeter, wait_until

pytestmark = pytest.mark.slow


def test_a_second_run_is_told_who_holds_the_hosts_and_spoils_nothing(bed, start, tmp_path):
    with start() as run:
        run.wait_for("[1/3]")
        frozen = freeze_benchmark(bed.clients[0])
        for name in ("run", "restore"):
            refused = command(name, bed, tmp_path)
            assert refused.returncode == 3
            assert "client1: Another run holds it" in refused.stderr
            assert f"(process {run.process.pid})" in refused.stderr
        bed.clients[0].run(f"kill -CONT {frozen}")
        assert run.finish() == (0, "")
    assert len(list((tmp_path / "results").glob("*Z-client1"))) == 1
    assert_clean(bed)


@pytest.mark.parametrize("fault", ["dropped", "black-holed", "rebooted"])
def test_a_lost_client_ends_the_run_with_the_cause(bed, start, tmp_path, fault):
    (client,) = bed.clients
    with start() as run:
        run.wait_for("[2/3]")
        freeze_benchmark(client)
        finished = raw_files(tmp_path)
        if fault == "dropped":
            client.run("kill -KILL $(ps -o pid= --ppid $(cat /run/sshd.pid))")
        elif fault == "black-holed":
            client.block(22)
        else:
            bed.reboot(client)
        status, message = run.finish()
    assert status == 3
    assert "client1: The SSH connection was lost" in message
    assert_incomplete_but_whole(tmp_path, finished)
    assert ("Not put back yet: client1" in message) == (fault == "black-holed")
    if fault == "black-holed":
        client.unblock()
        assert command("restore", bed, tmp_path).returncode == 0
    assert_clean(bed)


def test_a_lost_server_costs_only_the_steps_that_need_it(bed, start, tmp_path):
    with start() as run:
        run.wait_for("[1/3]")
        bed.servers[0].power_off()
        status, message = run.finish()
    assert status == 3
    assert "server1: The SSH connection was lost" in message
    assert {f"syscall.pass{n}.jsonl" for n in (1, 2, 3)} <= set(raw_files(tmp_path))
    assert traces(bed.clients[0]) == []


def test_a_peer_killed_in_a_transfer_costs_one_step(bed, start, tmp_path):
    (server,) = bed.servers
    server.shape(100_000_000)
    with start("--profile", "quick", "--only", "net_bandwidth") as run:
        run.wait_for("[1/3]")
        wait_until(lambda: server.run("ss -Htn state established 'sport = 5310'"))
        server.run(f"kill -KILL {benchmarks(server, 'peer')[0]}")
        wait_until(lambda: "cannot reach the peer" in run.output, seconds=15)
        status, message = run.finish()
    assert status == 3
    assert f"server1 ({server.test_address} port 5310)" in message
    assert "The peer is not running" in message
    assert_clean(bed)
    resumed = command("run", bed, tmp_path, "--resume")
    assert resumed.returncode == 0, resumed.stderr
    assert "[1/1] net_bandwidth, pass 1 of 3" in resumed.stdout


def test_a_hung_benchmark_costs_only_its_own_step(bed, start, tmp_path):
    with start("--profile", "quick", "--only", "syscall") as run:
        run.wait_for("[1/3]")
        freeze_benchmark(bed.clients[0])
        status, message = run.finish(seconds=300)
    assert status == 3
    assert "the benchmark hung or was paused, and was stopped after" in message
    assert len(raw_files(tmp_path)) == 2
    assert_clean(bed)


def test_a_full_disk_on_a_host_is_named(bed, start):
    (client,) = bed.clients
    client.run("mount -t tmpfs -o size=16k tmpfs /var/cache")
    with start() as run:
        status, message = run.finish()
    assert status == 3
    assert "client1: /var/cache/osmeter/" in message
    assert "No space left on device. Make room" in message
    assert client.run("ls -A /var/cache") == ""
    assert_clean(bed)


@pytest.fixture
def data_disk(bed):
    """A file system of the client's own, with little more room than a run asks for."""
    bed.clients[0].run(
        "truncate -s 320M /var/tmp/image; mkfs.ext4 -q -m 0 /var/tmp/image; mkdir /var/tmp/Zq; "
        "mount -o loop /var/tmp/image /var/tmp/Zq"
    )
    return "/var/tmp/Zq"


def test_a_data_disk_that_fills_up_is_named_and_resumable(bed, start, tmp_path, data_disk):
    (client,) = bed.clients
    only = ("--profile", "smoke", "--only", "syscall,file_read")
    with start(*only, osmeter_data_dir=data_disk) as run:
        run.wait_for("PLAY [Provision the hosts]")
        client.run(f"cat /dev/zero >{data_disk}/filler || true")
        status, message = run.finish()
    assert status == 3
    assert "client1: file_read: " in message
    assert "No space left on device" in message
    assert "syscall.pass1.jsonl" in raw_files(tmp_path)
    assert_incomplete_but_whole(tmp_path, {})
    assert client.run(f"ls {data_disk}").split() == ["filler", "lost+found"]

    refused = command("run", bed, tmp_path, "--resume")
    assert refused.returncode == 2
    assert "0 MiB free" in refused.stderr
    client.run(f"rm {data_disk}/filler")
    resumed = command("run", bed, tmp_path, "--resume")
    assert resumed.returncode == 0, resumed.stderr
    assert_clean(bed)


@pytest.fixture
def small_results(bed, tmp_path):
    results = tmp_path / "results"
    results.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", results], check=True)
    yield results
    subprocess.run(["umount", results], check=True)


def test_a_full_disk_on_the_controller_is_named_and_resumable(bed, start, tmp_path, small_results):
    filler = small_results / "filler"
    with start() as run:
        run.wait_for("[2/3]")
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(16 << 20))
        finished = raw_files(tmp_path)
        status, message = run.finish()
    assert status == 3
    assert "on the controller: No space left on device" in message
    assert_clean(bed)
    filler.unlink()
    assert command("restore", bed, tmp_path).returncode == 0
    assert_incomplete_but_whole(tmp_path, finished)
    assert "No space left on device" in Bundle(latest(tmp_path)).manifest.problems[0]
    resumed = command("run", bed, tmp_path, "--resume")
    assert resumed.returncode == 0, resumed.stderr
    assert raw_files(tmp_path).items() >= finished.items()


@pytest.fixture
def pids_cgroup():
    roots = [Path("/sys/fs/cgroup/pids"), Path("/sys/fs/cgroup")]
    group = next(filter(Path.exists, roots)) / f"osmeter-test-{os.getpid()}"
    try:
        group.mkdir()
    except OSError:
        pytest.skip("needs the right to make a cgroup")
    try:
        if not (group / "pids.max").exists():
            pytest.skip("needs the cgroup controller pids")
        yield group
    finally:
        wait_until(lambda: not (group / "cgroup.procs").read_text(), seconds=120)
        group.rmdir()


@pytest.mark.parametrize("limit", [1, 3, 5, 8, 10])
def test_a_process_limit_is_named_wherever_it_strikes(pids_cgroup, tmp_path, limit):
    (pids_cgroup / "pids.max").write_text(str(limit))
    arguments = ("--profile", "smoke", "--only", "timer", "--data-dir", tmp_path)
    done = osmeter(
        "run",
        *arguments,
        cwd=tmp_path,
        preexec_fn=lambda: (pids_cgroup / "cgroup.procs").write_text("0"),
    )
    assert PROCESS_LIMIT in done.stderr
    assert not any(guess in done.stderr for guess in ("reboot", "permissions", "Traceback"))
    assert_fit_to_publish(tmp_path)
