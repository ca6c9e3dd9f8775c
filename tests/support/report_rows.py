"""Invented figures for every kind of row, with the shapes that real curves have."""

from itertools import product

from osmeter.catalog.discovery import headlines, spec_of
from osmeter.params import format_params

CORE_HZ = 3e9
KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
_LEVELS = {"L1": (32 * KIB, 1.4), "L2": (MIB, 4.6), "L3": (16 * MIB, 15), "RAM": (1 << 60, 82)}
_ORDERS = {"sequential": 32e3, "random": 88e3}


def _cpu():
    yield "clock.rate", {"clock": "counter"}, 2.8e9
    yield "clock.rate", {"clock": "core"}, CORE_HZ
    for clock, cost in {"counter": 13, "monotonic": 22, "gettimeofday": 24}.items():
        yield "timer.read", {"clock": clock}, cost
        yield "timer.resolution", {"clock": clock}, 1000 if clock == "gettimeofday" else cost
    for opt, scale in {"O0": 3, "O2": 1}.items():
        yield "loop.iteration", {"opt": opt}, 0.34 * scale**1.5
        for args in range(8):
            yield "call.args", {"args": args, "opt": opt}, 1.1 + 0.08 * scale * args
        yield "call.per_arg", {"opt": opt}, 0.08 * scale
    for size in (8, 16, 32, 64, 128):
        yield "call.struct", {"bytes": size}, 1.2 + size / 60


def _services():
    calls = {"getppid": 70, "getpid": 68, "getcwd": 150, "dup": 110, "pipe": 1400}
    for call, cost in calls.items():
        yield "syscall", {"call": call, "state": "warm"}, cost
        yield "syscall", {"call": call, "state": "first"}, cost * 3 + 600
    kinds = {"process": 60e3, "thread": 11e3, "exec": 210e3}
    for kind, (until, scale) in product(
        kinds, {"returned": 0.6, "started": 1, "reaped": 1.7}.items()
    ):
        yield "task.create", {"kind": kind, "until": until}, kinds[kind] * scale
    for kind, cost in {"process": 1300, "thread": 1000}.items():
        yield "context_switch", {"kind": kind, "method": "pipe"}, cost
        yield "context_switch", {"kind": kind, "method": "yield"}, cost / 2
        yield "switch.round_trip", {"kind": kind}, 2 * cost + 700


def _memory():
    def latency(size):
        return next(ns for limit, ns in _LEVELS.values() if size <= limit)

    for size in (round(2 ** (step / 2) / 64) * 64 for step in range(24, 60)):
        yield "memory.latency", {"size": size, "pattern": "random", "pages": "huge"}, latency(size)
    for size in (1 << power for power in range(14, 30)):
        walk = {"size": size, "pattern": "random", "pages": "base"}
        yield "memory.latency", walk, latency(size) * (1.3 if size > 4 * MIB else 1)
        for stride in (32, 128, 1024, 8192):
            walk = {"size": size, "pattern": "stride", "pages": "huge", "stride": stride}
            yield "memory.latency", walk, 1.4 + (latency(size) - 1.4) * (stride / 8192) ** 0.6
    for level, (size, ns) in _LEVELS.items():
        yield "memory.level.latency", {"level": level}, ns
        yield from [("memory.level.size", {"level": level}, size * 1.1)] * (level != "RAM")


def _bandwidth():
    kernels = {"scalar": 0.6, "libc": 0.8, "sse2": 0.8, "avx2": 0.9, "avx2_nt": 1}
    for op, rate in {"read": 16e9, "write": 13e9, "copy": 8e9}.items():
        for kernel, share in kernels.items():
            if op != "read" or kernel not in ("libc", "avx2_nt"):
                loop = {"op": op, "kernel": kernel, "threads": 1, "streams": 1}
                yield "memory.bandwidth", loop, rate * share
        for threads in (1, 2, 4):
            yield "memory.bandwidth.peak", {"op": op, "threads": threads}, rate * threads**0.7
    for stride in (64, 128, 256, 1024):
        loop = {"op": "read", "kernel": "scalar", "threads": 1, "streams": 1, "stride": stride}
        yield "memory.bandwidth", loop, 20e9 / stride**0.2
    yield "page_fault", {"kind": "major"}, 95e3
    yield "page_fault", {"kind": "minor"}, 900
    yield "page_fault.per_byte", {}, 95e3 / 4096


def _memory_limits():
    for level, entries, ns in ("L1", 64, 2.3), ("L2", 2048, 14):
        yield "memory.tlb", {"level": level}, ns
        yield "memory.tlb.reach", {"level": level}, entries * 4 * KIB
    for entries, layout in product((16, 128, 1024, 16384), ("base", "huge", "packed")):
        missing = 2.3 * (entries > 64) + 12 * (entries > 2048)
        walk = {"entries": entries, "layout": layout}
        yield "memory.tlb.latency", walk, 1.4 + missing * (layout == "base")
    for count in (1, 2, 8, 64):
        yield "memory.parallelism", {"chains": count}, min(count, 14)
        yield "memory.latency.loaded", {"threads": count}, 82 + 3 * count
        yield "memory.latency.loaded.bandwidth", {"threads": count}, 4e9 * count**0.8
    for cpu, memory in product((0, 1), (0, 1, 4)):
        yield "memory.numa", {"cpu_node": cpu, "memory_node": memory}, 82 + 60 * abs(cpu - memory)


