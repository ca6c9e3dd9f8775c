import json
import subprocess

import pytest

from osmeter.bundle.machine import Link, Machine
from osmeter.crosscheck_tools import iperf3
from tests.support.bench import plain_machine
from tests.support.long_link import lengthen
from tests.support.network import IPV4, require, wait_until
from tests.support.recording import known_answer, recording

UP = {"path": "remote", "direction": "up", "payload": 131072, "ms": 10}
LOOPBACK = UP | {"path": "loopback"}
IPERF3 = UP | {"tool": "iperf3"}
SHAPES = {"up": (100 * 10**6, 256 * 1024), "down": (40 * 10**6, 128 * 1024)}  # bit/s, burst bytes


@recording
def shaped_link(network, bench):
    network.client.shape(*SHAPES["up"])
    network.server.shape(*SHAPES["down"])
    network.start_peer()
    window_s = 0.5
    series = [UP | {"direction": direction, "ms": int(window_s * 1000)} for direction in SHAPES]
    result = bench.run("net_bandwidth", series, rounds=3, **network.remote())
    for direction, (bits_per_s, burst_bytes) in SHAPES.items():
        row = result.row("net.bandwidth", direction=direction)
        assert 0 < row.value <= bits_per_s / 8 + burst_bytes / window_s
    return result


@known_answer(shaped_link)
def test_a_shaped_link_is_found_within_five_percent_without_being_told(result):
    payload_share = 1448 / 1514
    for direction, (bits_per_s, _) in SHAPES.items():
        row = result.row("net.bandwidth", direction=direction)
        assert row.value == pytest.approx(bits_per_s / 8 * payload_share, rel=0.05)
    peak = result.row("net.bandwidth.peak")
    assert peak.value == result.row("net.bandwidth", direction="up").value
    assert (peak.status, peak.headline) == ("ok", True)
    assert "up, in payloads of 131,072 bytes" in peak.note


def test_on_a_long_link_one_burst_is_not_taken_for_the_bandwidth(network, bench):
    round_trip_s, buffer_bytes = 0.04, 65536
    lengthen(network, round_trip_s)
    network.server.run(
        "tee", "/proc/sys/net/ipv4/tcp_rmem", text=f"4096 {buffer_bytes} {buffer_bytes}"
    )
    network.start_peer()
    result = bench.run("net_bandwidth", [UP], **network.remote())
    assert result.samples()[0]["window_ns"] >= 10 * round_trip_s * 1e9
    assert 0 < result.row("net.bandwidth").value < 1.1 * buffer_bytes / round_trip_s


@pytest.mark.parametrize("direction", ["up", "down"])
@pytest.mark.parametrize("how", [{"payload": 512}, {"payload": 1 << 20, "reads": "batched"}])
def test_both_ends_and_the_kernel_count_the_same_bytes(bench, direction, how):
    (sample,) = bench.run("net_bandwidth", [LOOPBACK | how | {"direction": direction}]).samples()
    assert sample["sent_bytes"] == sample["received_bytes"] == sample["kernel_bytes"]
    assert sample["window_bytes"] < sample["received_bytes"]
    assert sample["window_ns"] >= 10e6


@recording
def long_and_short_window(network, bench):
    network.start_peer()
    return bench.run("net_bandwidth", [UP, UP | {"payload": 512, "ms": 5}], **network.remote())


@pytest.mark.parametrize("counter", ["received_bytes", "kernel_bytes"])
def test_bytes_that_did_not_arrive_make_the_rows_suspect(counter):
    result = long_and_short_window.replay()
    assert {row.status for row in result.rows()} == {"ok"}
    for sample in result.samples():
        sample[counter] -= 1
    assert result.check("net.bandwidth", counter, payload=131072).verdict == "fail"
    assert {row.status for row in result.rows()} == {"suspect"}


def test_a_lossy_link_makes_the_row_suspect(network, bench):
    network.start_peer()
    network.server.filter_input("meta length > 1000 numgen inc mod 8 == 7 drop")
    result = bench.run("net_bandwidth", [UP | {"ms": 200}], **network.remote())
    row = result.row("net.bandwidth.peak")
    assert row.status == "suspect"
    assert "the link loses packets" in row.note


