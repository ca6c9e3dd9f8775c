"""The time of the everyday commands, each in a fresh process, and the report's memory."""

from collections.abc import Iterator

from osmeter.bundle.opening import Bundle
from osmeter.derive.stats.interval import FEWEST_ROUNDS
from tools.peers.outcome import Outcome, Target, median_of
from tools.peers.programs import Finished, run
from tools.peers.workspace import OSMETER, Workspace


def report(workspace: Workspace, bundle: Bundle) -> Finished:
    return run(OSMETER, "report", bundle.folder, "--format", "html", "-o", workspace.new_folder())


def _timed(title: str, limit_s: float, runs: list[Finished], note: str = "") -> Outcome:
    seconds = median_of([each.elapsed_s for each in runs])
    return Outcome(title, Target("at most", limit_s, "s"), seconds, note=note)


def everyday(workspace: Workspace) -> Iterator[Outcome]:
    yield _timed("osmeter --help", 0.3, [run(OSMETER, "--help") for _ in range(workspace.turns)])
    bundle = workspace.largest_bundle()
    note = f"of a {bundle.manifest.profile} run"
    shows = [run(OSMETER, "show", bundle.folder) for _ in range(workspace.turns)]
    yield _timed("osmeter show", 0.5, shows, note)
    reports = [report(workspace, bundle) for _ in range(FEWEST_ROUNDS)]
    yield _timed("HTML report, time", 8, reports, note)
    megabytes = median_of([each.peak_bytes / 1e6 for each in reports])
    yield Outcome("HTML report, memory", Target("at most", 400, "MB"), megabytes, note=note)
