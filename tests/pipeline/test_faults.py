"""Whatever goes wrong: a cause is named, no finished piece is lost, and the hosts end up clean."""

import os
import signal
import subprocess

import pytest

from osmeter.bundle.opening import Bundle
from osmeter.derive.verify import verify
from tests.support.beds import benchmarks, running_bed, traces
from tests.support.runs import Running, osmeter, playbook_command, playbook_environment, wait_until

slow = pytest.mark.slow
SIX_PIECES = ("--profile", "quick", "--only", "syscall,net_rtt")


@pytest.fixture
def bed():
    with running_bed() as bed:
        yield bed


@pytest.fixture
def start(bed, tmp_path):
    def start(*arguments, **variables):
        inventory = bed.inventory(**variables)
        return Running("-i", inventory, *(arguments or SIX_PIECES), cwd=tmp_path)

    return start


def latest(folder):
    return (folder / "results" / "latest").resolve()


def pieces(folder):
    return {path.name: path.read_bytes() for path in latest(folder).glob("raw/*/*.jsonl")}


def assert_incomplete_but_whole(folder, finished):
    verify(latest(folder))
    assert not Bundle(latest(folder)).manifest.complete
    assert (latest(folder) / "report" / "index.html").exists()
    assert pieces(folder).items() >= finished.items()


def assert_clean(bed):
    assert {host.name: traces(host) for host in bed.hosts} == {host.name: [] for host in bed.hosts}


def command(name, bed, folder, *arguments):
    return osmeter(name, "-i", bed.folder / "inventory.yml", *arguments, cwd=folder)


def freeze_benchmark(host):
    """Holds the run in the piece that it is in. Returns the id of the stopped process."""

    def frozen():
        stop = "kill -STOP {0} && sleep 0.1 && ps -o s= {0} || true"
        return [pid for pid in benchmarks(host, "plan")[:1] if "T" in host.run(stop.format(pid))]

    return wait_until(frozen)[0]


def test_ctrl_c_seals_and_restores_and_resume_does_only_the_rest(bed, start, tmp_path):
    with start() as run:
        run.wait_for("[5/6]")
        finished = pieces(tmp_path)
        run.process.send_signal(signal.SIGINT)
        status, message = run.finish()
    assert (status, len(finished) >= 4) == (3, True)
    assert "interrupted by SIGINT" in message
    assert_incomplete_but_whole(tmp_path, finished)
    assert_clean(bed)

    refused = command("run", bed, tmp_path, "--resume", "--profile", "smoke")
    assert refused.returncode == 2
    assert "osmeter_profile was quick, and is now smoke" in refused.stderr

    resumed = command("run", bed, tmp_path, "--resume")
    assert resumed.returncode == 0, resumed.stderr
    assert Bundle(latest(tmp_path)).manifest.complete
    assert len(pieces(tmp_path)) == 6
    assert pieces(tmp_path).items() >= finished.items()


STAGES = {
    "preflight": "PLAY [Check the hosts]",
    "lock": "TASK [../roles/session : Take the lock",
    "provision": "PLAY [Provision the hosts]",
    "measure": "[3/6]",
    "seal": "PLAY [Seal the bundle]",
    "restore": "PLAY [Put the hosts back]",
}


@slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=repr)
@pytest.mark.parametrize("stage", STAGES)
def test_a_signal_at_any_stage_loses_and_leaves_nothing(bed, start, tmp_path, stage, how):
    with start() as run:
        run.wait_for(STAGES[stage])
        finished = pieces(tmp_path)
        run.process.send_signal(how)
        status, message = run.finish()
    if how == signal.SIGKILL:
        restored = command("restore", bed, tmp_path)
        assert restored.returncode == 0, restored.stderr
    else:
        assert status == 3
        assert f"interrupted by {how.name}" in message
    assert_clean(bed)
    assert pieces(tmp_path).items() >= finished.items()
    if stage not in ("preflight", "lock"):
        verify(latest(tmp_path))
        assert (latest(tmp_path) / "report" / "index.html").exists()


@slow
def test_the_hosts_are_restored_when_ansible_itself_is_killed(bed, start, tmp_path):
    with start() as run:
        run.wait_for("[2/6]")
        finished = pieces(tmp_path)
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
        run.wait_for("[3/6]")
        freeze_benchmark(bed.clients[0])
        run.process.kill()
    assert benchmarks(bed.clients[0], "plan")
    assert benchmarks(bed.servers[0], "peer")
    finished = pieces(tmp_path)
    resumed = command("run", bed, tmp_path, "--resume")
    assert resumed.returncode == 0, resumed.stderr
    assert pieces(tmp_path).items() >= finished.items()
    assert_clean(bed)


