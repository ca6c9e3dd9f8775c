"""What lmbench's programs print, the results file that collects it, and `make summary`.

lmbench checks no row of a run, so it has no lmbench.yml. A figure takes one of osmeter's names
where the same thing is timed, and otherwise is `lmbench.time` or `lmbench.rate` of its `test`.
"""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from osmeter.catalog.discovery import metric_of
from osmeter.crosscheck_tools.plain_text import last_lines
from osmeter.crosscheck_tools.recognition import network_path, signature
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.params import Params, parse_params, row_name
from osmeter.readings import Figure, Reading, Unused
from osmeter.units import Unit

SIGNATURE = signature(
    r"L M B E N C H|^\[lmbench\d|^Host +OS .*\n(?:.*\n){0,2}-{9} -{13} ",
    r'^"(?:stride=\d+$|size=\d+k ovr=)|^Socket bandwidth using \S+$|^Memory \w+ bandwidth\n\d',
    r"^(?:Simple \S+|(?:Static )?Process fork\+.{1,12}|Signal handler \w+|Protection fault"
    r"|Pagefaults on \S+|Select on .{1,20}|Pipe latency|AF_UNIX sock stream latency"
    r"|(?:TCP|UDP) latency using \S+|TCP/IP connection cost to \S+): \d+\.\d+ microseconds$",
    r"^(?:Pipe|AF_UNIX sock stream) bandwidth: \d+\.\d\d MB/sec$",
)
_UNPINNED = "lmbench lets the scheduler place both ends; taken as two CPUs"
_WORDS = "lmbench moves 4-byte words, and osmeter's peak is that of its best kernel"
# The output's label, the summary's heading, our row, and what is not quite alike.
_ROWS = (
    ("Mhz", "", "clock.rate clock=core", ""),
    ("Procedure call", "", "call.args args=1;opt=O2", "lmbench's includes its loop"),
    ("Simple syscall", "null call", "syscall call=getppid;state=warm", ""),
    ("Simple stat", "stat", "file.op op=stat", "lmbench's path may have several components"),
    ("Simple fstat", "", "file.op op=fstat", ""),
    ("Simple open/close", "open clos", "file.op op=open_close", ""),
    ("0k delete", "0K File Delete", "file.op op=delete", ""),
    ("Select on # tcp fd's", "slct TCP", "poll call=select;fds=100;ready=all", ""),
    ("Signal handler installation", "sig inst", "signal op=install", ""),
    ("Process fork+exit", "fork proc", "task.create kind=process;until=reaped", ""),
    ("Process fork+execve", "exec proc", "task.create kind=dynamic_exec;until=reaped", ""),
    ("Static Process fork+execve", "", "task.create kind=exec;until=reaped", ""),
    ("", "2p/0K ctxsw", "context_switch kind=process;method=pipe", ""),
    ("Pipe latency", "Pipe", "ipc.rtt cpus=different;kind=pipe", _UNPINNED),
    ("AF_UNIX sock stream latency", "AF UNIX", "ipc.rtt cpus=different;kind=unix", _UNPINNED),
    ("Pipe bandwidth", "Pipe", "ipc.bandwidth bytes=65536;cpus=different;kind=pipe", _UNPINNED),
    (
        "AF_UNIX sock stream bandwidth",
        "AF UNIX",
        "ipc.bandwidth cpus=different;kind=unix",
        _UNPINNED,
    ),
    ("TCP latency", "TCP", "net.rtt bytes=56;proto=tcp", "lmbench's message is shorter than ours"),
    ("UDP latency", "UDP", "net.rtt bytes=56;proto=udp", "lmbench's message is shorter than ours"),
    ("TCP/IP connection cost", "TCP conn", "net.setup", "lmbench's includes the local close"),
    ("Socket bandwidth", "TCP", "net.bandwidth.peak", ""),
    ("libc bcopy unaligned", "Bcopy (libc)", "memory.bandwidth.peak op=copy;threads=1", ""),
    ("Memory read bandwidth", "Mem read", "memory.bandwidth.peak op=read;threads=1", _WORDS),
    ("Memory write bandwidth", "Mem write", "memory.bandwidth.peak op=write;threads=1", _WORDS),
    ("", "L1 $", "memory.level.latency level=L1", ""),
    ("", "L2 $", "memory.level.latency level=L2", "lmbench takes the latency at 128 KiB"),
    ("", "Rand mem", "memory.level.latency level=RAM", "lmbench's includes a TLB miss"),
    ("Memory load parallelism", "mem par", "memory.parallelism chains=16", ""),
)
_UNITS: dict[str, tuple[Unit, float]] = {
    "microseconds": ("ns", 1e3),
    "nanoseconds": ("ns", 1),
    "MB/s": ("B/s", 1e6),
    "KB/s": ("B/s", 1e3),
    "Mhz": ("Hz", 1e6),
    "parallelism": ("ratio", 1),
}
_NUMBER = r"\d{1,12}(?:\.\d{0,12})?"
_RESULT = re.compile(rf"(.{{1,300}}): +({_NUMBER}) (microseconds|nanoseconds|[KM]B/s)(?:ec)?")
_POINT = re.compile(rf"({_NUMBER}) ({_NUMBER})( MB/sec)?")
_PEER = re.compile(r" (?:using|to) (\S+)$")
_CELL = re.compile(rf"({_NUMBER})([KM]?)")
_SMALLEST_RAM_MB = 32


