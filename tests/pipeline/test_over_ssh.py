"""Runs on the namespace bed: real SSH, and real TCP between the hosts."""

import re
import subprocess

import pytest

from osmeter.bundle.opening import Bundle
from osmeter.derive.verify import verify
from tests.support.beds import running_bed, traces
from tests.support.faults import assert_clean
from tests.support.runs import Running, ansible_playbook, osmeter, wait_until

NETWORK = ("--profile", "smoke", "--only", "net_connect")
KINDS = ("client", "server")
ODD_FOLDER = "/var/tmp/mes données"


def remote_rows(bundle, host):
    rows = (row for row in bundle.summary if row.host == host)
    return [row for row in rows if row.params.get("path") == "remote"]


def run_pairs(count, folder):
    """Through sudo, with the plain playbook. Returns the bed, the bundle and the output."""
    with running_bed(clients=count, servers=count) as bed:
        inventory = bed.inventory(
            "sudoer",
            osmeter_profile="smoke",
            osmeter_only="net_rtt,net_bandwidth,net_connect",
            osmeter_data_dir=ODD_FOLDER,
        )
        done = ansible_playbook(inventory, cwd=folder)
        assert done.returncode == 0, done.stdout[-4000:]
        assert_clean(bed)
    return bed, Bundle(folder / "results" / "latest"), done.stdout


@pytest.fixture(scope="module")
def one_pair(tmp_path_factory):
    return run_pairs(1, tmp_path_factory.mktemp("résultats d'une paire"))


def most_tasks(output):
    """From Ansible's recap. The first client also counts the steps on the controller."""
    return [max(map(int, re.findall(rf"{kind}\d +: ok=(\d+)", output))) for kind in KINDS]


def test_a_pair_reached_through_sudo_gives_remote_rows(one_pair):
    bed, bundle, output = one_pair
    assert bundle.manifest.clients == {"client1": "server1"}
    assert {row.metric for row in remote_rows(bundle, "client1") if row.value} >= {
        "net.rtt",
        "net.bandwidth",
        "net.setup",
    }
    for host in bed.hosts:
        machine = bundle.machines[host.name]
        assert (machine.hostname, machine.link.address) == (host.name, host.test_address)
        assert not [setting for setting in machine.tuning if setting.controlled]
        assert machine.disk.data_dir == ODD_FOLDER
    assert output.index("can be released") < output.index("PLAY [Put the hosts back]")


def test_four_pairs_give_one_bundle_with_no_more_tasks_for_any_host(one_pair, tmp_path):
    _, bundle, output = run_pairs(4, tmp_path)
    verify(bundle.folder)
    assert most_tasks(output) == most_tasks(one_pair[2])
    assert bundle.manifest.clients == {f"client{n}": f"server{n}" for n in range(1, 5)}
    for client in bundle.manifest.clients:
        assert any(row.value for row in remote_rows(bundle, client))


@pytest.mark.slow
def test_clients_that_share_a_server_take_turns_over_ipv6(tmp_path):
    def measuring(host):
        return any("osmeter-bench plan" in line for line in host.processes().values())

    with running_bed(clients=2, ipv6=True) as bed:
        first, second = bed.clients
        with Running("-i", bed.inventory(), "--only", "net_connect", cwd=tmp_path) as run:
            run.wait_for("[1/3]")
            seen = set()
            while run.process.poll() is None:
                # Looking at the first again rules out a change of turns between two looks.
                before, other, after = measuring(first), measuring(second), measuring(first)
                seen.add((before and after, other))
            assert run.finish() == (0, "")
    assert seen >= {(True, False), (False, True)}
    assert (True, True) not in seen
    bundle = Bundle(tmp_path / "results" / "latest")
    assert bundle.machines["server1"].link.address.startswith("fd00:")
    assert all(any(row.value for row in remote_rows(bundle, c.name)) for c in bed.clients)


