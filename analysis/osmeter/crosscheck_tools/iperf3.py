"""`iperf3 --json`, from iperf 3.0 on."""

from dataclasses import dataclass

from msgspec import Struct, field

from osmeter.crosscheck_tools.embedded_json import Amount, Count, convert, split_json, without_json
from osmeter.crosscheck_tools.recognition import COMPLAINS, figure, network_path, signature
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.params import Params
from osmeter.readings import Reading

SIGNATURE = signature(
    r'"(?:sum_received|test_start|connected|intervals)"\s*:',
    r'"event"\s*:\s*"(?:error|end)"',
    rf"^iperf3{COMPLAINS}|^\[ ID\] Interval",
)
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
        raise without_json("iperf3", "--json", other_text)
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
    return Reading(source=reading.version or "iperf3", rows=rows, notes=notes, counts=counts)
