"""Fits the experiments to the machines, and lays out the steps that are left to take."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from osmeter.bundle.machine import Machine
from osmeter.bundle.manifest import Manifest
from osmeter.bundle.opening import Bundle
from osmeter.bundle.sums import SUMS
from osmeter.bundle.writing import host_folder_name, write_machine, write_manifest
from osmeter.catalog import estimate
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import ExperimentPass, experiment_passes, fit_series
from osmeter.run import resuming
from osmeter.run.events import Planned, send
from osmeter.run.review import in_words, uses_server
from osmeter.run.state import Link, Peer, Run, Step, View, Work

_STOPPING_S = 10  # for the binary to end by itself, once past its deadline
_STEP_OVERHEAD_S = 0.3


def plan(run: Run, view: View) -> None:
    if run.bundle is None:
        return
    bundle = Bundle(Path(run.bundle))
    if bundle.manifest.complete:
        return
    # A client is not measured without its server: the series of both belong to one manifest.
    clients = [
        name
        for name, server in run.clients.items()
        if not view.dropped_out(name) and not (server and view.dropped_out(server))
    ]
    servers = sorted({server for name in clients if (server := run.clients[name])})
    machines = _describe(run, view, bundle, [*clients, *servers])
    pending = {name: _pending(run, bundle, machines[name]) for name in clients}
    order = [p.file_name for p in experiment_passes(bundle.manifest, clients[0])] if clients else []
    timed = _steps(run, bundle.manifest, order, pending)
    for name in clients:
        _equip(run, view, name, sum(step.lease_s for step in run.steps))
    run.working = [*clients, *servers]
    send(Planned(timed))


def _describe(run: Run, view: View, bundle: Bundle, names: list[str]) -> dict[str, Machine]:
    manifest, machines = bundle.manifest, {}
    for name in names:
        machine = msgspec.convert(
            {**view.variables[name]["osmeter_machine"], "host": name}, Machine
        )
        machines[name] = machine
        if name in bundle.machines:
            resuming.check_machine(bundle.folder, bundle.machines[name], machine)
        if name in run.clients and name not in manifest.parameters.series:
            manifest.parameters.series[name] = {
                experiment: fit_series(experiment, run.profile, machine)
                for experiment in run.experiments
            }
        manifest.tool_versions.setdefault(name, machine.tools)
    (bundle.folder / SUMS).unlink(missing_ok=True)  # a resumed bundle is open again
    manifest.finished, manifest.problems = None, []
    write_manifest(bundle.folder, manifest)
    for name in machines.keys() - bundle.machines.keys():
        write_machine(bundle.folder, machines[name])
    return machines


def _pending(run: Run, bundle: Bundle, machine: Machine) -> dict[str, ExperimentPass]:
    def on_this_machine(piece: ExperimentPass) -> ExperimentPass:
        usual_s = specs()[piece.experiment].profiles[run.profile].seconds
        here_s = estimate.seconds(piece.experiment, run.profile, machine, run.options.cache_limit)
        return replace(piece, seconds=piece.seconds * here_s / usual_s)

    name = machine.host
    raw_dir = bundle.folder / "raw" / host_folder_name(name)
    run.hosts[name].raw_dir = str(raw_dir)
    return {
        piece.file_name: on_this_machine(piece)
        for piece in experiment_passes(bundle.manifest, name)
        if not resuming.is_finished(raw_dir / piece.file_name)
    }


def _steps(
    run: Run, manifest: Manifest, order: list[str], pending: dict[str, dict[str, ExperimentPass]]
) -> list[tuple[str, float]]:
    """Fills in the steps and each client's pieces. Returns each step's title and seconds."""
    passes = len(manifest.parameters.rounds_per_pass)
    timed = []
    for file_name in order:
        takers = {name: each[file_name] for name, each in pending.items() if file_name in each}
        if not takers:
            continue
        piece = next(iter(takers.values()))
        title = piece.experiment + (f", pass {piece.pass_number} of {passes}" if passes > 1 else "")
        shared = uses_server(piece.needs)
        limit_s = piece.deadline_s + _STOPPING_S
        for name, own in takers.items():
            run.hosts[name].pieces[file_name] = Work(
                title=title,
                file_name=file_name,
                plan=own.plan_text,
                limit_s=limit_s,
                uses_server=shared,
            )
        turns = max(Counter((shared and run.clients[n]) or n for n in takers).values())
        timed.append((title, piece.seconds * turns + _STEP_OVERHEAD_S))
        # With few forks, Ansible may run even independent clients one after another.
        lease_s = limit_s * len(takers) + run.options.grace_seconds
        run.steps.append(Step(title=title, file_name=file_name, lease_s=lease_s))
    for index, step in enumerate(run.steps):
        step.title += f" (about {in_words(sum(seconds for _, seconds in timed[index:]))} left)"
    return timed


def _own_settings(run: Run, view: View, name: str) -> dict[str, Any]:
    host = run.hosts[name]
    return {
        "cpus": ",".join(map(str, view.variables[name].get("osmeter_cpus") or [])),
        "data_dir": host.data_dir,
    }


def _assignments(settings: dict[str, Any]) -> list[str]:
    return [f"{name}={value}" for name, value in settings.items() if value]


def _equip(run: Run, view: View, name: str, longest_s: int) -> None:
    """Gives a client its settings, and its server a peer for it."""
    client, facts = run.hosts[name], view.variables[name]
    settings = {
        **_own_settings(run, view, name),
        "realtime": int(client.tune and client.variables.realtime),
        "nfs_dir": facts.get("osmeter_nfs_dir"),
        "nfs_problem": facts.get("osmeter_nfs_problem"),
        "remote_dir": client.remote_dir,
        "cache_limit": run.options.cache_limit,
    }
    if client.peer and any(work.uses_server for work in client.pieces.values()):
        address = client.address or facts["osmeter_address"]
        client.link = Link(
            server=client.peer, peer_address=client.peer_address, port=client.port, address=address
        )
        settings.update(
            peer_address=client.peer_address, peer_port=client.port, local_address=address
        )
        arguments = ["--listen", client.peer_address, "--port", str(client.port)]
        arguments += ["--client", address, "--deadline", str(longest_s)]
        for setting in _assignments(_own_settings(run, view, client.peer)):
            arguments += ["--set", setting]
        run.hosts[client.peer].peers.append(
            Peer(client=name, port=client.port, arguments=arguments)
        )
    client.settings = _assignments(settings)
