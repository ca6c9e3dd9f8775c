"""The end of preflight: every problem at once, what will change, and how long the run takes."""

import itertools
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from osmeter.bundle.manifest import AB
from osmeter.catalog import estimate
from osmeter.catalog.custom_series import combinations, sizes_in
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import fit_series
from osmeter.errors import BadInput, BrokenRun, Finding
from osmeter.run.ab_request import LOOK_S
from osmeter.run.events import say
from osmeter.run.failures import as_list, host_errors
from osmeter.run.findings import Findings, findings_of
from osmeter.run.links import PairLink
from osmeter.run.skips import predict_skips
from osmeter.run.state import Problem, Run, View
from osmeter.units import format_duration, format_size

_OVERHEAD_S = 25  # Ansible, the analysis and the report
_REBOOT_S = 300  # a server's firmware takes minutes


def review(run: Run, view: View) -> None:
    if run.purpose == "restore":  # it does what it can, and the last step tells of the rest
        for each in (each for each in run.problems if each.status < BrokenRun.exit_status):
            say(f"Warning: {each.host}: {each.text}")
        return
    findings, errors = findings_of(view), host_errors(view)
    links = {name: PairLink(run, name, findings) for name, server in run.clients.items() if server}
    problems = [*run.problems, *_host_problems(run, findings), *_space_problems(run, findings)]
    problems += _unfitting_series(run, findings)
    refusals = {name: view.result(name, "change").get("refused") for name in run.clients}
    problems += [Problem(name, refusal) for name, refusal in refusals.items() if refusal]
    problems += [problem for link in links.values() for problem in link.problems()]
    # What is left of a resumed run may be skipped whole, and the run still has its figures.
    measured = [] if run.resumes or run.purpose == "provision" else run.clients
    skips = {name: predict_skips(run, name, findings, links.get(name)) for name in measured}
    problems += [
        Problem(name, f"Nothing would be measured. {' '.join(lines)}")
        for name, (lines, everything) in skips.items()
        if everything
    ]
    worst = max([problem.status for problem in problems], default=0)
    worst = BrokenRun.exit_status if errors else worst
    # A run that will lose some rows is still worth making, but doctor must not pass it.
    bar = Finding.exit_status if run.purpose == "doctor" else BadInput.exit_status
    for warning in (problem for problem in problems if problem.status < bar):
        say(f"Warning: {warning.host}: {warning.text}")
    if run.purpose == "doctor":
        for line in (line for link in links.values() for line in link.working_ports()):
            say(line)
    if run.purpose == "doctor" or worst < bar:
        for name, (lines, everything) in skips.items():
            if lines and not everything:
                say(f"{name}: these will be skipped:" + "".join(f"\n  - {line}" for line in lines))
        _say_plan(run, findings, view)
    lines = [f"{each.host}: {each.text}" for each in problems if each.status >= bar]
    listed = as_list([*errors, *lines])
    if worst >= BadInput.exit_status:
        broken = worst == BrokenRun.exit_status
        error = Finding if run.purpose == "doctor" else BrokenRun if broken else BadInput
        raise error(f"A run cannot start, and nothing was changed.{listed}")
    if worst >= bar:
        raise Finding(f"A run would start, but lose rows.{listed}")
    if run.purpose == "doctor":
        skipping = any(each.lines for each in skips.values())
        say("Nothing stands in the way of a run." + " It skips what is listed above." * skipping)


def _host_problems(run: Run, findings: dict[str, Findings]) -> list[Problem]:
    problems = [
        Problem(name, f"{found.problem.rstrip('.')}. {found.fix}", 2 if found.fatal else 0)
        for name in run.hosts
        for found in findings[name].checked.problems
    ]
    results = Path(run.results_dir)
    nearest = next(folder for folder in (results, *results.parents) if os.path.exists(folder))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        text = f"Results cannot be written to {results}. Name another folder with --out."
        problems.append(Problem("controller", text))
    return problems


