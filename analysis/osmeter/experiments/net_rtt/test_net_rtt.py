import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.network import GREETING, IPV4, PORT, require

TCP = {"path": "remote", "proto": "tcp", "bytes": 56, "ms": 5}
ICMP = TCP | {"proto": "icmp"}
PING = ICMP | {"tool": "ping", "pairs": 2}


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


@pytest.mark.parametrize("series", [TCP, ICMP])
def test_a_slow_link_is_found_without_being_told(network, bench, series):
    # The bucket holds one packet, so each message waits for the link to have carried the last.
    network.client.shape("1mbit", "1200")
    network.start_peer()
    result = bench.run("net_rtt", [series | {"bytes": 1000}], rounds=3, **network.remote())
    headers = 66 if series is TCP else 42
    assert result.row("net.rtt").value == pytest.approx((1000 + headers) * 8000, rel=0.1)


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


def test_bytes_that_the_kernel_did_not_see_make_the_row_suspect(bench):
    result = bench.run("net_rtt", [TCP | {"path": "loopback"}])
    assert result.check("net.rtt", "kernel_bytes").verdict == "pass"
    result.samples()[0]["kernel_bytes"] -= 56
    assert result.row("net.rtt").status == "suspect"


def test_the_rows_say_when_a_tail_has_few_trips_or_the_ends_share_a_cpu(bench):
    result = bench.run("net_rtt", [TCP | {"path": "loopback", "ms": 0}])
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


def test_ping_gets_our_size_and_count_and_a_wrong_figure_fails(network, bench):
    require("ping")
    network.start_peer()
    result = bench.run("net_rtt", [ICMP, PING], rounds=6, **network.remote())

    def let_ping_report(factor, ours_ns=100_000):
        for sample in result.samples(proto="icmp"):
            sample["mean_at_ping_pace_ns"] = ours_ns
        for sample in result.samples(tool="ping"):
            path = result.out / sample["output"]
            text = path.read_text()
            assert f"56(84) bytes of data.\n\n--- {IPV4[1]}" in text
            assert f" {sample['sent']} received" in text
            path.write_text(re.sub(r"= [\d./]+ ms", f"= 0.001/{0.1 * factor:.3f}/9.0/0.1 ms", text))
        return result.check("net.rtt", "ping").verdict, result.row("net.rtt").status

    assert let_ping_report(1.1) == ("pass", "ok")
    assert let_ping_report(2) == let_ping_report(0.5) == ("fail", "suspect")
    # What ping prints as 2 µs is anything from 2 to 3.
    assert let_ping_report(0.02, ours_ns=1900) == ("inconclusive", "ok")
    assert let_ping_report(0.02, ours_ns=1500) == ("fail", "suspect")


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
