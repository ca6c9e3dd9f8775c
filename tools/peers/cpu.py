"""System calls, switches and new programs beside perf and hyperfine. Only spread has a target."""

import shlex
from collections.abc import Iterator
from functools import partial

from osmeter.crosscheck_tools import hyperfine, perf
from osmeter.params import Params
from tools.peers.our_side import OurSide
from tools.peers.outcome import Outcome
from tools.peers.programs import run
from tools.peers.side_by_side import Comparison, Peer, side_by_side
from tools.peers.workspace import BINARY, Workspace


def _perf(workspace: Workspace, *words: object) -> Peer:
    def measure() -> float:
        return perf.read(run("perf", "bench", *words, cpus=workspace.cpu(0)).output).ns_per_op

    return Peer(f"perf bench {words[0]}", measure)


def _hyperfine(workspace: Workspace) -> float:
    export = workspace.scratch / "hyperfine.json"
    options = "-N", "--warmup", 3, "--runs", 400, "--export-json", export
    run("hyperfine", *options, shlex.join([str(BINARY), "started"]), cpus=workspace.cpu(0))
    return hyperfine.read(export.read_text()).results[0].median_ns


def _switch(workspace: Workspace, kind: str, *options: str) -> Comparison:
    peer = _perf(workspace, "sched", "pipe", "--loop", 30000, *options)
    params: Params = {"kind": kind, "method": "pipe"}
    return Comparison(f"Context switch, {kind}", "context_switch", params, [peer])


def services(workspace: Workspace) -> Iterator[Outcome]:
    calls = _perf(workspace, "syscall", "basic", "--loop", 500_000)
    starts = Peer("hyperfine", partial(_hyperfine, workspace))
    comparisons = {
        "syscall": [
            Comparison("System call", "syscall", {"call": "getppid", "state": "warm"}, [calls])
        ],
        "switch": [_switch(workspace, "process"), _switch(workspace, "thread", "--threaded")],
        "task": [
            Comparison("New program", "task.create", {"kind": "exec", "until": "started"}, [starts])
        ],
    }
    for experiment, group in comparisons.items():
        yield from side_by_side(OurSide(workspace, experiment), group, workspace.turns)
