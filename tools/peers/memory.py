"""Memory bandwidth beside the best of likwid-bench's kernels."""

import re
from collections.abc import Iterator
from functools import partial

from osmeter.crosscheck_tools import likwid
from tools.peers.our_side import OurSide
from tools.peers.outcome import Outcome, Target
from tools.peers.programs import run
from tools.peers.side_by_side import NO_LESS, Comparison, Peer, side_by_side
from tools.peers.workspace import Workspace, say

_FAMILIES = {"read": "load|clload|sum", "write": "store|clstore", "copy": "copy|clcopy"}
# Each run of likwid-bench takes over a second to calibrate its clock. Only its reads come close.
_FINALISTS = {"read": 2, "write": 1, "copy": 1}
_WIDTHS = ("", "_sse", "_avx", "_avx512")
_LAPS = 4
_ONE_THREAD_READ = Target("at least", 1.25)


def kernels_for(op: str, listing: str, flags: list[str]) -> list[str]:
    """Those in the output of `likwid-bench -a` that do `op` on doubles, each in the widest
    form that the CPU has."""
    names = re.findall(rf"^((?:{_FAMILIES[op]})(?:_(?!sp)\w+)?) - ", listing, re.MULTILINE)
    needs = {"avx512": "avx512f", "avx": "avx", "sve": "sve"}
    lacking = [word for word, flag in needs.items() if flag not in flags]
    runnable = [name for name in names if not any(word in name for word in lacking)]
    loops = dict.fromkeys(re.sub(f"({'|'.join(_WIDTHS)})$", "", name) for name in runnable)
    return [[loop + w for w in _WIDTHS if loop + w in runnable][-1] for loop in loops]


def counted_once(op: str, output: str) -> float:
    """likwid counts a copied byte as a load and a store."""
    return likwid.read(output).bytes_per_s / (2 if op == "copy" else 1)


def _likwid(op: str, kernel: str, cpus: list[int], size_bytes: int) -> float:
    work = f"N:{size_bytes // 1000}kB:{len(cpus)}"
    done = run("likwid-bench", "-t", kernel, "-i", _LAPS, "-w", work, cpus=cpus)
    return counted_once(op, done.output)


def _comparison(ours: OurSide, op: str, threads: int, listing: str) -> Comparison:
    machine = ours.workspace.machine
    size = max(int(s["size"]) for s in ours.series if (s["op"], s["threads"]) == (op, threads))
    cpus = machine.measuring_cpus[:threads]
    peers = [
        Peer(f"likwid {kernel}", partial(_likwid, op, kernel, cpus, size))
        for kernel in kernels_for(op, listing, machine.cpu.flags)
    ]
    title = f"Memory {op}, " + ("one thread" if threads == 1 else f"all {threads} threads")
    say(f"{title}: trying {len(peers)} kernels of likwid")
    tried = [(peer.run_turn(1), peer) for peer in peers]
    working = sorted((pair for pair in tried if not pair[1].problem), key=lambda pair: -pair[0])
    return Comparison(
        title,
        "memory.bandwidth.peak",
        {"op": op, "threads": threads},
        [peer for _, peer in working[: _FINALISTS[op]]] or peers,
        _ONE_THREAD_READ if (op, threads) == ("read", 1) else NO_LESS,
        with_spread=threads == 1,
    )


def bandwidth(workspace: Workspace) -> Iterator[Outcome]:
    ours, listing = OurSide(workspace, "memory_bandwidth"), run("likwid-bench", "-a").output
    counts = sorted({1, len(workspace.machine.measuring_cpus)})
    comparisons = [
        _comparison(ours, op, threads, listing) for op in _FAMILIES for threads in counts
    ]
    yield from side_by_side(ours, comparisons, workspace.turns)