def _space_problems(run: Run, findings: dict[str, Findings]) -> Iterator[Problem]:
    for name, host in run.hosts.items():
        need = "nfs" if host.clients else "data_dir"
        on_disk = [each for each in run.experiments if need in specs()[each].needs]
        machine = findings[name].checked.machine()
        needed = estimate.space_bytes(run.profile, on_disk, machine, run.options.cache_limit)
        if (free := machine.disk.free_bytes) is not None and free < needed:
            text = (
                f"The data folder {host.data_parent} has {format_size(free)} free, and the run "
                f"needs {format_size(needed)}, so the largest files will be skipped. Make room, "
                "or set osmeter_data_dir (or --data-dir) to a folder on a larger disk."
            )
            yield Problem(name, text, 0)


def _unfitting_series(run: Run, findings: dict[str, Findings]) -> Iterator[Problem]:
    """A profile is cut to the host in silence, but what the user asked for must not just vanish."""
    for name, experiment in itertools.product(run.clients, run.options.series or {}):
        machine = findings[name].checked.machine()
        machine.architecture = run.hosts[name].architecture
        fitted = fit_series(experiment, run.profile, machine)
        largest = max(sizes_in(fitted), default=0)
        if not {"data_dir", "nfs"}.intersection(specs()[experiment].needs):
            largest = min(largest, (machine.memory.usable_bytes() or 2 * largest) // 2)
        asked = set(sizes_in(combinations((run.options.series or {})[experiment])))
        if too_large := sorted(size for size in asked if size > largest):
            listed = ", ".join(map(format_size, too_large))
            text = f"{experiment} cannot take a size of {listed} here. Ask for less in --series."
            yield Problem(name, text)
        elif all("tool" in each for each in fitted):
            yield Problem(name, f"None of the series of {experiment} suits it. Change --series.")


def expected_seconds(run: Run, findings: dict[str, Findings]) -> float:
    """Each step waits for its slowest client."""
    sharing = max(Counter(filter(None, run.clients.values())).values(), default=1)
    machines = [findings[name].checked.machine() for name in run.clients]
    limit = run.options.cache_limit
    has_mount = any(server or run.hosts[name].remote_dir for name, server in run.clients.items())
    return sum(
        max((estimate.seconds(name, run.profile, each, limit) for each in machines), default=0)
        * (sharing if uses_server(specs()[name].needs) else 1)
        for name in run.experiments
        if has_mount or "nfs" not in specs()[name].needs
    )


def uses_server(needs: Sequence[str]) -> bool:
    return "peer" in needs or "nfs" in needs


def _time_of_ab(run: Run, ab: AB, tuning_reboots: bool) -> str:
    boots = ab.blocks * ab.boots + tuning_reboots + (tuning_reboots or ab.boots)
    seconds = ab.budget_s + _OVERHEAD_S + ab.blocks * LOOK_S + boots * _REBOOT_S
    reboots = f", if each of its {boots} reboots takes {format_duration(_REBOOT_S)}" * bool(boots)
    return (
        f"It measures {', '.join(run.experiments)} for up to {format_duration(ab.budget_s)}. "
        f"In all it takes about {format_duration(seconds)}{reboots}."
    )


def _say_plan(run: Run, findings: dict[str, Findings], view: View) -> None:
    reboots = False
    for name in run.hosts:
        changes = findings[name].checked.planned_changes
        if changes is not None:
            changes += view.result(name, "change").get("planned_changes", [])
        if changes:
            say(f"{name}: these will change:" + "".join(f"\n  - {change}" for change in changes))
            reboots |= any("reboot" in change for change in changes)
        elif changes is not None:
            say(f"{name}: no system setting will change.")
    seconds = max(expected_seconds(run, findings), run.options.budget or 0)
    seconds += _OVERHEAD_S + (2 * _REBOOT_S if reboots else 0)
    including = ", with a reboot before and after" if reboots else ""
    if run.ab:
        say(_time_of_ab(run, run.ab, reboots))
    elif not run.resumes and run.purpose != "provision":
        say(f"The {run.profile} profile takes about {format_duration(seconds)}{including}.")
