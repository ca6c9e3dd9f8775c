"""The output of ping from iputils, BusyBox or BSD, in any language.

Translations change the words but keep the layout, so only the layout is relied on.
"""

import re
from dataclasses import dataclass

from osmeter.crosscheck_tools.plain_text import NUMBER, last_lines, to_float
from osmeter.crosscheck_tools.recognition import COMPLAINS, figure, network_path, signature
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.params import Params
from osmeter.readings import Reading

SIGNATURE = signature(
    r"^[ \t]*PING6? \S{1,255} ?\([^)\n]{0,300}[.:]",
    r"^[ \t]*--- .{0,400}\bping6?\b.{0,400} ---",
    rf"^ping6?{COMPLAINS}",
)
_HEADING = re.compile(r"^[ \t]*---[ \t].{1,400}---[ \t]*$", re.MULTILINE)
_TARGET = re.compile(r"^[ \t]*PING6?[ \t]+([^\s(]{1,255}) ?(?:\((\S{1,300})\))?(.*)", re.MULTILINE)
_PAYLOAD = re.compile(r"(?<![\d.])(\d{1,5})(?:\(\d{1,5}\)| [^\d\s])")
_FIELD_BREAK = re.compile(r"\uff0c|\u3001|,(?!\d)|(?<!\d),")
_COUNT = re.compile(r"\d{1,12}")
_DUPLICATES = re.compile(r"dupl|doubl|doppel|дубл|повтор|重复|重複|중복", re.IGNORECASE)
_TIMES = re.compile(rf"({NUMBER})/({NUMBER})/({NUMBER})(?:/({NUMBER}))?")
_REPLY_PROBLEM = re.compile(r"icmp_seq=\d+ (?!ttl)([^=\n]{1,200})$", re.MULTILINE)


@dataclass(frozen=True)
class PingReading:
    target: str | None  # the address; None when the first line is missing
    payload_bytes: int | None
    sent: int
    received: int
    min_ns: float
    mean_ns: float
    max_ns: float
    mdev_ns: float | None  # BusyBox gives none

    @property
    def loss(self) -> float:
        """The share of requests that got no reply."""
        return 1 - self.received / self.sent


def read(text: str) -> PingReading:
    text = "\n".join(text.splitlines())
    _, *summaries = _HEADING.split(text)
    if not summaries:
        said = last_lines(text)
        raise Refused("ping", f"it ended without its statistics, after: {said}" if said else "")
    if len(summaries) > 1:
        raise Refused("ping", f"it holds {len(summaries)} runs; give each its own file")
    counts, _, rest = summaries[0].strip().partition("\n")
    sent, received = _counts(counts)
    if not received:
        problem = _REPLY_PROBLEM.search(text)
        raise Refused("ping", f"no reply came: {counts}. {problem[1] if problem else ''}")
    if received > sent or "DUP!" in text or _DUPLICATES.search(counts):
        cause = "more than one host answered, as to a broadcast, so these are not round trips"
        raise Refused("ping", f"{counts}: {cause}")
    # A file that is cut inside the figures would otherwise pass for BusyBox's three.
    times = _TIMES.search(rest)
    if times is None or not re.match(r"\s+[^\d\s]", rest[times.end() :]):
        raise Refused("ping", f"it gives no round-trip times after: {counts}")
    least, mean, most = (to_float(ms) * 1e6 for ms in times.groups()[:3])
    if not mean or not least <= mean <= most:
        raise Refused("ping", f"its times, {times[0]}, are not a minimum, a mean and a maximum")
    mdev_ns = to_float(times[4]) * 1e6 if times[4] else None
    return PingReading(*_request(text), sent, received, least, mean, most, mdev_ns)


def _counts(line: str) -> tuple[int, int]:
    numbers = [_COUNT.search(part) for part in _FIELD_BREAK.split(line)[:2]]
    found = [int(number[0]) for number in numbers if number]
    if len(found) < 2:
        raise Refused("ping", f"its statistics do not count packets sent and received: {line}")
    return found[0], found[1]


def _request(text: str) -> tuple[str | None, int | None]:
    first = _TARGET.search(text)
    if first is None:
        return None, None
    payload = _PAYLOAD.search(first[3])
    return first[2] or first[1], int(payload[1]) if payload else None


def figures(text: str) -> Reading:
    reading = read(text)
    params: Params = {**network_path(reading.target), "proto": "icmp"}
    if reading.payload_bytes is not None:
        params["bytes"] = reading.payload_bytes
    times_ns = {
        "net.rtt": reading.mean_ns,
        "ping.min": reading.min_ns,
        "ping.max": reading.max_ns,
        "ping.mdev": reading.mdev_ns,
    }
    rows = [figure(metric, params, ns, "ns") for metric, ns in times_ns.items() if ns]
    counts = {"sent": reading.sent, "received": reading.received, "loss": round(reading.loss, 6)}
    loss = f"{reading.loss:.1%} of the requests got no reply; the times are those of the rest."
    return Reading(source="ping", rows=rows, notes=[loss] if reading.loss else [], counts=counts)
