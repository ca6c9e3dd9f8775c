"""Fits the experiments to the machines, and lays out the steps that are left to take."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from osmeter.bundle.machine import Machine, Setting
from osmeter.bundle.manifest import Manifest
from osmeter.bundle.opening import Bundle
from osmeter.bundle.sums import SUMS
from osmeter.bundle.writing import host_folder_name, write_machine, write_manifest
from osmeter.catalog import estimate
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import (
    ExperimentPass,
    experiment_passes,
    fit_series,
    interleaved_text,
    pass_deadline_s,
    raw_file_name,
)
from osmeter.run import ab, budget, resuming
from osmeter.run.events import Planned, send
from osmeter.run.review import uses_server
from osmeter.run.state import REPORT, Benchmark, Run, Step, View
from osmeter.run.tags import TUNING
from osmeter.units import format_duration

_NFS_MOUNT = "/run/osmeter-nfs"
# The binary's deadline names the cause and keeps the other series, so it has to come first.
# It leaves out pauses, which the host's limit cannot see.
_LIMIT_OVER_DEADLINE = 1.25
_LONGEST_PEER_S = 7 * 24 * 3600  # as in bench-src/peer/command.c
_STEP_OVERHEAD_S = 0.3
_NAMES_SHOWN = 3
_TUNED = re.compile(rf"({'|'.join(TUNING)})\w*_result")  # what the tuning roles register

Passes = dict[str, list[ExperimentPass]]  # by client


def plan(run: Run, view: View) -> None:
    if run.bundle is None or (bundle := Bundle(Path(run.bundle))).manifest.complete:
        return
    clients = _clients_left(run, view)
    servers = sorted({server for name in clients if (server := run.clients[name])})
    machines = {name: measured_machine(view, name) for name in [*clients, *servers]}
    _record(run, bundle, machines)
    if run.ab:
        for name in clients:
            _benchmark_of(run, name).plans = ab.lay_out(run, run.ab, bundle.manifest, view, name)
            _assign_settings(run, view, name, run.experiments)
        return
    _lay_out(run, view, bundle, {name: _pending(run, bundle, machines[name]) for name in clients})


def spend_budget(run: Run, view: View) -> None:
    """Once the profile's passes are in, lays out more for the time that is left."""
    run.steps = []
    for host in run.hosts.values():
        host.benchmark = None
    if run.bundle is None or (bundle := Bundle(Path(run.bundle))).manifest.complete:
        return
    parameters, added = bundle.manifest.parameters, []
    for name in _clients_left(run, view):
        if name not in parameters.extra_passes and (
            extra := budget.extra_passes(bundle, name, _sharing(run, name))
        ):
            parameters.extra_passes[name] = extra
            added.append(name)
    write_manifest(bundle.folder, bundle.manifest)
    _lay_out(
        run, view, bundle, {name: _pending(run, bundle, bundle.machine(name)) for name in added}
    )


def _clients_left(run: Run, view: View) -> list[str]:
    """A client is not measured without its server: the series of both belong to one manifest."""
    return [
        name
        for name, server in run.clients.items()
        if not view.has_failed(name) and not (server and view.has_failed(server))
    ]


def _sharing(run: Run, name: str) -> int:
    """The clients that take turns at this one's server."""
    server = run.clients[name]
    return list(run.clients.values()).count(server) if server else 1


def measured_machine(view: View, name: str) -> Machine:
    """With every knob as it is now, and what provisioning asked of it."""
    described = view.result(name, "machine_facts")["machine"]
    machine = msgspec.convert({**described, "host": name}, Machine)
    settings = {setting.name: setting for setting in machine.tuning}
    results = [value for key, value in view.variables[name].items() if _TUNED.fullmatch(key)]
    for each in (each for result in results for each in result.get("tuning", []) if each["asked"]):
        then = Setting(**each)
        if (found := settings.get(then.name, then).found) != then.found:
            note = f"it changed from {then.found} after provisioning"
            then = Setting(name=then.name, asked=then.asked, found=found, note=note)
        settings[then.name] = then
    machine.tuning = list(settings.values())
    return machine


