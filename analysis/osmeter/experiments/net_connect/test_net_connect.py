import pytest

from tests.support.network import IPV4, PORT
from tests.support.recording import known_answer, recording

SERIES = {"path": "remote", "connections": 40, "ms": 10000}


def narrow_ports(network, count):
    network.client.run("sysctl", "-w", f"net.ipv4.ip_local_port_range=40000 {39999 + count}")


@recording
def forty_connections(network, bench):
    """Both kernels count each of them, and none is reset."""
    network.start_peer()
    result = bench.run("net_connect", [SERIES], **network.remote())
    (sample,) = result.samples()
    counts = [sample[key] for key in ("connections", "accepted", "active_opens", "passive_opens")]
    assert counts == [40] * 4
    assert [row.status for row in result.rows()] == ["ok"] * 3
    # Not OutRsts: on a busy machine, the answer to a loss probe may find its socket gone.
    for host in (network.client, network.server):
        assert host.count("TcpEstabResets") == host.count("TcpAttemptFails") == 0
    return result


@recording
def slow_server(network, bench):
    # The bucket holds one short packet, and the link takes over 4 ms to carry each.
    network.server.run(
        *["tc", "qdisc", "add", "dev", "wire", "root", "tbf"],
        *["rate", "100kbit", "burst", "150", "limit", "100000"],
    )
    network.start_peer()
    return bench.run("net_connect", [SERIES | {"connections": 12}], **network.remote())


@known_answer(slow_server)
def test_setup_and_teardown_wait_for_the_server_and_close_does_not(result):
    setup, teardown, close = (row.value for row in result.rows())
    assert min(setup, teardown) > 2e6 > close


@pytest.mark.parametrize("counter", ["accepted", "active_opens", "passive_opens"])
def test_a_connection_that_was_not_counted_makes_the_rows_suspect(counter):
    result = forty_connections.replay()
    result.samples()[0][counter] -= 1
    assert result.check("net.setup", counter).verdict == "fail"
    assert {row.status for row in result.rows()} == {"suspect"}


def test_scarce_ports_make_setup_suspect(network, bench):
    narrow_ports(network, 60)
    network.start_peer()
    row = bench.run("net_connect", [SERIES], **network.remote()).row("net.setup")
    assert row.status == "suspect"
    assert "of 60 ports" in row.note


def test_running_out_of_ports_gives_no_figure(network, bench):
    narrow_ports(network, 10)
    network.start_peer()
    row = bench.run("net_connect", [SERIES], **network.remote()).row("net.setup")
    assert (row.status, row.value) == ("failed", None)
    assert f"{IPV4[1]} port {PORT + 1}: this host has run out of ports" in row.note
