"""The output of `sockperf ping-pong`."""

import re
from dataclasses import dataclass

from osmeter.crosscheck_tools.plain_text import NUMBER, last_lines, to_float
from osmeter.crosscheck_tools.recognition import figure, network_path, signature
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.params import Params
from osmeter.readings import Reading

SIGNATURE = signature(r"^sockperf: \S{0,9}== version", r"^sockperf\[CLIENT\]")
_SUMMARY = re.compile(r"Summary: (Round trip|Latency) is ")
_MEDIAN = re.compile(rf"percentile 50[.,]0+ = +({NUMBER})\s")
_SERVER = re.compile(r"IP = (\S{1,60}) +PORT = +\d+ # (UDP|TCP)")


@dataclass(frozen=True)
class SockperfReading:
    address: str
    proto: str
    median_ns: float  # of a whole round trip


def read(text: str) -> SockperfReading:
    summary, server, medians = _SUMMARY.search(text), _SERVER.search(text), _MEDIAN.findall(text)
    if not (summary and server and medians):
        said = last_lines(text)
        raise Refused("sockperf", f"it ended without a median: {said}" if said else "")
    if len(medians) > 1:
        raise Refused("sockperf", f"it holds {len(medians)} runs; give each its own file")
    # Without --full-rtt, what it calls latency is half of a round trip.
    median_ns = to_float(medians[0]) * (2e3 if summary[1] == "Latency" else 1e3)
    if not median_ns:
        raise Refused("sockperf", "it timed nothing")
    return SockperfReading(server[1], server[2].lower(), median_ns)


def figures(text: str) -> Reading:
    reading = read(text)
    params: Params = {"proto": reading.proto, **network_path(reading.address)}
    row = figure("net.rtt", params, reading.median_ns, "ns", "the median of whole round trips")
    return Reading(source="sockperf", rows=[row])
