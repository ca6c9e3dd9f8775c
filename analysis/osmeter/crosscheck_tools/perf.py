"""`perf bench syscall basic`, `sched pipe` and `futex hash`, in perf's default format."""

import re
from dataclasses import dataclass

from osmeter.crosscheck_tools.plain_text import NUMBER, last_lines, to_float
from osmeter.crosscheck_tools.recognition import figure, signature
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.params import Params
from osmeter.readings import Reading

SIGNATURE = signature(r"^# Running '[\w/-]+' benchmark", r"^[ \t]*[\d.,]+ usecs/op$")
_BENCHMARK = re.compile(r"# Running '([\w/-]{1,40})' benchmark")
# perf groups the count's digits as the locale does.
_EXECUTED = re.compile(r"# Executed (\d[\d.,'’\u00a0\u202f]{0,24}) (.{1,80})")
_PER_OP = re.compile(rf"({NUMBER}) usecs/op")
# The rate is each thread's.
_AVERAGED = re.compile(r"Averaged ([1-9]\d{0,19}) operations/sec .{0,24} total secs = (\d{1,9})")


@dataclass(frozen=True)
class PerfReading:
    benchmark: str  # syscall/basic, sched/pipe or futex/hash
    operation: str  # in perf's words: "getppid() calls", "pipe operations between two threads"
    operations: int
    ns_per_op: float  # for sched/pipe, two writes, two reads and one or two switches


def read(text: str) -> PerfReading:
    benchmark = found[1] if (found := _BENCHMARK.search(text)) else ""
    if benchmark == "futex/hash" and (averaged := _AVERAGED.search(text)):
        rate, seconds = map(int, averaged.groups())
        return PerfReading(benchmark, "futex waits that return at once", rate * seconds, 1e9 / rate)
    executed, times = _EXECUTED.search(text), _PER_OP.findall(text)
    if executed is None or not times:
        said = last_lines(text)
        raise Refused("perf", f"it ended without a time per operation: {said}" if said else "")
    if len(times) > 1:
        raise Refused("perf", f"it holds {len(times)} benchmarks; give each its own file")
    operations = int(re.sub(r"\D", "", executed[1]))
    ns_per_op = to_float(times[0]) * 1e3
    if not operations or not ns_per_op:
        raise Refused("perf", "it timed nothing; raise the number of loops with -l")
    return PerfReading(benchmark, executed[2].strip(), operations, ns_per_op)


def figures(text: str) -> Reading:
    reading = read(text)
    metric = "perf.operation"
    params: Params = {"operation": reading.operation}
    notes = []
    if reading.operation.startswith("getppid()"):
        metric, params = "syscall", {"call": "getppid", "state": "warm"}
    elif reading.operation.startswith("pipe operations"):
        metric = "switch.round_trip"
        params = {"kind": "thread" if "threads" in reading.operation else "process"}
        notes = ["From perf 6.15 an operation may hold one switch, where a round trip has two."]
    rows = [figure(metric, params, reading.ns_per_op, "ns")]
    counts: dict[str, float] = {"operations": reading.operations}
    return Reading(source="perf bench", rows=rows, notes=notes, counts=counts)
