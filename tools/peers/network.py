"""Loopback beside iperf3, sockperf and ping."""

import os
from collections.abc import Iterator
from functools import partial

from osmeter.crosscheck_tools import iperf3, ping, sockperf
from osmeter.params import Params
from tools.peers.our_side import OurSide
from tools.peers.outcome import Outcome, Target
from tools.peers.programs import LOOPBACK, free_port, run, serving
from tools.peers.side_by_side import NO_LESS, NO_MORE, Comparison, Peer, side_by_side
from tools.peers.workspace import Workspace

_MESSAGE_BYTES = 56


def _iperf3(client_cpus: list[int], server_cpus: list[int], *options: object) -> float:
    port = free_port()
    server = "iperf3", "--server", "--one-off", "--bind", LOOPBACK, "--port", port
    client = "iperf3", "--client", LOOPBACK, "--port", port, "--json", "--time", 1
    with serving(*server, port=port, cpus=server_cpus):
        return iperf3.read(run(*client, *options, cpus=client_cpus).output).bytes_per_s


def bandwidth(workspace: Workspace) -> Iterator[Outcome]:
    ours = OurSide(workspace, "net_bandwidth")
    payload = max(int(series["payload"]) for series in ours.series)
    default = Peer("iperf3", partial(_iperf3, [], []))
    alike = Peer(
        f"iperf3 -l {payload // 1024}K, pinned",
        partial(_iperf3, workspace.cpu(0), workspace.cpu(1), "--length", payload),
    )
    row: tuple[str, Params] = "net.bandwidth.peak", {"path": "loopback"}
    comparisons = [
        Comparison("Peak TCP, iperf3's defaults", *row, [default], Target("at least", 1.1), False),
        Comparison("Peak TCP, like settings", *row, [alike], NO_LESS),
    ]
    yield from side_by_side(ours, comparisons, workspace.turns)


def _sockperf(workspace: Workspace) -> float:
    port = free_port()
    where = "--tcp", "--ip", LOOPBACK, "--port", port
    how = "--full-rtt", "--msg-size", _MESSAGE_BYTES, "--time", 1, "--pre-warmup-wait", 1
    with serving("sockperf", "server", *where, port=port, cpus=workspace.cpu(1)):
        done = run("sockperf", "ping-pong", *where, *how, cpus=workspace.cpu(0))
        return sockperf.read(done.output).median_ns


def _ping(workspace: Workspace) -> float:
    pace = ("-i", 0, "-c", 30000) if os.getuid() == 0 else ("-i", 0.002, "-c", 200)
    done = run(
        "ping", "-U", "-n", "-q", "-s", _MESSAGE_BYTES, *pace, LOOPBACK, cpus=workspace.cpu(0)
    )
    return ping.read(done.output).mean_ns


def round_trip(workspace: Workspace) -> Iterator[Outcome]:
    row: Params = {"path": "loopback", "bytes": _MESSAGE_BYTES}
    echoer, pinger = (
        Peer("sockperf", partial(_sockperf, workspace)),
        Peer("ping", partial(_ping, workspace)),
    )
    comparisons = [
        Comparison("TCP round trip", "net.rtt", row | {"proto": "tcp"}, [echoer], NO_MORE),
        Comparison("Ping", "net.rtt", row | {"proto": "icmp"}, [pinger]),
    ]
    yield from side_by_side(OurSide(workspace, "net_rtt"), comparisons, workspace.turns)
