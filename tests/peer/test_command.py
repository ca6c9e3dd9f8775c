"""The peer as a program: whom it serves, what it refuses, and how it ends."""

import random
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.support.network import GREETING, IPV4, PORT, require, wait_until

STRANGER = "192.0.2.9"
OPTIONS = {"--listen": "127.0.0.1", "--port": "7400", "--client": "127.0.0.1", "--deadline": "1"}


def ask(network, request):
    """The first reply. The connection stays open until the test ends."""
    connection = network.connect()
    connection.sendall(GREETING + request.encode() + b"\n")
    with connection.makefile("rb") as lines:
        assert lines.readline() == GREETING
        return lines.readline().decode()


def listening(network):
    return {line.split()[3] for line in network.server.run("ss", "-Hltn").splitlines()}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"--listen": "0.0.0.0"}, "stands for any"),
        ({"--listen": "::"}, "stands for any"),
        ({"--client": "localhost"}, "--client must be a numeric"),
        ({"--client": "::1"}, "both be IPv4, or both IPv6"),
        ({"--port": "65535"}, "--port must be from 1 to 65534"),
        ({"--deadline": "0"}, "--deadline must be from 1"),
        ({"--client": ""}, "--client=... is missing"),
        ({"--lsten": "x"}, "Valid choices: --set, --listen"),
    ],
)
def test_a_wrong_command_line_is_refused(binary, change, message):
    words = [word for option in (OPTIONS | change).items() for word in option]
    done = subprocess.run([binary, "peer", *words], capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize("port", [PORT, PORT + 1])
def test_it_will_not_start_on_a_taken_port(network, port):
    network.occupy(port)
    peer = network.start(network.server, *network.peer_command())
    assert peer.wait(60) == 3
    assert f"{IPV4[1]} port {port}: another program has taken" in peer.stderr.read()


@pytest.mark.parametrize("ending", [signal.SIGALRM, signal.SIGTERM, signal.SIGKILL])
def test_it_listens_on_one_address_and_takes_its_children_with_it(network, ending):
    require("iperf3", "ss")
    peer = network.start_peer()
    assert ask(network, "echo bytes=1") == ask(network, "iperf3") == "ok\n"
    assert listening(network) == {f"{IPV4[1]}:{PORT}", f"{IPV4[1]}:{PORT + 1}"}
    peer.send_signal(ending)
    assert peer.wait(60) == (-9 if ending == signal.SIGKILL else 0)
    wait_until(lambda: not network.server.pids())


def test_it_ends_by_itself_at_its_deadline(network):
    assert network.start(network.server, *network.peer_command(deadline=1)).wait(60) == 0


def test_it_can_be_started_again_at_once(network):
    for _ in range(2):
        peer = network.start_peer()
        assert ask(network, "echo bytes=1") == "ok\n"
        peer.kill()
        peer.wait()
        wait_until(lambda: not network.server.pids())


def test_strangers_and_silent_connections_get_no_process(network):
    network.client.run("ip", "address", "add", f"{STRANGER}/24", "dev", "wire")
    peer = network.start_peer()
    assert network.connect(source=STRANGER).recv(100) == b""
    for sent in (b"", GREETING[:5]) * 40:
        connection = network.connect()
        connection.sendall(sent)
        assert connection.recv(100) == GREETING
    assert network.server.pids() == [peer.pid]
    assert ask(network, "echo bytes=1") == "ok\n"


@pytest.mark.parametrize(
    ("request_line", "message"),
    [
        ("sh -c id", "unknown service 'sh'"),
        ("echo", "bytes=... is missing"),
        ("echo bytes=99999999999", "bytes must be from 1 to"),
        ("stream direction=down payload=-1 ms=1", "payload must be a whole number"),
    ],
)
def test_a_bad_request_gets_its_reason(network, request_line, message):
    network.start_peer()
    assert message in ask(network, request_line)


def test_a_request_cannot_choose_where_files_go(network, tmp_path):
    (tmp_path / "data").mkdir()
    network.start_peer(data_dir=tmp_path / "data")
    elsewhere = f"data_dir={tmp_path} name=../outside"
    assert ask(network, f"file_prepare server_cache=warm size=1048576 {elsewhere}").startswith("ok")
    assert {path.parent.name for path in tmp_path.rglob("*") if path.is_file()} == {"data"}


@pytest.mark.parametrize("excused", [{"retransmits"}, pytest.param(set(), marks=pytest.mark.slow)])
def test_junk_on_both_ports_spoils_no_measurement(network, bench, excused):
    """To excuse nothing needs an idle machine: a busy receiver may drop segments."""
    network.client.run("ip", "address", "add", f"{STRANGER}/24", "dev", "wire")
    peer = network.start_peer()
    chance = random.Random(1)

    def measure():
        plans = {
            "net_rtt": {"proto": "tcp", "bytes": 56, "ms": 100},
            "net_bandwidth": {"direction": "up", "payload": 65536, "ms": 100},
            "net_connect": {"connections": 2000, "ms": 100},
        }
        return [
            bench.run(name, [{"path": "remote", **series}], rounds=2, **network.remote())
            for name, series in plans.items()
        ]

    with ThreadPoolExecutor() as pool:
        measuring, visits = pool.submit(measure), 0
        while not measuring.done() and visits < 600:
            visits += 1
            junk = chance.choice([b"", GREETING]) + chance.randbytes(chance.choice([0, 3, 9000]))
            with suppress(ConnectionError):
                port, source = chance.choice([PORT, PORT + 1]), chance.choice([IPV4[0], STRANGER])
                connection = network.connect(port, source)
                connection.sendall(junk)
                if visits % 8:
                    connection.close()
            with suppress(TimeoutError):
                measuring.result(0.003)
    for result in measuring.result():
        assert result.status == 0
        assert all(row.value for row in result.rows()), result.rows()
        assert {c.against for c in result.tables().checks if c.verdict == "fail"} <= excused
    assert visits > 1
    assert peer.poll() is None
