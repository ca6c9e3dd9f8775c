"""Tells which tool wrote a text, and gives its figures under osmeter's names where they fit."""

import ipaddress
import re
from collections.abc import Callable, Iterator

from osmeter.params import Param, Params
from osmeter.readers import fio, hyperfine, iperf3, likwid, perf, ping
from osmeter.readers.figures import Figure, Reading
from osmeter.units import Unit

_BLOCK_BYTES = 4096
_SEARCHED_CHARACTERS = 256 * 1024  # at each end, which is where a tool shows what it is
# In someone's notes, `ping: 0.3 ms` is a figure and not ping's complaint.
_COMPLAINS = r": (?! *(?:about |approx\S* |[~≈<>] ?)?[\d.,]+(?: ?[^\W\d]|$))"


def read_tool_output(text: str) -> Reading | None:
    """None for a text that no known tool wrote."""
    ends = f"{text[:_SEARCHED_CHARACTERS]}\n{text[_SEARCHED_CHARACTERS:][-_SEARCHED_CHARACTERS:]}"
    return next((read(text) for signature, read in _TOOLS if signature.search(ends)), None)


def _figure(metric: str, params: Params, value: float, unit: Unit, *remarks: str) -> Figure:
    return Figure(metric=metric, params=params, value=value, unit=unit, remarks=list(remarks))


def _fio(text: str) -> Reading:
    reading = fio.read(text)
    names = [job.name for job in reading.jobs]
    rows: list[Figure] = []
    for index, job in enumerate(reading.jobs):
        params: Params = {"job": job.name}
        if names.count(job.name) > 1:
            params["index"] = index
        figures = [*_own_read(job, clones=names.count(job.name)), *_transfers(job, params)]
        for figure in figures:
            figure.where = f"job {job.name}"
        rows += figures
    return Reading(source=reading.version, rows=rows, notes=reading.notes.splitlines())


def _transfers(job: fio.Job, params: Params) -> Iterator[Figure]:
    for name, transfer in (("read", job.read), ("write", job.write)):
        if transfer is None:
            continue
        figures = (
            _figure(f"fio.{name}.bandwidth", params, transfer.bytes_per_s, "B/s"),
            _figure(f"fio.{name}.latency", params, transfer.latency_ns, "ns"),
            _figure(f"fio.{name}.completion_latency", params, transfer.completion_ns, "ns"),
            _figure(f"fio.{name}.iops", params, transfer.iops, "Hz"),
        )
        # A job run with disable_lat or gtod_reduce reports 0 for what it did not time.
        yield from (figure for figure in figures if figure.value)


def _own_read(job: fio.Job, clones: int) -> Iterator[Figure]:
    """The job's reads as one of our metrics, if it read as our experiment does."""
    options = job.options
    order = {"read": "sequential", "randread": "random"}.get(options.get("rw", ""))
    block_bytes = job.option_bytes("bs") if "bs" in options else _BLOCK_BYTES
    alike = order and block_bytes == _BLOCK_BYTES and options.get("iodepth", "1") == "1"
    if not (alike and order and job.read and job.read.latency_ns) or clones > 1:
        return
    latency_ns, readers = job.read.latency_ns, job.option_bytes("numjobs") or 1
    if options.get("ioengine") == "mmap":
        if readers == 1 and job.major_faults >= 0.9 * job.read.io_bytes / _BLOCK_BYTES:
            yield _figure("page_fault", {"kind": "major"}, latency_ns, "ns")
    elif options.get("direct") == "1" and readers > 1:
        yield _figure("file.contention", {"order": order, "readers": readers}, latency_ns, "ns")
    elif options.get("direct") == "1":
        params: Params = {"order": order, "where": "local"}
        if size_bytes := job.option_bytes("size"):
            params["size"] = size_bytes
        remark = "fio does not say where the file was; taken as local"
        yield _figure("file.read", params, latency_ns, "ns", remark)


def _path(address: str | None) -> dict[str, Param]:
    if not address:
        return {}
    try:
        parsed = ipaddress.ip_address(address.removeprefix("::ffff:"))
    except ValueError:
        return {"path": "loopback" if "localhost" in address else "remote"}
    return {"path": "loopback" if parsed.is_loopback else "remote"}


