"""lmbench's commands for the operations that osmeter shares, and our rows for each figure."""

import mmap
import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from osmeter.crosscheck_tools.plain_text import last_lines
from osmeter.params import Param, Params
from tools.peers.outcome import Unmeasurable

FILE, FILE_BYTES = "file", 40 * 2**20  # in the folder that the commands run in
_FAULT_AROUND_PAGES = 16
_KIB, _MIB = 2**10, 2**20
_SWITCH: Params = {"kind": "process", "method": "pipe"}
_LOOPBACK: Params = {"path": "loopback"}
_READ: Params = {"op": "read", "bytes": 64 * _KIB}


class Term(NamedTuple):
    metric: str
    params: Params
    times: float = 1


class Figure(NamedTuple):
    title: str
    pattern: str  # in which N stands for lmbench's number
    convert: Callable[[float], float]  # to our row's unit
    ours: list[Term]  # their sum

    def read(self, output: str) -> float:
        found = re.search(self.pattern.replace("N", r"(\d+\.?\d*)"), output, re.MULTILINE)
        if found is None or not float(found[1]):
            raise Unmeasurable(f"lmbench gave no figure: {last_lines(output)}")
        return self.convert(float(found[1]))


class Command(NamedTuple):
    line: str
    experiment: str
    series: list[Params]  # ours are those of `quick` that have all the params of one of these
    figures: list[Figure]
    # `long` has an interval of a second or two built in. `sweep` cannot be asked for one size.
    pace: Literal["brief", "long", "sweep"] = "brief"
    needs: Literal["", "network", "server", "hello"] = ""


def _microseconds(title: str, *ours: Term) -> Figure:
    return Figure(title, r": N microseconds", lambda us: us * 1e3, [*ours])


def _rate(title: str, ours: Term) -> Figure:
    return Figure(title, r" N(?: MB/sec)?$", lambda mb: mb * 1e6, [ours])


def _row(metric: str, times: float = 1, **params: Param) -> Term:
    return Term(metric, params, times)


def _plain(line: str, title: str, experiment: str, metric: str, **params: Param) -> Command:
    """One figure, from the one series that has the row's params."""
    figure = _rate if line.startswith("bw_") else _microseconds
    return Command(line, experiment, [params], [figure(title, Term(metric, params))])


def _signal(line: str, title: str, **times: int) -> Command:
    terms = (_row("signal", each, op=op) for op, each in times.items())
    return Command(line, "signal", [{"op": op} for op in times], [_microseconds(title, *terms)])


def _memory(how: str, title: str, op: str, kernel: str) -> Command:
    row: Params = {"op": op, "kernel": kernel, "streams": 1, "threads": 1}
    return _plain(f"bw_mem 256m {how}", title, "memory_bandwidth", "memory.bandwidth", **row)


def _level(level: str, mib: str) -> Figure:
    row = _row("memory.level.latency", level=level)
    return Figure(f"{level} latency", rf"^{mib}\d* N$", float, [row])


def _ipc(line: str, title: str, metric: str, kind: str, **more: Param) -> Command:
    command = _plain(line, title, "ipc", metric, kind=kind, cpus="same", **more)
    return command if line == "lat_unix" else command._replace(pace="long")


def _loopback(line: str, title: str, experiment: str, metric: str, **params: Param) -> Command:
    command = _plain(f"{line} 127.0.0.1", title, experiment, metric, path="loopback", **params)
    # The UDP experiment's series do not name their protocol.
    series = {key: value for key, value in command.series[0].items() if value != "udp"}
    return command._replace(series=[series], pace="long", needs="server")


