"""System calls, switches and new programs beside perf and hyperfine. Only spread has a target."""

import shlex
from collections.abc import Iterator
from functools import partial

from osmeter.crosscheck_tools import hyperfine, perf
from osmeter.params import Params
from tools.peers.contender import Contender
from tools.peers.duel import Contest, Peer, duel
from tools.peers.outcome import Outcome
from tools.peers.programs import run
from tools.peers.site import BINARY, Site


def _perf(site: Site, *words: object) -> Peer:
    def measure() -> float:
        return perf.read(run("perf", "bench", *words, cpus=site.cpu(0)).output).ns_per_op

    return Peer(f"perf bench {words[0]}", measure)


def _hyperfine(site: Site) -> float:
    export = site.scratch / "hyperfine.json"
    options = "-N", "--warmup", 3, "--runs", 400, "--export-json", export
    run("hyperfine", *options, shlex.join([str(BINARY), "started"]), cpus=site.cpu(0))
    return hyperfine.read(export.read_text()).results[0].median_ns


def _switch(site: Site, kind: str, *options: str) -> Contest:
    peer = _perf(site, "sched", "pipe", "--loop", 30000, *options)
    params: Params = {"kind": kind, "method": "pipe"}
    return Contest(f"Context switch, {kind}", "context_switch", params, [peer])


def services(site: Site) -> Iterator[Outcome]:
    calls = _perf(site, "syscall", "basic", "--loop", 500_000)
    starts = Peer("hyperfine", partial(_hyperfine, site))
    contests = {
        "syscall": [
            Contest("System call", "syscall", {"call": "getppid", "state": "warm"}, [calls])
        ],
        "switch": [_switch(site, "process"), _switch(site, "thread", "--threaded")],
        "task": [
            Contest("New program", "task.create", {"kind": "exec", "until": "started"}, [starts])
        ],
    }
    for experiment, group in contests.items():
        yield from duel(Contender(site, experiment), group, site.turns)
