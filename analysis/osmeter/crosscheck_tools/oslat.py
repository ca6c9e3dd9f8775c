"""oslat's histogram of the steps of a spinning loop, on one CPU."""

import re
from dataclasses import dataclass

from osmeter.crosscheck_tools.plain_text import NUMBER, last_lines, to_float
from osmeter.crosscheck_tools.recognition import figure, signature
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.readings import Reading

SIGNATURE = signature(r"^oslat V \d")
_BUCKET = re.compile(r"^ *(\d{1,9}) \(us\):\s+(\d{1,20})( \(including overflows\))?\r?$", re.M)
_MAXIMUM = re.compile(rf"Maximum:\s+({NUMBER}) \(us\)")
_DURATION = re.compile(rf"Duration:\s+({NUMBER}) \(sec\)")
_SEVERAL_CPUS = re.compile(r"Core:[ \t]+\d+ \d")
_MOST_UNCERTAIN = 0.25


@dataclass(frozen=True)
class OslatReading:
    duration_ns: float
    max_ns: float
    lost_ns: float  # in steps of over a microsecond
    uncertain_ns: float  # what steps beyond the last bucket may add to that

    @property
    def share(self) -> float:
        if not self.lost_ns:
            raise Refused("oslat", "it met no gap")
        if self.uncertain_ns > _MOST_UNCERTAIN * self.lost_ns:
            raise Refused("oslat", "too many gaps were longer than its histogram")
        return self.lost_ns / self.duration_ns


def read(text: str) -> OslatReading:
    if _SEVERAL_CPUS.search(text):
        raise Refused("oslat", "it ran on several CPUs; name one with --cpu-list")
    if "TEST(mlockall" in text:
        raise Refused("oslat", "it may not lock its memory; run as root, or raise ulimit -l")
    buckets = [(int(us), int(count), last) for us, count, last in _BUCKET.findall(text)]
    maximum, duration = _MAXIMUM.search(text), _DURATION.search(text)
    filled = [(us, count) for us, count, _ in buckets if count]
    if not (filled and buckets[-1][2] and maximum and duration and to_float(duration[1])):
        said = last_lines(text)
        raise Refused("oslat", f"it has no whole histogram in microseconds: {said}" if said else "")
    # Releases number the buckets differently. In each, the first to be filled holds the plain loop.
    plain_us, max_us = filled[0][0], to_float(maximum[1])
    lost_us = sum((us - plain_us + 0.5) * count for us, count in filled if us > plain_us)
    last_us, overflows, _ = buckets[-1]
    beyond_us = max(0.0, max_us - last_us) if overflows else 0
    return OslatReading(
        duration_ns=to_float(duration[1]) * 1e9,
        max_ns=max_us * 1e3,
        lost_ns=(lost_us + beyond_us) * 1e3,
        uncertain_ns=beyond_us * (overflows - 1) * 1e3,
    )


def figures(text: str) -> Reading:
    reading = read(text)
    if not reading.max_ns:
        raise Refused("oslat", "it met no gap")
    rows = [figure("oslat.max", {}, reading.max_ns, "ns")]
    try:
        rows.insert(0, figure("os.noise", {"stat": "share"}, reading.share, "ratio"))
    except Refused as refusal:
        return Reading(source="oslat", rows=rows, notes=[f"No share: {refusal.reason}."])
    return Reading(source="oslat", rows=rows)