def _record(run: Run, bundle: Bundle, machines: dict[str, Machine]) -> None:
    manifest = bundle.manifest
    for name, machine in machines.items():
        if name in bundle.machines:
            resuming.check_machine(bundle.folder, bundle.machines[name], machine)
        if name in run.clients and name not in manifest.parameters.series:
            share_s = run.ab.budget_s / len(run.experiments) if run.ab else 0
            fit = partial(ab.short_series, budget_s=share_s) if run.ab else fit_series
            manifest.parameters.series[name] = {
                experiment: fit(experiment, run.profile, machine) for experiment in run.experiments
            }
        manifest.tool_versions.setdefault(name, machine.tools)
    for derived in (SUMS, REPORT):  # a resumed bundle is open again
        (bundle.folder / derived).unlink(missing_ok=True)
    manifest.finished, manifest.problems = None, []
    write_manifest(bundle.folder, manifest)
    for name in machines.keys() - bundle.machines.keys():
        write_machine(bundle.folder, machines[name])


def _pending(run: Run, bundle: Bundle, machine: Machine) -> list[ExperimentPass]:
    def on_this_machine(each: ExperimentPass) -> ExperimentPass:
        usual = specs()[each.experiment].profiles[run.profile]
        here_s = estimate.seconds(each.experiment, run.profile, machine, run.options.cache_limit)
        return replace(each, seconds=each.seconds * here_s / (usual.seconds + usual.visit_seconds))

    raw_dir = bundle.folder / "raw" / host_folder_name(machine.host)
    return [
        on_this_machine(each) if each.settings["rounds"] else each
        for each in experiment_passes(bundle.manifest, machine.host)
        if not resuming.is_finished(raw_dir / each.file_name)
    ]


def _groups(run: Run, pending: Passes) -> list[Passes]:
    """What each step interleaves: a whole pass, but for the experiments that must be alone.

    Clients take turns at a server that they share, so then its experiments are a step apart.
    """
    is_shared = any(_sharing(run, name) > 1 for name in pending)
    groups: dict[tuple[int, str, bool], Passes] = {}
    for name, passes in pending.items():
        for each in passes:
            spec = specs()[each.experiment]
            key = each.pass_number, spec.name * spec.alone, is_shared and uses_server(spec.needs)
            groups.setdefault(key, {}).setdefault(name, []).append(each)
    return [groups[key] for key in sorted(groups)]


def _title(manifest: Manifest, group: Passes) -> str:
    passes = [each for of_client in group.values() for each in of_client]
    names = list(dict.fromkeys(each.experiment for each in passes))
    what = ", ".join(names) if len(names) <= _NAMES_SHOWN else f"{len(names)} experiments"
    count = max(manifest.parameters.pass_count(h, e.experiment) for h in group for e in group[h])
    return what + f", pass {passes[0].pass_number} of {count}" * (count > 1)


def _spread_s(run: Run, manifest: Manifest, name: str, passes: list[ExperimentPass]) -> float:
    """Visits that a budget adds take their share of its time, even if they need less of it."""
    if passes[0].settings["rounds"]:
        return 0
    extra = manifest.parameters.extra_passes[name]
    waited_ms = sum(
        ms * (_sharing(run, name) if uses_server(specs()[experiment].needs) else 1)
        for experiment, ms in extra.visit_ms.items()
    )
    return extra.seconds * sum(extra.visit_ms[each.experiment] for each in passes) / waited_ms


def _add_step(run: Run, manifest: Manifest, group: Passes) -> tuple[str, float]:
    """Gives each client its plan for the step. Returns the step's title and seconds."""
    passes = [each for of_client in group.values() for each in of_client]
    title, shared = (
        _title(manifest, group),
        any(uses_server(specs()[e.experiment].needs) for e in passes),
    )
    number, seconds, limit_s = len(run.steps) + 1, 0.0, 0
    for name, own in group.items():
        spread_s = _spread_s(run, manifest, name, own)
        _benchmark_of(run, name).plans[f"step {number}"] = interleaved_text(own, spread_s)
        seconds = max(seconds, spread_s, sum(each.seconds for each in own))
        limit_s = max(limit_s, round(pass_deadline_s(own) * _LIMIT_OVER_DEADLINE + spread_s))
    step = Step(
        number=number,
        title=title,
        plan=f"step {number}",
        file_name=raw_file_name("*", passes[0].pass_number),
        limit_s=limit_s,
        # With few forks, Ansible may run even independent clients one after another.
        lease_s=limit_s * len(group) + run.options.grace_seconds,
        uses_server=shared,
    )
    run.steps.append(step)
    turns = max(Counter((shared and run.clients[name]) or name for name in group).values())
    return title, seconds * turns + _STEP_OVERHEAD_S


