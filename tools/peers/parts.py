"""The parts that can be chosen, in running order."""

from collections.abc import Callable, Iterator
from functools import partial

from osmeter.catalog.spec import PROFILES
from osmeter.errors import unknown_choice
from tools.peers import commands, cpu, disk, latency, lmbench, memory, network, scaling
from tools.peers.outcome import Outcome, Unmeasurable
from tools.peers.whole_runs import whole_run
from tools.peers.workspace import Workspace

Part = Callable[[Workspace], Iterator[Outcome]]

_PEERS: dict[str, Part] = {
    "memory": memory.bandwidth,
    "tcp": network.bandwidth,
    "rtt": network.round_trip,
    "disk": disk.reads,
    "cpu": cpu.services,
}
_RUNS: dict[str, Part] = {
    **{profile: partial(whole_run, profile) for profile in PROFILES},
    "tasks": scaling.tasks,
    "analysis": scaling.analysis,
    "commands": commands.everyday,
}
_LMBENCH: dict[str, Part] = {
    "latency": latency.curve_time,
    "lmbench": lmbench.figures,
    "lmbench-time": lmbench.times,
}
PARTS: dict[str, Part] = {**_PEERS, **_LMBENCH, **_RUNS}
GROUPS = {"peers": _PEERS, "runs": _RUNS}


def select(only: str) -> list[str]:
    """The parts that a comma-separated list names; all of them if it is empty."""
    wanted: set[str] = set()
    for name in only.replace(",", " ").split():
        if name not in PARTS and name not in GROUPS:
            raise unknown_choice("part", name, [*PARTS, *GROUPS])
        wanted.update(GROUPS.get(name, [name]))
    return [name for name in PARTS if name in wanted or not wanted]


def outcomes_of(name: str, workspace: Workspace) -> Iterator[Outcome]:
    """A part that cannot go on ends in a row that says why."""
    try:
        yield from PARTS[name](workspace)
    except Unmeasurable as reason:
        yield Outcome(f"The part {name}", None, note=str(reason))
