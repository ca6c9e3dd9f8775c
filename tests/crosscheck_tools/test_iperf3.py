import json

import pytest

from osmeter.crosscheck_tools import iperf3
from osmeter.crosscheck_tools.refusal import Refused
from tests.support.tool_runs import (
    free_port,
    interrupted,
    iperf3_server,
    needs,
    output_of,
    sockets_on,
)
from tests.support.tool_texts import IPERF3, IPERF3_TEXT


def client(port, *options):
    return ["iperf3", "--client", "127.0.0.1", "--port", port, "--json", *options]


@needs("iperf3")
def test_a_real_run_is_read_in_bytes_at_the_receiver():
    with iperf3_server() as port:
        reading = iperf3.read(output_of(*client(port, "--bytes", "20M", "--reverse")))
    assert reading.reverse
    assert reading.bytes_per_s == pytest.approx(reading.received_bytes / reading.elapsed_ns * 1e9)


@needs("iperf3")
def test_a_real_interrupted_run_is_refused():
    with iperf3_server() as port:
        command = client(port, "--time", "600", "--bitrate", "10M")
        text = interrupted(*command, once=lambda _: sockets_on(port, "connected") > 1)
    with pytest.raises(Refused, match="interrupt"):
        iperf3.read(text)


@needs("iperf3")
def test_a_real_failure_is_refused_in_iperf3s_words():
    with pytest.raises(Refused, match="Connection refused"):
        iperf3.read(output_of(*client(free_port())))


def test_a_stream_of_events_reads_as_one_report():
    events = (json.dumps({"event": k, "data": v}) for k, v in json.loads(IPERF3).items())
    assert iperf3.read("\n".join(events)) == iperf3.read(IPERF3)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (IPERF3.replace('"duration": 2', '"duration": 10'), "stopped after 2 s of 10 s"),
        (IPERF3.replace("sum_received", "sum"), "did not finish"),
        (IPERF3.replace('"bytes": 2000', '"bytes": 0'), "no bytes received"),
        (IPERF3.replace("TCP", "UDP"), "UDP test"),
        (f"{IPERF3}\niperf3: error - control socket has closed", "control socket"),
        (f"{IPERF3}\n{IPERF3}", "2 tests"),
        (IPERF3_TEXT * 2, "2 totals"),
        (f"{IPERF3_TEXT}iperf3: interrupt - the client has terminated", "interrupt"),
        (IPERF3_TEXT.replace("Retr", "Jitter  Lost/Total Datagrams"), "UDP"),
        (IPERF3_TEXT.replace("Connecting to host", "Accepted connection from"), "server's"),
    ],
    ids=range(10),
)
def test_believable_figures_of_a_bad_run_are_refused(text, reason):
    with pytest.raises(Refused, match=reason):
        iperf3.read(text)


@needs("iperf3")
def test_a_real_runs_text_gives_the_total_of_its_streams():
    with iperf3_server() as port:
        text = output_of("iperf3", "-c", "127.0.0.1", "-p", port, "-n", "20M", "-R", "-P2", "-fM")
    row = iperf3.figures(text).rows[0]
    assert row.params == {"path": "loopback", "direction": "down", "payload": 131072, "streams": 2}
    total = next(line for line in text.splitlines() if "SUM" in line and "receiver" in line)
    assert row.value == float(total.split()[5]) * 2**20
