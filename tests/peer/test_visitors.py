"""Connections that stall, vanish or do not belong, once the peer is at work."""

import select
import time
from contextlib import suppress

import pytest

from tests.support.network import GREETING, PORT, require, wait_until

STRANGER = "192.0.2.9"
ECHO = {"path": "remote", "proto": "tcp", "bytes": 56}
MOST_CONNECTIONS = 128


def greeted(network):
    connection = network.connect()
    connection.sendall(GREETING)
    assert line_from(connection) == GREETING
    return connection


def line_from(connection):
    with connection.makefile("rb", buffering=0) as lines:
        return lines.readline()


def reply_to(connection, request=b""):
    connection.sendall(request + b"\n")
    return line_from(connection)


def test_requests_that_stall_half_way_hold_up_no_measurement(network, bench):
    network.start_peer()
    for stalled in (b"", b"ec", b"echo bytes=9\nhalf", b"stream direction=up payload=9 ms=9\nx"):
        greeted(network).sendall(stalled)
    assert bench.run("net_rtt", [ECHO], **network.remote()).row("net.rtt").status == "ok"


@pytest.mark.slow
def test_a_sending_peer_outwaits_a_client_that_is_paused_at_the_end_of_a_stream(network):
    network.start_peer()
    connection = greeted(network)
    assert reply_to(connection, b"stream direction=down payload=64 ms=1") == b"ok\n"
    connection.sendall(b"\n\n")  # start, stop
    while connection.recv(65536)[-1] != 0:
        continue
    time.sleep(9)
    assert reply_to(connection).startswith(b"ok\tsent_bytes=")


def test_a_crowd_gets_only_so_many_processes_and_leaves_none(network):
    peer = network.start_peer()
    crowd = [greeted(network) for _ in range(MOST_CONNECTIONS)]
    wait_until(lambda: len(network.server.pids()) == 1 + MOST_CONNECTIONS)
    assert greeted(network).recv(1) == b""
    for connection in crowd:
        connection.close()
    wait_until(lambda: network.server.pids() == [peer.pid])
    assert reply_to(greeted(network), b"echo bytes=1") == b"ok\n"


def test_a_stranger_on_the_second_port_is_not_counted_as_a_connection_of_ours(network):
    network.client.run("ip", "address", "add", f"{STRANGER}/24", "dev", "wire")
    network.start_peer()
    control = greeted(network)
    assert reply_to(control, b"accept") == f"ok\tport={PORT + 1}\n".encode()
    assert reply_to(control) == b"ok\n"
    assert network.connect(PORT + 1, STRANGER).recv(100) == b""
    assert network.connect(PORT + 1).recv(100) == GREETING
    assert reply_to(control).startswith(b"ok\taccepted=1\t")


def test_a_stream_s_limit_on_silence_does_not_cut_short_the_iperf3_that_follows(network):
    require("iperf3")
    network.start_peer()
    control = greeted(network)
    assert reply_to(control, b"stream direction=down payload=4096 ms=1") == b"ok\n"
    control.sendall(b"\n\n")  # start, and stop
    while not control.recv(1 << 20).endswith(b"\0"):
        continue
    assert reply_to(control).startswith(b"ok\tsent_bytes=")
    assert reply_to(control, b"iperf3") == b"ok\n"
    longer_than_the_limit_s = 4.5
    assert select.select([control], [], [], longer_than_the_limit_s)[0] == []


def test_junk_on_iperf3_s_port_costs_only_that_run(network, bench):
    require("iperf3")
    network.start_peer()
    control = greeted(network)
    assert reply_to(control, b"iperf3") == b"ok\n"
    with network.connect(PORT + 1) as visitor, suppress(ConnectionError):
        visitor.sendall(bytes(range(256)))
    assert reply_to(control) == b"ok\n"
    series = {"path": "remote", "direction": "up", "payload": 65536, "ms": 20}
    result = bench.run("net_bandwidth", [series, series | {"tool": "iperf3"}], **network.remote())
    assert result.check("net.bandwidth", "iperf3").theirs


@pytest.mark.slow
def test_the_process_of_a_client_that_vanished_ends_by_itself(network):
    peer = network.start_peer()
    assert reply_to(greeted(network), b"echo bytes=1") == b"ok\n"
    network.client.filter_input("drop")
    wait_until(lambda: network.server.pids() == [peer.pid])
