"""Four pairs of hosts against one: Ansible's tasks for each host, and the time of the analysis."""

import math
import re
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from lab.namespaces.bed import Bed, why_no_bed
from osmeter.bundle.opening import Bundle
from osmeter.bundle.writing import host_folder_name, write_machine, write_manifest
from osmeter.derive.seal import seal
from osmeter.derive.stats.interval import FEWEST_ROUNDS
from osmeter.derive.stats.signed_rank import centre
from tools.peers.outcome import Outcome, Target, Unmeasurable, from_logs, median_of
from tools.peers.programs import run
from tools.peers.side_by_side import NO_MORE
from tools.peers.workspace import OSMETER, Workspace

_PAIRS = 4
_EXPERIMENTS = "syscall,net_rtt"  # one that a client runs alone, and one that needs its server
_RECAP = re.compile(r"^(client|server)\d+ +: ok=(\d+) .* skipped=(\d+)", re.MULTILINE)


def most_tasks(ansible_output: str) -> dict[str, int]:
    """For the busiest client and the busiest server: tasks run or skipped, by Ansible's recap."""
    most: dict[str, int] = {}
    for role, ok, skipped in _RECAP.findall(ansible_output):
        most[role] = max(most.get(role, 0), int(ok) + int(skipped))
    if len(most) < 2:
        raise Unmeasurable("Ansible printed no recap for a client and a server")
    return most


def _tasks_in_bed(workspace: Workspace, pairs: int) -> dict[str, int]:
    with (
        tempfile.TemporaryDirectory(prefix="osmeter-bed-", dir="/var/tmp") as folder,
        Bed(Path(folder), pairs, pairs) as bed,
    ):
        ran = workspace.run("smoke", "--only", _EXPERIMENTS, "--verbose", inventory=bed.inventory())
    return most_tasks(ran.process.output)


def tasks(workspace: Workspace) -> Iterator[Outcome]:
    if reason := why_no_bed():
        raise Unmeasurable(reason)
    one, many = _tasks_in_bed(workspace, 1), _tasks_in_bed(workspace, _PAIRS)
    yield Outcome(
        "Four pairs against one, tasks per host",
        NO_MORE,
        median_of([max(many[role] / one[role] for role in one)]),
        ", ".join(f"{role} {many[role]} against {one[role]}" for role in one),
        note="a count, so exact",
    )


def multiplied(source: Bundle, hosts: int, folder: Path) -> Path:
    """A sealed bundle in which so many hosts have each measured what the source's one did."""
    (host,), manifest = source.manifest.clients, source.manifest
    names = [f"host{number}" for number in range(hosts)]
    for name in names:
        shutil.copytree(source.folder / "raw" / host_folder_name(host), folder / "raw" / name)
        write_machine(folder, replace(source.machines[host], host=name))
    series = dict.fromkeys(names, manifest.parameters.series[host])
    parameters = replace(manifest.parameters, series=series)
    write_manifest(folder, replace(manifest, clients=dict.fromkeys(names), parameters=parameters))
    seal(folder)
    return folder


def analysis(workspace: Workspace) -> Iterator[Outcome]:
    source = workspace.largest_bundle()
    folders = [multiplied(source, hosts, workspace.new_folder()) for hosts in (1, _PAIRS)]
    turns = [[run(OSMETER, "verify", f).elapsed_s for f in folders] for _ in range(FEWEST_ROUNDS)]
    one_s, many_s = map(statistics.median, zip(*turns, strict=True))
    yield Outcome(
        "Four hosts against one, analysis time",
        Target("at most", _PAIRS),
        from_logs(centre([math.log(many / one) for one, many in turns])),
        f"{many_s:.1f} s against {one_s:.1f}",
        note=f"osmeter verify, on copies of a {source.manifest.profile} run",
    )