@dataclass(frozen=True)
class _Result:
    line: int
    label: str
    number: float
    unit: str  # as lmbench spells it
    params: Params  # those that the label does not give
    host: str = ""
    row: str = ""  # ours, where the label does not give it


def read(text: str) -> list[Figure]:
    if re.search(r"^\[SYNC_MAX: (?!1\])", text, re.MULTILINE):
        raise Refused("lmbench", "it ran several copies at once; run it again with one")
    lines = [line.rstrip() for line in text.split("\n")]
    # A file that is cut inside its last figure shows that by having fewer decimals there.
    last = [len(line.rpartition(" ")[2].partition(".")[2]) for line in lines[-2:]]
    if _POINT.fullmatch(lines[-1]) and (last[-1] != last[0] or not _POINT.match(lines[-2:][0])):
        lines.pop()
    found = [_figure(r) for r in (*_summary(lines), *_output(lines)) if r.number]
    if not found:
        raise Refused("lmbench", last_lines(text) and f"it gives no result: {last_lines(text)}")
    return found


def figures(text: str) -> Reading:
    runs = defaultdict(list)
    for found in read(text):
        runs[found.host, row_name(found.metric, found.params)].append(found)
    for first, *others in runs.values():
        if len(values := {first.value, *(other.value for other in others)}) > 1:
            first.value = statistics.median(each.value for each in (first, *others))
            first.remarks.append(
                f"the median of runs that range over {max(values) / min(values):.3g}×"
            )
    rows = sorted((first for first, *_ in runs.values()), key=lambda row: "lmbench" in row.metric)
    unused = [
        Unused(where=f"line {number}", text=line[:300], reason="lmbench does not print such a line")
        for number, line in enumerate(text.split("\n"), start=1)
        if re.match(r"[^\[].{0,80}: [\d.]+ ?[nuµm]s\b", line)
    ]
    return Reading(source="lmbench", rows=rows, unused=unused)


def _figure(result: _Result) -> Figure:
    unit, factor = _UNITS[result.unit]
    fds = re.match(r"Select on (\d{1,9}) tcp", result.label)
    label = result.label.replace(fds[1], "#") if fds else result.label
    known = [(row, why) for *labels, row, why in _ROWS if label in labels]
    test = {"test": result.label, **result.params}
    metric, params, remark = "lmbench.rate" if unit == "B/s" else "lmbench.time", test, ""
    for row, why in [(result.row, "")] if result.row else known:
        name, _, fixed = row.partition(" ")
        given = result.params if name.startswith(("net.", "memory.latency")) else {}
        if (ours := metric_of(name, {})) and ours.unit == unit:
            metric, params, remark = name, parse_params(fixed) | given, why
            params |= {"fds": int(fds[1])} if fds else {}
    return Figure(
        metric=metric,
        params=params,
        value=float(f"{result.number * factor:.12g}"),
        unit=unit,
        host=result.host,
        where=f"line {result.line}",
        text=f"{result.label}: {result.number:g} {result.unit}",
        remarks=[remark] if remark else [],
    )


def _output(lines: list[str]) -> Iterator[_Result]:
    """Lines with a label, and lists of points under a title."""
    title, pattern = "", ""
    points: list[tuple[int, float, float]] = []
    for number, line in enumerate([*lines, ""], start=1):
        if point := _POINT.fullmatch(line):
            points.append((number, float(point[1]), float(point[2])))
            title = title or ("Socket bandwidth" if point[3] else "")
            continue
        if points:
            yield from _sweep(title, pattern, points)
        if line.endswith("load latency"):
            pattern = "random" if line.startswith("Random") else "stride"
        title, points = line.removeprefix('"'), []
        if result := _RESULT.fullmatch(line):
            label, path = _without_peer(result[1])
            yield _Result(number, label, float(result[2]), result[3], path)
        elif clock := re.match(rf"(?:\[MHZ: )?({_NUMBER}) MHz, ", line):
            yield _Result(number, "Mhz", float(clock[1]), "Mhz", {})
        elif files := re.fullmatch(rf"(\d+k)\s+\d+\s+({_NUMBER})\s+({_NUMBER})", line):
            for what, per_s in (("create", float(files[2])), ("delete", float(files[3]))):
                yield _Result(
                    number, f"{files[1]} {what}", per_s and 1e6 / per_s, "microseconds", {}
                )


