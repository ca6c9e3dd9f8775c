"""cyclictest's summary, and before it each sleep's lateness if it ran with --verbose."""

import re
import statistics
from dataclasses import dataclass

from osmeter.crosscheck_tools.plain_text import last_lines
from osmeter.crosscheck_tools.recognition import figure, signature
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.readings import Reading

SIGNATURE = signature(r"T: ?\d+ \( *\d+\) P: ?\d+ I:\d+ C:")
_SUMMARY = re.compile(
    r"T: ?(\d{1,5}) \( *\d+\) P: ?\d+ I:\d+ C: *\d+ "
    r"Min: *\d+ Act:( *\d{1,18}) Avg: *(\d{1,18}) Max: *(\d{1,18})\s"
)
_SLEEP = re.compile(r"^ *\d{1,8}: *\d{1,18}: *(\d{1,18})\r?$", re.MULTILINE)
# Nothing but the width of this column tells whether it ran with --nsecs.
_NS_BY_WIDTH = {5: 1000, 8: 1}


@dataclass(frozen=True)
class CyclictestReading:
    threads: dict[int, tuple[int, int]]  # each one's mean and longest lateness, in ns
    sleeps_ns: list[int]

    @property
    def median_ns(self) -> float:
        if not self.sleeps_ns:
            raise Refused("cyclictest", "it lists no sleeps, which --verbose gives")
        return statistics.median(self.sleeps_ns)


def read(text: str) -> CyclictestReading:
    summaries = _SUMMARY.findall(text)
    if not summaries:
        said = last_lines(text)
        raise Refused("cyclictest", f"it ended without a summary: {said}" if said else "")
    scale = _NS_BY_WIDTH.get(len(summaries[-1][1]))
    if scale is None:
        raise Refused("cyclictest", "its columns have lost their widths, which alone tell the unit")
    # Without --quiet it prints running totals, and a thread's last is its result.
    threads = {int(n): (int(mean) * scale, int(most) * scale) for n, _, mean, most in summaries}
    if not all(mean and most for mean, most in threads.values()):
        raise Refused("cyclictest", "it timed nothing")
    return CyclictestReading(threads, [int(late) * scale for late in _SLEEP.findall(text)])


def figures(text: str) -> Reading:
    reading = read(text)
    rows = [
        figure(f"cyclictest.{name}", {"thread": thread}, value, "ns")
        for thread, values in reading.threads.items()
        for name, value in zip(("mean", "max"), values, strict=True)
    ]
    notes = ["Unless told --default-system, cyclictest keeps the CPUs out of their idle states."]
    return Reading(source="cyclictest", rows=rows, notes=notes)
