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
from osmeter.catalog.plan import ExperimentPass, experiment_passes, fit_series
from osmeter.run import ab, resuming
from osmeter.run.events import Planned, send
from osmeter.run.review import uses_server
from osmeter.run.state import REPORT, Benchmark, Run, Step, View
from osmeter.run.tags import TUNING
from osmeter.units import format_duration

_NFS_MOUNT = "/run/osmeter-nfs"
# The binary's deadline names the cause and keeps the other series, so it has to come first.
# It leaves out pauses, which the host's limit cannot see.
_LIMIT_OVER_DEADLINE = 1.25
_STEP_OVERHEAD_S = 0.3
_TUNED = re.compile(rf"({'|'.join(TUNING)})\w*_result")  # what the tuning roles register


def plan(run: Run, view: View) -> None:
    if run.bundle is None or (bundle := Bundle(Path(run.bundle))).manifest.complete:
        return
    # A client is not measured without its server: the series of both belong to one manifest.
    clients = [
        name
        for name, server in run.clients.items()
        if not view.has_failed(name) and not (server and view.has_failed(server))
    ]
    servers = sorted({server for name in clients if (server := run.clients[name])})
    machines = {name: measured_machine(view, name) for name in [*clients, *servers]}
    _record(run, bundle, machines)
    if run.ab:
        for name in clients:
            plans = ab.lay_out(run, run.ab, bundle.manifest, view, name)
            _assign_benchmark(run, view, name, plans, uses_server(run.needs))
        return
    pending = {name: _pending(run, bundle, machines[name]) for name in clients}
    order = [p.file_name for p in experiment_passes(bundle.manifest, clients[0])] if clients else []
    send(Planned(_steps(run, bundle.manifest, order, pending)))
    for name in clients:
        plans = {file_name: each.plan_text for file_name, each in pending[name].items()}
        shared = any(uses_server(each.needs) for each in pending[name].values())
        _assign_benchmark(run, view, name, plans, shared)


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
            fit = partial(ab.short_series, ab=run.ab) if run.ab else fit_series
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


def _pending(run: Run, bundle: Bundle, machine: Machine) -> dict[str, ExperimentPass]:
    def on_this_machine(each: ExperimentPass) -> ExperimentPass:
        usual_s = specs()[each.experiment].profiles[run.profile].seconds
        here_s = estimate.seconds(each.experiment, run.profile, machine, run.options.cache_limit)
        return replace(each, seconds=each.seconds * here_s / usual_s)

    raw_dir = bundle.folder / "raw" / host_folder_name(machine.host)
    return {
        each.file_name: on_this_machine(each)
        for each in experiment_passes(bundle.manifest, machine.host)
        if not resuming.is_finished(raw_dir / each.file_name)
    }


def _steps(
    run: Run, manifest: Manifest, order: list[str], pending: dict[str, dict[str, ExperimentPass]]
) -> list[tuple[str, float]]:
    """Fills in the run's steps. Returns each one's title and seconds."""
    passes = len(manifest.parameters.rounds_per_pass)
    timed = []
    for file_name in order:
        clients = {name: each[file_name] for name, each in pending.items() if file_name in each}
        if not clients:
            continue
        longest = max(clients.values(), key=lambda each: (each.deadline_s, each.seconds))
        title = longest.experiment + f", pass {longest.pass_number} of {passes}" * (passes > 1)
        shared = uses_server(longest.needs)
        limit_s = round(longest.deadline_s * _LIMIT_OVER_DEADLINE)
        turns = max(Counter((shared and run.clients[n]) or n for n in clients).values())
        timed.append((title, longest.seconds * turns + _STEP_OVERHEAD_S))
        step = Step(
            number=len(timed),
            title=title,
            file_name=file_name,
            limit_s=limit_s,
            # With few forks, Ansible may run even independent clients one after another.
            lease_s=limit_s * len(clients) + run.options.grace_seconds,
            uses_server=shared,
        )
        run.steps.append(step)
    for index, step in enumerate(run.steps):
        step.time_left = (
            f" (about {format_duration(sum(seconds for _, seconds in timed[index:]))} left)"
        )
    return timed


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


def _assign_benchmark(run: Run, view: View, name: str, plans: dict[str, str], shared: bool) -> None:
    """Gives a client its plans and settings, and its server a peer for it."""
    client, benchmark = run.hosts[name], _benchmark_of(run, name)
    benchmark.plans = plans
    no_nfs = why_no_nfs(run, view, name)
    settings = {
        "realtime": int("realtime" in client.request["settings"]),
        "nfs_dir": "" if no_nfs else _NFS_MOUNT,
        "nfs_problem": no_nfs,
        "remote_dir": client.remote_dir,
        "cache_limit": run.options.cache_limit,
    }
    if client.peer and shared:
        theirs, port = run.hosts[client.peer].address, client.port
        benchmark.link = {
            "server": client.peer,
            "peer_address": theirs,
            "port": port,
            "address": client.address,
            "lock": f"{run.bundle}/machines/{host_folder_name(client.peer)}.json",
        }
        settings.update(peer_address=theirs, peer_port=port, local_address=client.address)
        arguments = ["--listen", theirs, "--port", str(port), "--client", client.address]
        arguments += ["--deadline", str(sum(step.lease_s for step in run.steps))]
        arguments += [
            word for each in _settings(run, view, client.peer) for word in ("--set", each)
        ]
        peer = {"client": name, "port": port, "arguments": arguments}
        _benchmark_of(run, client.peer).peers.append(peer)
    benchmark.settings = _settings(run, view, name, **settings)
