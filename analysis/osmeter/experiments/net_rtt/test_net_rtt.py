import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.network import GREETING, IPV4, PORT, require
from tests.support.recording import known_answer, recording

TCP = {"path": "remote", "proto": "tcp", "bytes": 56, "ms": 5}
ICMP = TCP | {"proto": "icmp"}
PING = ICMP | {"tool": "ping", "pairs": 2}
ON_THE_WIRE_NS = {
    "tcp": (1000 + 66) * 8000,
    "icmp": (1000 + 42) * 8000,
}  # with headers, at 1 Mbit/s


def without_raw_sockets(network):
    require("setpriv")
    return network.remote() | {
        "prefix": [*network.client.prefix, "setpriv", "--bounding-set=-net_raw"]
    }


@pytest.mark.parametrize(
    "series", [TCP | {"bytes": 1}, TCP | {"bytes": 300000}, ICMP | {"bytes": 17}]
)
def test_every_reply_matches(network, bench, series):
    network.start_peer()
    result = bench.run("net_rtt", [series], **network.remote())
    assert result.check("net.rtt", "matching_replies").ours >= 20
    assert result.row("net.rtt").value <= result.row("net.rtt.p99").value
    assert {row.status for row in result.rows()} == {"ok"}


@recording
def slow_link(network, bench):
    # The bucket holds one packet, so each message waits for the link to have carried the last.
    network.client.shape("1mbit", "1200")
    network.start_peer()
    series = [each | {"bytes": 1000} for each in (TCP, ICMP)]
    result = bench.run("net_rtt", series, rounds=3, **network.remote())
    # Not the median: a trip that is held up lets the bucket fill, and the next one is quick.
    for proto, wire_ns in ON_THE_WIRE_NS.items():
        assert max(sample["mean_ns"] for sample in result.samples(proto=proto)) > 0.9 * wire_ns
    return result


@known_answer(slow_link)
def test_a_slow_link_is_found_without_being_told(result):
    for proto, wire_ns in ON_THE_WIRE_NS.items():
        assert result.row("net.rtt", proto=proto).value == pytest.approx(wire_ns, rel=0.1)


def test_a_peer_that_garbles_its_echo_makes_the_rows_suspect(network, bench):
    listener = network.occupy(PORT)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(bench.run, "net_rtt", [TCP], **network.remote())
        with listener.accept()[0] as connection, connection.makefile("rb") as received:
            connection.sendall(GREETING + b"ok\n")
            assert [received.readline() for _ in range(2)] == [GREETING, b"echo bytes=56\n"]
            while message := received.read(56):
                connection.sendall(message[::-1])
    for row in running.result().rows():
        assert row.status == "suspect"
        assert "not the message that was sent" in row.note


@recording
def fewest_trips(bench):
    result = bench.run("net_rtt", [TCP | {"path": "loopback", "ms": 0}])
    assert result.samples()[0]["replies"] == 20
    assert result.check("net.rtt", "kernel_bytes").verdict == "pass"
    return result


def test_bytes_that_the_kernel_did_not_see_make_the_row_suspect():
    result = fewest_trips.replay()
    assert result.row("net.rtt").status == "ok"
    result.samples()[0]["kernel_bytes"] -= 56
    assert result.row("net.rtt").status == "suspect"


def test_the_rows_say_when_a_tail_has_few_trips_or_the_ends_share_a_cpu():
    result = fewest_trips.replay()
    assert "slowest of 20 trips" in result.row("net.rtt.p99").note
    for cpus in ([0], [0, 1]):
        result.machine.measuring_cpus = cpus
        assert ("shared one CPU" in result.row("net.rtt").note) == (len(cpus) == 1)


def test_lost_echoes_make_the_row_suspect(network, bench):
    network.start_peer()
    # At least 20 echoes are timed, however slow the machine, so one of them is lost.
    network.server.filter_input("icmp type echo-request numgen inc mod 19 == 18 drop")
    row = bench.run("net_rtt", [ICMP], **network.remote()).row("net.rtt")
    assert row.status == "suspect"
    assert "echoes were lost" in row.note


def test_a_server_that_drops_icmp_is_skipped_and_tcp_is_not(network, bench):
    network.start_peer()
    network.server.filter_input("icmp type echo-request drop")
    result = bench.run("net_rtt", [ICMP, PING, TCP], **network.remote())
    row = result.row("net.rtt", proto="icmp")
    assert row.status == "skipped"
    assert f"{IPV4[1]} does not answer ICMP" in row.note
    assert result.row("net.rtt", proto="tcp").status == "ok"


def test_without_privilege_icmp_is_skipped_with_the_command_that_enables_it(network, bench):
    network.start_peer()
    row = bench.run("net_rtt", [ICMP], **without_raw_sockets(network)).row("net.rtt")
    assert row.status == "skipped"
    network.client.run("sh", "-c", row.note.partition("sudo ")[2])
    assert (
        bench.run("net_rtt", [ICMP], **without_raw_sockets(network)).row("net.rtt").status == "ok"
    )


@recording
def beside_ping(network, bench):
    require("ping")
    network.start_peer()
    result = bench.run("net_rtt", [ICMP, PING], rounds=6, **network.remote())
    assert len(result.samples(tool="ping")) >= 6
    for sample in result.samples(tool="ping"):
        text = (result.out / sample["output"]).read_text()
        assert f"56(84) bytes of data.\n\n--- {IPV4[1]}" in text
        assert f" {sample['sent']} received" in text
    return result


@pytest.mark.parametrize(
    ("ours_ns", "ping_ms", "verdict", "status"),
    [
        (100_000, "0.110", "pass", "ok"),
        (100_000, "0.200", "fail", "suspect"),
        (100_000, "0.050", "fail", "suspect"),
        # What ping prints as 2 µs is anything from 2 to 3.
        (1900, "0.002", "inconclusive", "ok"),
        (1500, "0.002", "fail", "suspect"),
    ],
)
def test_the_row_stands_or_falls_by_the_figure_of_ping(ours_ns, ping_ms, verdict, status):
    result = beside_ping.replay()
    for sample in result.samples(proto="icmp"):
        sample["mean_at_ping_pace_ns"] = ours_ns
    for sample in result.samples(tool="ping"):
        path = result.out / sample["output"]
        path.write_text(re.sub(r"= [\d./]+ ms", f"= 0.001/{ping_ms}/9.0/0.1 ms", path.read_text()))
    assert result.check("net.rtt", "ping").verdict == verdict
    assert result.row("net.rtt").status == status


def test_a_missing_ping_is_skipped_with_how_to_install_it(network, bench):
    network.start_peer()
    result = bench.run("net_rtt", [ICMP, PING], env={"PATH": "/none"}, **network.remote())
    check = result.check("net.rtt", "ping")
    assert (check.verdict, result.row("net.rtt").status) == ("skipped", "ok")
    assert "install iputils" in check.note


def test_an_ordinary_user_is_checked_at_the_pace_that_ping_allows(network, bench):
    require("ping", "unshare")
    network.start_peer()
    network.client.run("sysctl", "-w", "net.ipv4.ping_group_range=0 0")
    as_user = [*network.client.prefix, shutil.which("unshare"), "--map-user=1000"]
    result = bench.run("net_rtt", [ICMP, PING], **network.remote() | {"prefix": as_user})
    (ours,) = result.samples(tool=None)
    assert ours["mean_at_ping_pace_ns"] != ours["mean_ns"]
    assert result.check("net.rtt", "ping").theirs > 0