@slow
def test_resume_refuses_another_binary_and_another_machine(bed, start, tmp_path):
    with start() as run:
        run.wait_for("[2/6]")
        run.process.terminate()
        run.finish()
    manifest = latest(tmp_path) / "manifest.json"
    text = manifest.read_text()
    (sha256,) = Bundle(latest(tmp_path)).manifest.binary_sha256.values()
    manifest.write_text(text.replace(sha256, "0" * 64))
    refused = command("run", bed, tmp_path, "--resume")
    assert refused.returncode == 2
    assert f"binary was {'0' * 64}, and is now {sha256}" in refused.stderr

    manifest.write_text(text)
    finished = pieces(tmp_path)
    bed.clients[0].run("hostname another")
    refused = command("run", bed, tmp_path, "--resume")
    assert refused.returncode == 2
    assert "hostname of client1 was client1, and is now another" in refused.stderr
    assert pieces(tmp_path) == finished
    assert_clean(bed)


@slow
def test_hosts_clean_up_by_themselves_when_the_controller_vanishes(bed, start):
    with start(osmeter_grace_seconds=10) as run:
        run.wait_for("[2/6]")
        run.process.kill()
    assert benchmarks(bed.servers[0], "peer")
    wait_until(lambda: not any(traces(host) for host in bed.hosts), seconds=240)


@slow
def test_a_second_run_is_told_who_holds_the_hosts_and_spoils_nothing(bed, start, tmp_path):
    with start() as run:
        run.wait_for("[1/6]")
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


@slow
@pytest.mark.parametrize("fault", ["dropped", "black-holed", "rebooted"])
def test_a_lost_client_ends_the_run_with_the_cause(bed, start, tmp_path, fault):
    (client,) = bed.clients
    with start() as run:
        run.wait_for("[3/6]")
        freeze_benchmark(client)
        finished = pieces(tmp_path)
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


@slow
def test_a_lost_server_costs_only_the_pieces_that_need_it(bed, start, tmp_path):
    with start() as run:
        run.wait_for("[1/6]")
        bed.servers[0].power_off()
        status, message = run.finish()
    assert status == 3
    assert "server1: The SSH connection was lost" in message
    assert {f"syscall.pass{n}.jsonl" for n in (1, 2, 3)} <= set(pieces(tmp_path))
    assert traces(bed.clients[0]) == []


@slow
def test_a_peer_killed_in_a_transfer_costs_one_piece(bed, start, tmp_path):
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


@slow
def test_a_hung_benchmark_costs_only_its_own_piece(bed, start, tmp_path):
    with start("--profile", "quick", "--only", "syscall") as run:
        run.wait_for("[1/3]")
        freeze_benchmark(bed.clients[0])
        status, message = run.finish(seconds=300)
    assert status == 3
    assert "the benchmark hung, and was stopped after" in message
    assert len(pieces(tmp_path)) == 2
    assert_clean(bed)


@slow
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
def small_results(bed, tmp_path):
    results = tmp_path / "results"
    results.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", results], check=True)
    yield results
    subprocess.run(["umount", results], check=True)


@slow
def test_a_full_disk_on_the_controller_is_named_and_resumable(bed, start, tmp_path, small_results):
    filler = small_results / "filler"
    with start() as run:
        run.wait_for("[3/6]")
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(16 << 20))
        finished = pieces(tmp_path)
        status, message = run.finish()
    assert status == 3
    assert "on the controller: No space left on device" in message
    assert_clean(bed)
    filler.unlink()
    resumed = command("run", bed, tmp_path, "--resume")
    assert resumed.returncode == 0, resumed.stderr
    assert pieces(tmp_path).items() >= finished.items()


@slow
def test_restore_finishes_after_a_plain_playbook_was_killed(bed, tmp_path):
    inventory = bed.inventory(osmeter_profile="quick", osmeter_only="syscall,net_rtt")
    with subprocess.Popen(
        playbook_command(inventory),
        cwd=tmp_path,
        env=playbook_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as playbook:
        finished = wait_until(lambda: pieces(tmp_path), seconds=300)
        playbook.kill()
    assert command("restore", bed, tmp_path).returncode == 0
    assert_incomplete_but_whole(tmp_path, finished)
    assert_clean(bed)
