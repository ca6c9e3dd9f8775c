"""`iperf3 --json`, and the text that its client prints without that, from iperf 3.0 on."""

import re
from dataclasses import dataclass

from msgspec import Struct, field

from osmeter.crosscheck_tools.embedded_json import Amount, Count, convert, split_json, without_json
from osmeter.crosscheck_tools.plain_text import NUMBER, to_float
from osmeter.crosscheck_tools.recognition import COMPLAINS, figure, network_path, signature
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.params import Params
from osmeter.readings import Reading

SIGNATURE = signature(
    r'"(?:sum_received|test_start|connected|intervals)"\s*:',
    r'"event"\s*:\s*"(?:error|end)"',
    rf"^iperf3{COMPLAINS}|^\W*\[ ID\](?:\[Role\])? +Interval",
    r"\] +[\d.]+-[\d.]+ +sec .{0,80}/sec .{0,40}receiver",
)
_TOTAL = re.compile(
    rf"\[(SUM| *\d+)\] +0\.00-({NUMBER}) +sec +({NUMBER}) ([KMGT]?)Bytes +({NUMBER}) ([KMGT]?)"
    r"(bits|Bytes)/sec +(?:(\d{1,12}) +)?(sender|receiver)"
)
_DEFAULT_BLOCK_BYTES = 131072
_SHARE_THAT_IS_WHOLE = 0.9


@dataclass(frozen=True)
class Iperf3Reading:
    version: str
    bytes_per_s: float  # counted at the receiver; the sender's figure runs high
    sent_bytes_per_s: float
    received_bytes: int
    elapsed_ns: float
    streams: int
    reverse: bool
    block_bytes: int
    retransmits: int | None
    local_address: str
    remote_address: str


class _Connection(Struct):
    local_host: str = ""
    remote_host: str = ""


class _Test(Struct):
    protocol: str = "TCP"
    num_streams: Count = 1
    blksize: Count = 0
    duration: Amount = 0
    bytes: Count = 0
    blocks: Count = 0
    reverse: int = 0


class _Start(Struct):
    version: str = ""
    connected: list[_Connection] = field(default_factory=list)
    test_start: _Test = field(default_factory=_Test)


class _Sum(Struct):
    seconds: Amount
    bytes: Count
    bits_per_second: Amount
    retransmits: int | None = None


class _End(Struct):
    sum_sent: _Sum | None = None
    sum_received: _Sum | None = None


class _Failure(Struct):
    error: str = ""


class _Report(Struct):
    start: _Start = field(default_factory=_Start)
    end: _End = field(default_factory=_End)


class _Event(Struct):
    event: str = ""
    data: object = None


def read(text: str) -> Iperf3Reading:
    report = _report(text)
    test, sent, received = report.start.test_start, report.end.sum_sent, report.end.sum_received
    if test.protocol != "TCP":
        raise Refused("iperf3", f"this is a {test.protocol} test, and only TCP is read")
    if sent is None or received is None:
        raise Refused("iperf3", "the test has no closing totals, so it did not finish")
    if not received.bytes or not received.bits_per_second:
        raise Refused("iperf3", "it counts no bytes received; use the client's output")
    timed = not test.bytes and not test.blocks
    if timed and received.seconds < _SHARE_THAT_IS_WHOLE * test.duration:
        raise Refused("iperf3", f"it stopped after {received.seconds:g} s of {test.duration:g} s")
    connection = next(iter(report.start.connected), _Connection())
    return Iperf3Reading(
        version=report.start.version,
        bytes_per_s=received.bits_per_second / 8,
        sent_bytes_per_s=sent.bits_per_second / 8,
        received_bytes=received.bytes,
        elapsed_ns=received.seconds * 1e9,
        streams=test.num_streams,
        reverse=bool(test.reverse),
        block_bytes=test.blksize,
        retransmits=sent.retransmits,
        local_address=connection.local_host,
        remote_address=connection.remote_host,
    )


