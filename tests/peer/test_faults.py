"""What an experiment says, and how soon, when the peer cannot be used."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.disturbances import stopped
from tests.support.network import IPV4, IPV6, PORT, require, wait_until

EXPERIMENTS = "net_rtt", "net_bandwidth", "net_connect"
ECHO = {"path": "remote", "proto": "tcp", "bytes": 56}
STREAM = {"path": "remote", "direction": "up", "payload": 65536, "ms": 15000}
CONNECT = {"path": "remote", "connections": 10}
AT_THE_PEER = f"the peer at {IPV4[1]} port {PORT}"


def failure(result):
    (row, *_) = result.rows(path="remote")
    assert (row.status, row.value, result.status) == ("failed", None, 3)
    return row.note


def streaming(network):
    return int(network.server.run("cat", "/sys/class/net/wire/statistics/tx_packets")) > 200


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_with_no_server_remote_rows_say_how_to_name_one(bench, experiment):
    result = bench.run(experiment)
    assert result.status == 0
    assert {row.status for row in result.rows(path="remote")} == {"skipped"}
    assert all("inventory's server group" in row.note for row in result.rows(path="remote"))
    assert any(row.value for row in result.rows(path="loopback"))


def test_every_experiment_and_tool_works_over_ipv6(network, bench):
    require("ping", "iperf3")
    network.addresses = IPV6
    network.start_peer()
    for experiment in EXPERIMENTS:
        result = bench.run(experiment, **network.remote())
        assert all(row.value for row in result.rows())
        assert all(check.theirs for check in result.tables().checks if check.kind == "crosscheck")


def test_a_blocked_port_costs_a_whole_run_one_wait_and_is_tried_again(network, bench):
    peer = network.start_peer()
    network.server.filter_input(f"tcp dport {PORT} drop")
    plans = [("net_rtt", ECHO), ("net_bandwidth", STREAM), ("net_connect", CONNECT)] * 2
    resent = []
    for experiment, series in plans:
        result = bench.run(experiment, [series, series | {"ms": 9}], **network.remote())
        assert f"{AT_THE_PEER}: no answer" in failure(result)
        assert f"firewall drops the packets: open that TCP port to {IPV4[0]}" in failure(result)
        resent.append(network.client.count("TcpExtTCPSynRetrans"))
    assert network.client.count("TcpActiveOpens") == len(plans)
    # A whole wait resends its SYN at least twice.
    assert resent[0] >= 2
    assert resent[-1] - resent[0] < len(plans) - 1

    network.server.run("nft", "flush", "ruleset")
    with ThreadPoolExecutor() as pool, stopped([peer.pid]):
        running = pool.submit(bench.run, "net_rtt", [ECHO], **network.remote())
        wait_until(lambda: network.server.count("TcpPassiveOpens"))
        time.sleep(0.4)  # a busy server: slower to greet than a second try waits to connect
    assert running.result().row("net.rtt").status == "ok"
    assert not list((bench.folder / "data").iterdir())


def test_a_second_port_that_is_rejected_is_named(network, bench):
    network.start_peer()
    network.server.filter_input(f"tcp dport {PORT + 1} reject with tcp reset")
    note = failure(bench.run("net_connect", [CONNECT], **network.remote()))
    assert f"{IPV4[1]} port {PORT + 1}: connection refused" in note


def test_a_second_port_that_is_taken_later_is_named(network, bench):
    network.start_peer()
    network.occupy(PORT + 1)
    note = failure(bench.run("net_connect", [CONNECT], **network.remote()))
    assert f"{IPV4[1]} port {PORT + 1}: another program has taken" in note


def test_a_dead_peer_is_named(network, bench):
    note = failure(bench.run("net_rtt", [ECHO], **network.remote()))
    assert f"{AT_THE_PEER}: connection refused. The peer is not running" in note


def test_a_peer_for_another_client_is_named(network, bench):
    network.start_peer(client="192.0.2.9")
    note = failure(bench.run("net_rtt", [ECHO], **network.remote()))
    assert f"{AT_THE_PEER}: it hung up. It serves another client than {IPV4[0]}" in note


def test_another_program_on_the_port_is_named(network, bench):
    listener = network.occupy(PORT)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(bench.run, "net_rtt", [ECHO], **network.remote())
        with listener.accept()[0] as connection:
            connection.sendall(b"SSH-2.0-SomeOtherServer\r\n")
            assert f"{AT_THE_PEER}: another program has taken" in failure(running.result())


@pytest.mark.slow
def test_a_stopped_peer_is_named(network, bench):
    with stopped([network.start_peer().pid]):
        note = failure(bench.run("net_rtt", [ECHO], **network.remote()))
    assert f"{AT_THE_PEER}: the port is open but silent" in note


@pytest.mark.parametrize("direction", ["up", "down"])
def test_a_peer_killed_in_mid_transfer_gives_no_figure(network, bench, direction):
    peer = network.start_peer()
    series = [STREAM | {"direction": direction}]
    with ThreadPoolExecutor() as pool:
        running = pool.submit(bench.run, "net_bandwidth", series, **network.remote())
        wait_until(lambda: streaming(network))
        peer.kill()
        assert f"lost {AT_THE_PEER}: it hung up" in failure(running.result(15))


@pytest.mark.parametrize("direction", [pytest.param("up", marks=pytest.mark.slow), "down"])
def test_a_link_that_goes_dead_in_mid_transfer_gives_no_figure(network, bench, direction):
    network.start_peer()
    series = [STREAM | {"direction": direction}]
    with ThreadPoolExecutor() as pool:
        running = pool.submit(bench.run, "net_bandwidth", series, **network.remote())
        wait_until(lambda: streaming(network))
        network.client.filter_input("drop")
        assert f"lost {AT_THE_PEER}: it went silent" in failure(running.result(15))


@pytest.mark.slow
def test_a_link_that_goes_dead_under_iperf3_ends_it(network, bench):
    require("iperf3", "ss")
    network.client.shape("200mbit", "64kb")
    network.start_peer()
    series = [STREAM | {"ms": 20, "tool": "iperf3"}]
    with ThreadPoolExecutor() as pool:
        running = pool.submit(bench.run, "net_bandwidth", series, **network.remote())
        wait_until(lambda: "iperf3" in network.client.run("ss", "-Htnp"))
        network.client.filter_input("drop")
        (record,) = (r for r in running.result(15).records if r["type"] == "failed")
    assert f"lost {AT_THE_PEER}: it went silent" in record["reason"]