def _lay_out(run: Run, view: View, bundle: Bundle, pending: Passes) -> None:
    parameters = bundle.manifest.parameters
    timed = [_add_step(run, bundle.manifest, group) for group in _groups(run, pending)]
    spare_s = (parameters.budget_s or 0) - sum(seconds for _, seconds in timed)
    if spare_s > 0 and not parameters.extra_passes and not run.resumes:
        timed.append(("the rest of the budget", spare_s))
    for index, step in enumerate(run.steps):
        step.time_left = (
            f" (about {format_duration(sum(seconds for _, seconds in timed[index:]))} left)"
        )
    send(Planned(timed))
    for name, passes in pending.items():
        names = [each.experiment for each in passes]
        _assign_settings(run, view, name, run.experiments if parameters.budget_s else names)


def _benchmark_of(run: Run, name: str) -> Benchmark:
    host = run.hosts[name]
    build, dest = run.builds[host.architecture], f"{run.bundle}/raw/{host_folder_name(name)}"
    host.benchmark = host.benchmark or Benchmark(
        binary=build["path"], sha256=build["sha256"], dest=dest
    )
    return host.benchmark


def _settings(run: Run, view: View, name: str, **more: Any) -> list[str]:
    """For the binary's --set. Unless CPUs were chosen, it takes those that it may use."""
    facts = view.result(name, "machine_facts")
    cpus = facts["machine"]["measuring_cpus"] if facts["cpus_are_chosen"] else []
    settings = {"cpus": ",".join(map(str, cpus)), "data_dir": run.hosts[name].data_dir, **more}
    return [f"{key}={value}" for key, value in settings.items() if value]


def why_no_nfs(run: Run, view: View, name: str) -> str:
    server = run.clients[name]
    if server is None:
        return "there is no server. To name one, put a second host in the inventory's server group"
    if "problem" in (mount := view.result(name, "nfs_mount")):
        return str(mount["problem"])
    missing = (view.result(each, "check")["missing"].get("nfs") for each in (name, server))
    reasons = [view.result(server, "nfs_export").get("problem"), *missing]
    return next(filter(None, reasons), "the server's export was not mounted")


def _assign_settings(run: Run, view: View, name: str, to_come: list[str]) -> None:
    """Gives a client its settings, and its server a peer for it."""
    client, benchmark = run.hosts[name], _benchmark_of(run, name)
    no_nfs = why_no_nfs(run, view, name)
    settings = {
        "realtime": int("realtime" in client.request["settings"]),
        "nfs_dir": "" if no_nfs else _NFS_MOUNT,
        "nfs_problem": no_nfs,
        "remote_dir": client.remote_dir,
        "cache_limit": run.options.cache_limit,
    }
    if client.peer and any(uses_server(specs()[experiment].needs) for experiment in to_come):
        theirs, port = run.hosts[client.peer].address, client.port
        benchmark.link = {
            "server": client.peer,
            "peer_address": theirs,
            "port": port,
            "address": client.address,
            "lock": f"{run.bundle}/machines/{host_folder_name(client.peer)}.json",
        }
        settings.update(peer_address=theirs, peer_port=port, local_address=client.address)
        deadline_s = sum(step.lease_s for step in run.steps) + round(2 * (run.options.budget or 0))
        arguments = ["--listen", theirs, "--port", str(port), "--client", client.address]
        arguments += ["--deadline", str(min(deadline_s, _LONGEST_PEER_S))]
        arguments += [
            word for each in _settings(run, view, client.peer) for word in ("--set", each)
        ]
        peer = {"client": name, "port": port, "arguments": arguments}
        _benchmark_of(run, client.peer).peers.append(peer)
    benchmark.settings = _settings(run, view, name, **settings)
