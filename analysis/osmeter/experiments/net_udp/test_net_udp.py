import socket

import pytest

from tests.support.network import GREETING, IPV4, IPV6, PORT, require, wait_until
from tests.support.recording import known_answer, recording

REMOTE = {"path": "remote", "bytes": 56, "ms": 1}
LOOPBACK = REMOTE | {"path": "loopback"}
STRANGER = "192.0.2.9"


@recording
def on_loopback(bench):
    result = bench.run("net_udp", [LOOPBACK])
    assert result.verdicts("matching_replies") == result.verdicts("echoed") == {"pass"}
    return result


@pytest.mark.parametrize(
    ("counter", "words"), [("matching_replies", "not the message"), ("echoed", "did not send")]
)
def test_a_reply_that_is_not_the_peers_echo_is_suspect(counter, words):
    result = on_loopback.replay()
    assert {row.status for row in result.rows()} == {"ok"}
    result.samples()[0][counter] -= 1
    assert [(row.status, words in row.note) for row in result.rows()] == [("suspect", True)] * 2


@recording
def slow_udp_link(network, bench):
    network.addresses = IPV6
    network.client.shape("1mbit", "1200")  # the bucket holds one packet
    network.start_peer()
    result = bench.run("net_udp", [REMOTE | {"bytes": 1001}], rounds=2, **network.remote())
    assert result.verdicts("matching_replies") == {"pass"}
    return result


@known_answer(slow_udp_link)
def test_a_slow_link_is_found_without_being_told(result):
    assert result.row("net.rtt").value == pytest.approx((1001 + 62) * 8000, rel=0.1)


def test_lost_datagrams_are_counted_and_make_the_row_suspect(network, bench):
    network.start_peer()
    network.server.filter_input(f"udp dport {PORT + 1} numgen inc mod 1000000 == 10 drop")
    result = bench.run("net_udp", [REMOTE], **network.remote())
    (sample,) = result.samples()
    assert sample["sent"] - 1 >= sample["replies"] == sample["echoed"]
    sample["sent"] += sample["replies"] // 50
    row = result.row("net.rtt")
    assert (row.status, "datagrams were lost" in row.note) == ("suspect", True)


def test_a_firewall_that_rejects_udp_is_a_skip_that_names_the_port(network, bench):
    network.start_peer()
    network.server.filter_input(f"udp dport {PORT + 1} reject")
    row = bench.run("net_udp", [REMOTE], **network.remote()).row("net.rtt")
    assert row.status == "skipped"
    assert f"open UDP port {PORT + 1} to {IPV4[0]}" in row.note


def test_the_peer_echoes_only_to_its_client_and_only_while_asked(network):
    def sender(address):
        with network.client.entered():
            udp = network.stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.settimeout(20)
        udp.bind((address, 7500))
        udp.connect((IPV4[1], PORT + 1))
        return udp

    def assert_refused(udp):
        udp.send(b"hello")
        with pytest.raises(ConnectionRefusedError):
            udp.recv(64)

    network.client.run("ip", "address", "add", f"{STRANGER}/24", "dev", "wire")
    network.start_peer()
    client, stranger = sender(IPV4[0]), sender(STRANGER)
    assert_refused(client)
    with network.connect() as control, control.makefile("rb") as replies:
        control.sendall(GREETING + b"udp_echo port=7500\n")
        assert [replies.readline() for _ in range(2)] == [GREETING, b"ok\tport=%d\n" % (PORT + 1)]
        assert_refused(stranger)
        client.send(b"ours")
        assert client.recv(64) == b"ours"
    wait_until(lambda: not network.server.run("ss", "-Haun"))
    assert_refused(client)


@pytest.mark.slow
def test_a_figure_far_from_that_of_sockperf_is_suspect(bench):
    require("sockperf")
    result = bench.run("net_udp", [LOOPBACK, LOOPBACK | {"tool": "sockperf"}]).repeat()
    theirs = result.check("net.rtt", "sockperf").theirs
    for factor, status in ((1, "ok"), (2, "suspect")):
        for sample in result.samples():
            sample["median_ns"] = factor * theirs
        assert result.row("net.rtt").status == status