def _report(text: str) -> _Report:
    objects, other_text = split_json("iperf3", text)
    if not objects:
        return _text_report(other_text)
    events = [convert("iperf3", found, _Event) for found in objects]
    if events[0].event:  # --json-stream prints the report's parts one to a line
        objects = [{event.event: event.data for event in events}]
    for found in objects:
        if error := convert("iperf3", found, _Failure).error:
            raise Refused("iperf3", error)
    if failures := [line for line in other_text.splitlines() if line.startswith("iperf3: ")]:
        raise Refused("iperf3", failures[0].removeprefix("iperf3: "))
    if len(objects) > 1:
        raise Refused("iperf3", f"it holds {len(objects)} tests; give each its own file")
    return convert("iperf3", objects[0], _Report)


def _text_report(text: str) -> _Report:
    if failure := re.search(r"^iperf3: (.*)", text, re.MULTILINE):
        raise Refused("iperf3", failure[1])
    if "Datagrams" in text or "[Role]" in text:
        raise Refused("iperf3", "this is a UDP or two-way test, and only one-way TCP is read")
    if re.search("Server listening|Accepted connection", text) and "Connecting to" not in text:
        raise Refused("iperf3", "this is the server's output; use the client's")
    text = text.partition("Server output:")[0]
    lines = list(_TOTAL.finditer(text))
    received = [line for line in lines if line[9] == "receiver"]
    totals = [line for line in received if line[1] == "SUM"] or received
    if not totals:
        raise without_json("iperf3", "--json", text)
    if len(totals) > 1:
        raise Refused("iperf3", f"it holds {len(totals)} totals; give each test its own whole file")
    sums = {line[9]: _text_sum(line) for line in lines if line[1] == totals[0][1]}
    ends = re.search(r"local (\S+) port \d+ connected to (\S+)", text)
    host = re.search(r"Connecting to host (\S+),", text)
    block = re.search(r"(\d{1,9}) byte blocks", text)
    length = re.search(r"iperf3 .*(?:-l|--length)[ =]?(\d{1,9})([KkMm]?)", text)
    block_bytes = int(length[1]) * _scale(length[2], 1024) if length else _DEFAULT_BLOCK_BYTES
    test = _Test(
        num_streams=max(len(received) - 1, 1),
        blksize=int(block[1]) if block else block_bytes,
        reverse=int("Reverse mode" in text),
    )
    connection = _Connection(*(ends.groups() if ends else ("", host[1] if host else "")))
    return _Report(_Start("", [connection], test), _End(sums.get("sender"), sums["receiver"]))


def _text_sum(line: re.Match[str]) -> _Sum:
    """iperf3 counts bits in thousands, and bytes in 1,024s."""
    bits = _scale(line[6], 1000) if line[7] == "bits" else 8 * _scale(line[6], 1024)
    moved = min(to_float(line[3]) * _scale(line[4], 1024), 2**62)
    return _Sum(
        to_float(line[2]), round(moved), to_float(line[5]) * bits, int(line[8]) if line[8] else None
    )


def _scale(prefix: str, base: int) -> int:
    return int(base ** " KMGT".index(prefix.upper() or " "))


def figures(text: str) -> Reading:
    reading = read(text)
    to_itself = reading.local_address and reading.local_address == reading.remote_address
    params: Params = {
        **({"path": "loopback"} if to_itself else network_path(reading.remote_address)),
        "direction": "down" if reading.reverse else "up",
        "payload": reading.block_bytes,
        **({"streams": reading.streams} if reading.streams != 1 else {}),
    }
    rows = [figure("net.bandwidth", params, reading.bytes_per_s, "B/s")]
    if reading.sent_bytes_per_s:
        rows.append(figure("iperf3.sent", params, reading.sent_bytes_per_s, "B/s"))
    counts: dict[str, float] = {"streams": reading.streams, "reverse": int(reading.reverse)}
    if reading.retransmits is not None:
        counts["retransmits"] = reading.retransmits
    notes = ["net.bandwidth is counted at the receiver; the sender's figure runs high."]
    if not reading.version and reading.block_bytes == _DEFAULT_BLOCK_BYTES:
        notes.append("The text gives no payload without -V; it is taken as the default, 128 KiB.")
    return Reading(source=reading.version or "iperf3", rows=rows, notes=notes, counts=counts)
