"""How long a whole run takes, and how much of that is not measuring."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from osmeter.bundle.opening import Bundle
from osmeter.catalog.plan import select_experiments
from osmeter.derive.raw import Audit, read_raw_file
from osmeter.errors import BadInput
from tools.peers.commands import report
from tools.peers.outcome import Outcome, Target, median_of
from tools.peers.workspace import Workspace

_LIMITS_S = {"smoke": 45, "quick": 180, "full": 1200}


def whole_run_in(folder: Path) -> Bundle:
    bundle = Bundle(folder)
    manifest = bundle.manifest
    if not manifest.complete:
        raise BadInput(f"The run in {folder} is not complete, so its time says nothing.")
    if missing := [n for n in select_experiments([]) if n not in manifest.parameters.experiments]:
        raise BadInput(f"{folder} is not a whole run: it lacks {', '.join(missing)}.")
    if list(manifest.clients.values()) != [None]:
        raise BadInput(f"{folder} is not a run of one machine alone, which the targets are for.")
    return bundle


def open_seconds(bundle: Bundle) -> float:
    """From the bundle's opening to its sealing."""
    times = bundle.manifest.started, bundle.manifest.finished or bundle.manifest.started
    start, end = (datetime.strptime(time, "%Y-%m-%dT%H:%M:%SZ") for time in times)
    return (end - start).total_seconds()


def measuring_seconds(bundle: Bundle) -> float:
    """For how long the binary ran, by its own audits."""
    raw_files = map(read_raw_file, (bundle.folder / "raw").glob("*/*.pass*.jsonl"))
    audits = (
        record for raw_file in raw_files for record in raw_file.records if isinstance(record, Audit)
    )
    return sum(audit.elapsed_ns for audit in audits) / 1e9


def _seconds_outside(workspace: Workspace, bundle: Bundle) -> float:
    """A bundle does not hold what came before its opening, nor its report and the restore."""
    least, process = workspace.shortest_run
    longer_report_s = report(workspace, bundle).elapsed_s - report(workspace, least).elapsed_s
    return process.elapsed_s - open_seconds(least) + max(0, longer_report_s)


def whole_run(profile: str, workspace: Workspace) -> Iterator[Outcome]:
    if bundle := workspace.bundles.get(profile):
        inside_s, outside_s = open_seconds(bundle), _seconds_outside(workspace, bundle)
        total_s = inside_s + outside_s
        note = (
            f"one run: {inside_s:.0f} s by its bundle, and {outside_s:.0f} s round it, timed anew"
        )
    else:
        bundle, process = workspace.run(profile)
        workspace.bundles[profile], total_s, note = bundle, process.elapsed_s, "one run"
    limit = Target("at most", _LIMITS_S[profile], "s")
    yield Outcome(f"Whole run, {profile}", limit, median_of([total_s]), note=note)
    if profile == "quick":
        rest_s = total_s - measuring_seconds(bundle)
        yield Outcome(
            "Ansible and analysis, share of quick",
            Target("at most", 25, "%"),
            median_of([100 * rest_s / total_s]),
            f"{rest_s:.0f} s of {total_s:.0f}",
            note="one run",
        )