def _iperf3(text: str) -> Reading:
    reading = iperf3.read(text)
    to_itself = reading.local_address and reading.local_address == reading.remote_address
    params: Params = {
        **({"path": "loopback"} if to_itself else _path(reading.remote_address)),
        "direction": "down" if reading.reverse else "up",
        "payload": reading.block_bytes,
        **({"streams": reading.streams} if reading.streams != 1 else {}),
    }
    rows = [_figure("net.bandwidth", params, reading.bytes_per_s, "B/s")]
    if reading.sent_bytes_per_s:
        rows.append(_figure("iperf3.sent", params, reading.sent_bytes_per_s, "B/s"))
    counts: dict[str, float] = {"streams": reading.streams, "reverse": int(reading.reverse)}
    if reading.retransmits is not None:
        counts["retransmits"] = reading.retransmits
    notes = ["net.bandwidth is counted at the receiver; the sender's figure runs high."]
    return Reading(source=reading.version or "iperf3", rows=rows, notes=notes, counts=counts)


def _hyperfine(text: str) -> Reading:
    results = hyperfine.read(text).results
    rows = [_figure("hyperfine.mean", {"command": r.command}, r.mean_ns, "ns") for r in results]
    counts: dict[str, float] = {"runs": sum(len(result.times_ns) for result in results)}
    notes = ["Each time covers a command's fork, exec, work and exit."]
    return Reading(source="hyperfine", rows=rows, notes=notes, counts=counts)


def _ping(text: str) -> Reading:
    reading = ping.read(text)
    params: Params = {**_path(reading.target), "proto": "icmp"}
    if reading.payload_bytes is not None:
        params["bytes"] = reading.payload_bytes
    times_ns = {
        "net.rtt": reading.mean_ns,
        "ping.min": reading.min_ns,
        "ping.max": reading.max_ns,
        "ping.mdev": reading.mdev_ns,
    }
    rows = [_figure(metric, params, ns, "ns") for metric, ns in times_ns.items() if ns]
    counts = {"sent": reading.sent, "received": reading.received, "loss": round(reading.loss, 6)}
    loss = f"{reading.loss:.1%} of the requests got no reply; the times are those of the rest."
    return Reading(source="ping", rows=rows, notes=[loss] if reading.loss else [], counts=counts)


def _perf(text: str) -> Reading:
    reading = perf.read(text)
    metric = "perf.operation"
    params: Params = {"operation": reading.operation}
    notes = []
    if reading.operation.startswith("getppid()"):
        metric, params = "syscall", {"call": "getppid", "state": "warm"}
    elif reading.operation.startswith("pipe operations"):
        metric = "switch.round_trip"
        params = {"kind": "thread" if "threads" in reading.operation else "process"}
        notes = ["From perf 6.15 an operation may hold one switch, where a round trip has two."]
    rows = [_figure(metric, params, reading.ns_per_op, "ns")]
    counts: dict[str, float] = {"operations": reading.operations}
    return Reading(source="perf bench", rows=rows, notes=notes, counts=counts)


def _likwid(text: str) -> Reading:
    reading = likwid.read(text)
    params: Params = {
        "kernel": reading.kernel,
        "size": reading.size_bytes,
        "threads": reading.threads,
    }
    rows = [_figure("likwid.bandwidth", params, reading.bytes_per_s, "B/s")]
    notes = ["likwid-bench counts loads and stores, so a copy counts each byte twice."]
    return Reading(source="likwid-bench", rows=rows, notes=notes)


def _signature(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.MULTILINE)


_TOOLS: tuple[tuple[re.Pattern[str], Callable[[str], Reading]], ...] = (
    (_signature(r'"fio version"', rf"^fio{_COMPLAINS}", r"^fio-\d+\.\d+\S*$"), _fio),
    (
        _signature(
            r'"(?:sum_received|test_start|connected|intervals)"\s*:',
            r'"event"\s*:\s*"(?:error|end)"',
            rf"^iperf3{_COMPLAINS}|^\[ ID\] Interval",
        ),
        _iperf3,
    ),
    (
        _signature(r'"results"\s*:\s*\[', r"^Benchmark #?1: ", r"^Error: Command terminated"),
        _hyperfine,
    ),
    (
        _signature(
            r"^[ \t]*PING6? \S{1,255} ?\([^)\n]{0,300}[.:]",
            r"^[ \t]*--- .{0,400}\bping6?\b.{0,400} ---",
            rf"^ping6?{_COMPLAINS}",
        ),
        _ping,
    ),
    (_signature(r"^# Running '[\w/-]+' benchmark", r"^[ \t]*[\d.,]+ usecs/op$"), _perf),
    (_signature(r"^LIKWID MICRO BENCHMARK"), _likwid),
)