def test_a_figure_above_either_end_of_a_physical_link_is_suspect():
    result = long_and_short_window.replay()
    result.samples(payload=131072)[0].update(window_bytes=10**9, window_ns=10**9)

    def verdict(driver, bits_per_s):
        result.machine.link = Link(driver="mlx5_core", speed_bits_per_s=10**13)
        result.server = Machine(host="s", link=Link(driver=driver, speed_bits_per_s=bits_per_s))
        return result.check("net.bandwidth.peak", "bound.link_speed").verdict

    assert verdict("ixgbe", 10**12) == verdict("veth", 1000) == "pass"
    assert verdict("ixgbe", 1000) == "fail"
    assert result.row("net.bandwidth.peak").status == "suspect"
    result.machine.link, result.server = Link(), None
    assert result.check("net.bandwidth.peak", "bound.link_speed").verdict == "skipped"


def test_a_short_window_is_never_the_peak():
    result = long_and_short_window.replay()
    result.samples(payload=512)[0]["window_bytes"] = 10**15
    assert (
        result.row("net.bandwidth.peak").value == result.row("net.bandwidth", payload=131072).value
    )


@recording
def beside_iperf3(network, bench):
    require("iperf3")
    network.start_peer()
    down = {"direction": "down", "payload": 65536}
    result = bench.run("net_bandwidth", [UP | down, IPERF3 | down], rounds=6, **network.remote())
    runs = [
        iperf3.read((result.out / s["output"]).read_text()) for s in result.samples(tool="iperf3")
    ]
    assert [(run.streams, run.reverse, run.block_bytes) for run in runs] == [(1, True, 65536)] * 6
    assert {(run.local_address, run.remote_address) for run in runs} == {IPV4}
    wait_until(lambda: len(network.server.pids()) <= 2)  # the peer and its last child: no iperf3
    return result


@pytest.mark.parametrize(
    ("factor", "verdict", "status"),
    [(1.1, "pass", "ok"), (2, "fail", "suspect"), (0.5, "fail", "suspect")],
)
def test_the_rows_stand_or_fall_by_the_figure_of_iperf3(factor, verdict, status):
    result = beside_iperf3.replay()
    for sample in result.samples():
        sample |= {"window_bytes": 10**9, "window_ns": 10**9, "retransmits": 0}
    for sample in result.samples(tool="iperf3"):
        path = result.out / sample["output"]
        report = json.loads(path.read_text())
        report["end"]["sum_received"]["bits_per_second"] = 8e9 * factor
        path.write_text(json.dumps(report))
    assert {c.verdict for c in result.tables().checks if c.against == "iperf3"} == {verdict}
    assert [row.status for row in result.rows()] == [status] * 2


@pytest.mark.parametrize("lacking", ["client", "server"])
def test_a_missing_iperf3_is_skipped_with_where_and_how_to_install_it(network, bench, lacking):
    require("iperf3")
    env = {"client": {}, "server": {}, lacking: {"PATH": "/none"}}
    network.start_peer(env=env["server"])
    result = bench.run("net_bandwidth", [UP, IPERF3], env=env["client"], **network.remote())
    check = result.check("net.bandwidth.peak", "iperf3")
    assert (check.verdict, result.status) == ("skipped", 0)
    assert "install iperf3" in check.note
    assert (f"on the peer at {IPV4[1]}" in check.note) == (lacking == "server")


def test_at_real_time_priority_on_one_cpu_iperf3_does_not_starve_its_server(bench):
    require("iperf3", "chrt")
    if subprocess.run(["chrt", "--rr", "1", "true"], check=False).returncode:
        pytest.skip("needs to use real-time priority")
    one = str(plain_machine().measuring_cpus[0])
    series = [LOOPBACK, LOOPBACK | {"tool": "iperf3"}]
    result = bench.run("net_bandwidth", series, cpus=one, realtime=1, deadline_s=30)
    assert result.status == 0
    assert result.check("net.bandwidth.peak", "iperf3").theirs > 0