def _without_peer(label: str) -> tuple[str, Params]:
    peer = _PEER.search(label)
    return (label[: peer.start()], network_path(peer[1])) if peer else (label, {})


def _sweep(title: str, pattern: str, points: list[tuple[int, float, float]]) -> Iterator[_Result]:
    """Its sizes are in MB, but in MiB for lat_mem_rd."""
    label, path = _without_peer(title)
    stride, switches = re.fullmatch(r"stride=(\d{1,9})", title), re.match(r"size=(\d{1,9})k", title)
    for line, size, value in points:
        if stride:
            # Alone, lat_mem_rd prints the same with -t, so its pattern is then left unsaid.
            params: Params = {"size": max(round(size * 2048), 1) * 512}
            params |= {"pattern": pattern} if pattern else {}
            params |= {} if pattern == "random" else {"stride": int(stride[1])}
            yield _Result(line, title, value, "nanoseconds", params, row="memory.latency")
        elif switches:
            yield _Result(line, f"{size:g}p/{switches[1]}K ctxsw", value, "microseconds", {})
        elif label == "Socket bandwidth" and path:
            params = {**path, "direction": "down", "payload": round(size * 1e6)}
            yield _Result(line, label, value, "MB/s", params, row="net.bandwidth")
    line, size, value = max(points, key=lambda point: point[1])
    if label == "Socket bandwidth":
        yield _Result(line, label, max(value for *_, value in points), "MB/s", path)
    elif label == "Memory load parallelism" and size >= _SMALLEST_RAM_MB:
        yield _Result(line, label, value, "parallelism", {})
    elif re.search("bandwidth$|bcopy", label):
        named = label if size >= _SMALLEST_RAM_MB else f"{label}, {size:g} MB"
        yield _Result(line, named, value, "MB/s", {})
    elif label == "mappings":
        yield _Result(line, label, value, "microseconds", {"size": round(size * 1e6)})


def _summary(lines: list[str]) -> Iterator[_Result]:
    """Each table has a title with its unit, two or three lines of headings, and dashes."""
    title, top = "", 0
    columns: list[tuple[int, int, str]] = []
    for number, line in enumerate(lines, start=1):
        if line.startswith("Host "):
            top, columns = number - 1, []
        elif re.match(r"-{9} -{13} ", line):
            columns = _columns(line, lines[max(top, number - 4) : number - 1])
        elif line.endswith("is better") or line == "Basic system parameters" or not line:
            title, columns = line or title, []
        unit = next((unit for unit in _UNITS if f" in {unit}" in title), "")
        host = line[:9].strip()
        for label, cell in _cells(line, columns) if not line.startswith("---") else []:
            written, own = (
                _CELL.fullmatch(cell),
                {"Mhz": "Mhz", "mem par": "parallelism"}.get(label),
            )
            if written and (own or unit):
                amount = float(written[1]) * {"K": 1e3, "M": 1e6, "": 1}[written[2]]
                path: Params = {"path": "remote" if "*Remote*" in title else "loopback"}
                yield _Result(
                    number,
                    label,
                    amount,
                    own or unit,
                    path if "CP" in label or "UDP" in label else {},
                    host,
                )


def _columns(dashes: str, headings: list[str]) -> list[tuple[int, int, str]]:
    """Where each starts and ends, and its heading. `0K File` heads two."""
    words = [word for line in headings for word in re.finditer(r"\d+K File|\S+", line)]
    spans = [run.span() for run in re.finditer("-+", dashes)][2:]
    over = ([w[0] for w in words if w.start() < end and w.end() > start] for start, end in spans)
    return [(*span, " ".join(label)) for span, label in zip(spans, over, strict=True)]


def _cells(line: str, columns: list[tuple[int, int, str]]) -> list[tuple[str, str]]:
    """A missing figure is blank. The table of memory latencies is not set under its headings."""
    labels = [label for *_, label in columns]
    if "L1 $" in labels:
        return list(zip(labels, line[23:].split(), strict=False))
    words = list(re.finditer(r"\S+", line))
    return [(label, w[0]) for _, end, label in columns for w in words if end <= w.end() <= end + 1]