COMMANDS = [
    _plain("lat_syscall null", "System call", "syscall", "syscall", call="getppid", state="warm"),
    _plain(f"lat_syscall stat {FILE}", "stat", "file_op", "file.op", op="stat"),
    _plain(f"lat_syscall fstat {FILE}", "fstat", "file_op", "file.op", op="fstat"),
    _plain(f"lat_syscall open {FILE}", "open and close", "file_op", "file.op", op="open_close"),
    _plain(
        "lat_select -n 100 tcp", "select", "poll", "poll", call="select", fds=100, ready="all"
    )._replace(needs="network"),
    _signal("lat_sig install", "Install a handler", install=1),
    _signal("lat_sig catch", "Catch a signal", deliver=1, null=-1),
    _signal(f"lat_sig prot {FILE}", "Protection fault", fault=1, deliver=-1, null=1),
    Command(
        "lat_proc fork",
        "task",
        [{"kind": "process"}],
        [_microseconds("fork and exit", _row("task.create", kind="process", until="reaped"))],
    ),
    Command(
        "lat_proc exec",
        "dynamic_exec",
        [{}],
        [_microseconds("fork and exec", _row("task.create", kind="dynamic_exec", until="reaped"))],
        needs="hello",
    ),
    Command(
        "lat_ctx -s 0 2",
        "switch",
        [_SWITCH],
        [
            Figure(
                "Context switch", r"^2 N$", lambda us: us * 1e3, [Term("context_switch", _SWITCH)]
            )
        ],
    ),
    _ipc("lat_pipe", "Pipe round trip", "ipc.rtt", "pipe"),
    _ipc("lat_unix", "Unix socket round trip", "ipc.rtt", "unix"),
    _ipc("bw_pipe", "Pipe bandwidth", "ipc.bandwidth", "pipe", bytes=64 * _KIB),
    _ipc("bw_unix", "Unix socket bandwidth", "ipc.bandwidth", "unix", bytes=64 * _KIB),
    _loopback("lat_udp -m 56", "UDP round trip", "net_udp", "net.rtt", proto="udp", bytes=56),
    _loopback("lat_tcp -m 56", "TCP round trip", "net_rtt", "net.rtt", proto="tcp", bytes=56),
    _loopback(
        "bw_tcp -m 1m",
        "TCP bandwidth",
        "net_bandwidth",
        "net.bandwidth",
        direction="down",
        payload=_MIB,
    ),
    Command(
        "lat_connect 127.0.0.1",
        "net_connect",
        [_LOOPBACK],
        [
            _microseconds(
                "Connect and close", Term("net.setup", _LOOPBACK), Term("net.close", _LOOPBACK)
            )
        ],
        needs="server",
    ),
    Command(
        "lat_fs .",
        "file_op",
        [{"op": "create"}, {"op": "delete"}],
        [
            Figure(
                "Create a file", r"^0k\t\d+\tN", lambda hz: 1e9 / hz, [_row("file.op", op="create")]
            ),
            Figure(
                "Delete a file", r"^0k\t.*\tN$", lambda hz: 1e9 / hz, [_row("file.op", op="delete")]
            ),
        ],
    ),
    Command(
        f"bw_file_rd 1m io_only {FILE}",
        "file_cached",
        [_READ],
        [
            Figure(
                "Cached 64 KiB read",
                r" N$",
                lambda mb: 64e3 * _KIB / mb,
                [Term("file.cached", _READ)],
            )
        ],
    ),
    Command(
        f"lat_mmap 40m {FILE}",  # which writes to 256 pages
        "memory_map",
        [{"size": _MIB}],
        [
            Figure(
                "Map, write and unmap",
                r" N$",
                lambda us: us * 1e3,
                [_row("memory.map", op=op, size=_MIB) for op in ("map", "unmap")],
            )
        ],
    ),
    Command(
        f"lat_pagefault {FILE}",
        "memory_fault",
        [{"kind": "cached"}],
        [_microseconds("Cached page", _row("page_fault", 1 / _FAULT_AROUND_PAGES, kind="cached"))],
    ),
    _memory("frd", "Memory read", "read", "scalar"),
    _memory("fwr", "Memory write", "write", "scalar"),
    _memory("bzero", "memset", "write", "libc"),
    _memory("bcopy", "memcpy", "copy", "libc"),
    Command(
        "tlb -c -L 64",
        "memory_tlb",
        [{}],
        [
            Figure(
                "TLB reach",
                r"N pages",
                lambda n: n * mmap.PAGESIZE,
                [_row("memory.tlb.reach", level="L1")],
            ),
            Figure("TLB miss", r"N nanoseconds", float, [_row("memory.tlb", level="L1")]),
        ],
        "sweep",
    ),
    Command(
        "par_mem -L 64 -M 64M",
        "memory_parallelism",
        [{"chains": 1}, {"chains": 16}],
        [Figure("Loads in flight", r"^67\.\d+ N$", float, [_row("memory.parallelism", chains=16)])],
        "sweep",
    ),
    Command(
        "lat_mem_rd -t 256 128",
        "memory_latency",
        [{}],
        [*map(_level, ("L1", "L2", "L3", "RAM"), (r"0\.0156", r"0\.125", r"2\.0", r"256\.0"))],
        "sweep",
    ),
]