def _network():
    for path, trip, peak in (("loopback", 14e3, 4.1e9), ("remote", 120e3, 114e6)):
        for proto, size in [*product(["tcp"], (56, KIB, 16 * KIB)), ("icmp", 56)]:
            time = trip - 9e3 * (proto == "icmp") + 2e9 * size / peak
            yield "net.rtt", {"path": path, "proto": proto, "bytes": size}, time
            yield "net.rtt.p99", {"path": path, "proto": proto, "bytes": size}, time * 2
        for direction, payload in product(("up", "down"), (512, 8 * KIB, 128 * KIB, MIB)):
            stream = {"path": path, "direction": direction, "payload": payload}
            yield "net.bandwidth", stream, min(peak, payload * 1e5)
        yield "net.bandwidth.peak", {"path": path}, peak
        for step, time in {"setup": trip + 8e3, "teardown": trip + 4e3, "close": 6e3}.items():
            yield f"net.{step}", {"path": path}, time


def _files():
    for size in (GIB, 2 * GIB, 4 * GIB, *range(8 * GIB, 20 * GIB, GIB)):
        yield "file.cache.read", {"size": size}, 900 + 88e3 * max(0, 1 - 14.6 * GIB / size)
    yield "file.cache.size", {}, 14.6 * GIB
    for order, time in _ORDERS.items():
        for size in (4 * MIB, 64 * MIB, 256 * MIB, GIB):
            yield "file.read", {"where": "local", "order": order, "size": size}, time
            for cache in ("cold", "warm"):
                read = {"where": "remote", "order": order, "size": size, "server_cache": cache}
                yield "file.read", read, 190e3 + time * (cache == "cold")
        read = {"where": "server", "order": order, "size": 64 * MIB, "server_cache": "cold"}
        yield "file.read", read, time
        yield "file.penalty", {"order": order}, 190e3
        for readers in (1, 2, 4, 8, 16):
            read = {"readers": readers, "order": order, "files": "separate"}
            yield "file.contention", read, time * (0.85 + 0.15 * readers)


def _files_and_messages():
    ops = {"stat": 400, "fstat": 150, "open_close": 900, "create": 8e3, "delete": 6e3, "fsync": 3e5}
    for op, time in ops.items():
        yield "file.op", {"op": op}, time
    for size in (512, 4 * KIB, 64 * KIB):
        for op, time in {"read": 200, "write": 500}.items():
            yield "file.cached", {"op": op, "bytes": size}, time + size / 15
        for kind, cpus in product(("pipe", "unix"), ("same", "different")):
            yield "ipc.bandwidth", {"kind": kind, "cpus": cpus, "bytes": size}, 2e7 * size**0.5
            yield "ipc.rtt", {"kind": kind, "cpus": cpus}, 3e3 if cpus == "same" else 9e3
    for (path, trip), size in product({"loopback": 11e3, "remote": 110e3}.items(), (56, 256, KIB)):
        yield "net.rtt", {"path": path, "proto": "udp", "bytes": size}, trip + size


def _lateness():
    for stat, time in {"median": 4e3, "p99": 9e3, "max": 21e3}.items():
        yield "timer.wakeup", {"stat": stat, "slack": "none"}, time
    for stat, value in {"share": 0.004, "p99": 6e3, "max": 14e3}.items():
        yield "os.noise", {"stat": stat}, value


def _kernel():
    for size in (4 * KIB, 64 * KIB, MIB, 4 * MIB):
        for op, per_page in {"reserve": 0, "map": 900, "protect": 8, "unmap": 60}.items():
            yield "memory.map", {"op": op, "size": size}, 600 + per_page * size / 4096
    for resident in (MIB, 16 * MIB, 256 * MIB):
        yield "task.fork", {"resident": resident}, 40e3 + resident / 400
    for mappings in (100, 1000, 6000):
        yield "task.fork", {"resident": MIB, "mappings": mappings}, 43e3 + 200 * mappings
    yield "task.create", {"kind": "dynamic_exec", "until": "reaped"}, 500e3
    for call, fds in product(("select", "poll", "epoll"), (10, 100, 1000)):
        yield "poll", {"call": call, "fds": fds, "ready": "all"}, 150 + 20 * fds
    for op, kind, tasks in product(("syscall", "map"), ("process", "thread"), (1, 2, 4)):
        yield "scaling", {"op": op, "kind": kind, "tasks": tasks}, 1e6 * tasks**0.8


def invented_rows():
    """(metric, params, typical value). A headline row that is not listed here gets 100."""
    listed = [*_cpu(), *_services(), *_memory(), *_bandwidth(), *_network(), *_files()]
    listed += [*_files_and_messages(), *_lateness(), *_kernel(), *_memory_limits()]
    rows = {}
    for metric, params, value in [*listed, *((h.metric, h.params, 100) for h in headlines())]:
        if spec_of(metric, params):
            rows.setdefault((metric, format_params(params)), (metric, params, value))
    return list(rows.values())
