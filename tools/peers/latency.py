"""The time that the latency curve takes, through the playbook, beside one curve of lmbench's."""

import re
import statistics
from collections.abc import Iterator

from osmeter.derive.stats.interval import FEWEST_ROUNDS
from tools.peers.outcome import Outcome, Target, Unmeasurable, median_of
from tools.peers.programs import run
from tools.peers.workspace import Workspace, say

_TOP_MIB = 256
_LIMIT_S = 1800


def _our_seconds(workspace: Workspace) -> float:
    bundle, process = workspace.run("quick", "--only", "memory_latency")
    points = [row for row in bundle.summary if row.metric == "memory.latency" and row.value]
    if not points or any(row.low is None for row in points):
        raise Unmeasurable("our curve came without its intervals")
    return process.elapsed_s


def curve_time(workspace: Workspace) -> Iterator[Outcome]:
    command = workspace.lmbench_program("lat_mem_rd"), "-t", _TOP_MIB, 128
    ours = [_our_seconds(workspace) for _ in range(FEWEST_ROUNDS // 2)]
    say("lmbench's curve takes some minutes")
    theirs = run(*command, cpus=workspace.cpu(0), limit_s=_LIMIT_S)
    if not re.search(rf"^{_TOP_MIB}\.0+ \d", theirs.output, re.MULTILINE):
        raise Unmeasurable(f"lat_mem_rd ended before it reached {_TOP_MIB} MiB")
    ours += [_our_seconds(workspace) for _ in range(FEWEST_ROUNDS - len(ours))]
    yield Outcome(
        "Latency curve, time taken",
        Target("at most", 0.1),
        median_of([seconds / theirs.elapsed_s for seconds in ours]),
        f"{statistics.median(ours):.1f} s",
        f"{theirs.elapsed_s:.0f} s, lat_mem_rd",
        "the interval is of our runs, half before and half after its one curve",
    )