def test_a_user_without_sudo_gets_a_run(bed, tmp_path):
    arguments = ("--profile", "smoke", "--only", "syscall,net_connect,file_read")
    done = osmeter("run", "-i", bed.inventory("student"), *arguments, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    bundle = Bundle(tmp_path / "results" / "latest")
    assert bundle.machines["client1"].privileged is False
    assert {row.metric for row in bundle.summary if row.value} >= {"syscall", "net.setup"}
    assert [traces(host) for host in bed.hosts] == [[], []]


def statuses(folder):
    """Of the rows on each path."""
    rows = Bundle(folder / "results" / "latest").summary
    return {(row.params["path"], row.status.replace("suspect", "ok")) for row in rows}


def test_a_blocked_port_costs_only_the_remote_rows_and_the_run_can_be_resumed(bed, tmp_path):
    (server,) = bed.servers
    server.block(5310)
    with Running("-i", bed.inventory(), *NETWORK, cwd=tmp_path) as run:
        status, message = run.finish()
        assert run.output.index("It cannot reach server1") < run.output.index("PLAY [Build")
    assert status == 3
    assert statuses(tmp_path) == {("loopback", "ok"), ("remote", "failed")}
    assert "no answer in 4 s" in message
    assert f"server1 ({server.test_address} port 5310)" in message
    assert "firewall" in message
    assert [traces(host) for host in bed.hosts] == [[], []]
    folder = (tmp_path / "results" / "latest").resolve()
    verify(folder)
    assert not Bundle(folder).manifest.complete
    assert (folder / "report" / "index.html").exists()

    server.unblock()
    done = osmeter("run", "-i", bed.inventory(), "--resume", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert Bundle(folder).manifest.complete
    assert statuses(tmp_path) == {("loopback", "ok"), ("remote", "ok")}


@pytest.mark.slow
def test_a_taken_port_is_named_and_costs_only_the_remote_rows(bed, tmp_path):
    (server,) = bed.servers
    listen = "import socket, sys; s = socket.create_server(('', 5310)); sys.stdin.read()"
    command = [*server.enter(), "/usr/bin/python3", "-c", listen]
    with subprocess.Popen(command, stdin=subprocess.PIPE):
        wait_until(lambda: ":5310" in server.run("ss -ltn"))
        with Running("-i", bed.inventory(), *NETWORK, cwd=tmp_path) as run:
            status, message = run.finish()
            assert "Warning: server1: Another program listens on TCP 5310" in run.output
    assert status == 3
    assert statuses(tmp_path) == {("loopback", "ok"), ("remote", "failed")}
    assert "server1: The peer for client1 did not start on port 5310" in message
    assert "osmeter_base_port" in message
    assert "firewall" not in message


@pytest.mark.parametrize("ipv6", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_doctor_tries_each_pairs_ports_and_leaves_nothing_behind(tmp_path, ipv6):
    with running_bed(clients=2, ipv6=ipv6) as bed:
        (server,) = bed.servers
        server.block(5313, "reject with tcp reset")
        done = osmeter("doctor", "-i", bed.inventory(), "--only", "net_rtt", cwd=tmp_path)
        assert_clean(bed)
        assert not [line for line in server.processes().values() if "sleep" in line]
    place = f"server1 at {server.test_address}"
    assert done.returncode == 1
    assert f"client1: reaches {place} on TCP 5310, 5311." in done.stdout
    assert f"client2: reaches {place} on TCP 5312." in done.stdout
    assert "does not answer ping" not in done.stdout
    assert f"client2: It cannot reach {place} on TCP 5313 (Connection refused)" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("ipv6", [False, True])
def test_doctor_tries_each_pairs_udp_port_and_leaves_nothing_behind(tmp_path, ipv6):
    with running_bed(clients=2, ipv6=ipv6) as bed:
        (server,) = bed.servers
        server.block(5313, proto="udp")
        done = osmeter("doctor", "-i", bed.inventory(), "--only", "net_udp", cwd=tmp_path)
        assert_clean(bed)
        assert not server.run("ss -Hlun")
    assert "UDP 5313 on server1 does not answer" in done.stdout
    assert "UDP 5311" not in done.stdout


@pytest.mark.slow
def test_a_run_echoes_udp_on_the_server(tmp_path):
    with running_bed() as bed:
        arguments = "--profile", "smoke", "--only", "net_udp"
        done = osmeter("run", "-i", bed.inventory(), *arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        assert_clean(bed)
    rows = remote_rows(Bundle(tmp_path / "results" / "latest"), "client1")
    assert [(row.params["proto"], row.status) for row in rows] == [("udp", "ok")] * 2


def test_doctor_lists_every_hosts_problem_at_once_and_changes_nothing(tmp_path):
    with running_bed(clients=5) as bed:
        bed.clients[1].block(22, "reject with tcp reset")
        changes = {
            "client1": {"ansible_user": "nobody-here"},
            "client3": {"ansible_python_interpreter": "/no/python"},
            "client4": {"osmeter_address": "198.19.0.200", "osmeter_remote_dir": "/mnt/none"},
            "client5": {"ansible_user": "student", "osmeter_data_dir": "/usr/data"},
        }
        inventory = bed.inventory(for_hosts=changes)
        done = osmeter("doctor", "-i", inventory, cwd=tmp_path)
        assert [trace for host in bed.hosts for trace in traces(host)] == []
    assert done.returncode == 1
    lines = done.stderr.splitlines()
    for host, words in [
        ("client1", "ansible_user"),
        ("client2", "sshd runs"),
        ("client3", "no Python"),
        ("client4", "not one of its addresses"),
        ("client4", "/mnt/none"),
        ("client5", "/usr/data"),
    ]:
        assert any(line.startswith(f"- {host}: ") and words in line for line in lines), done.stderr
    assert "takes about" in done.stdout
    assert list(tmp_path.iterdir()) == []
