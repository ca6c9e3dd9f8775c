"""The first step: reads the groups and variables, and pairs clients with servers."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec

from osmeter.catalog.discovery import specs
from osmeter.catalog.spec import LONGEST_BUDGET_S
from osmeter.catalog.tools import tools
from osmeter.errors import BadInput, unknown_choice
from osmeter.run import resuming, tags
from osmeter.run.identity import new_holder
from osmeter.run.selection import chosen_experiments, for_restoring, settle_series
from osmeter.run.state import Host, Problem, Run, View
from osmeter.run.variables import PREFIX, RUN_WIDE, Variables, read_variables

_PORTS_PER_CLIENT = 2  # the peer's, and its iperf3's
_QUIET_POLL_S = 0.005


def read_inventory(view: View) -> Run:
    if view.undefined:
        raise BadInput(
            f"A variable in the inventory cannot be worked out: {view.undefined}. "
            "osmeter gathers no facts, so give the value itself."
        )
    _refuse_ignored_files(view)
    purpose, roles = tags.select(view.tags, view.skip_tags)
    all_clients, servers = _groups(view.groups)
    given = {n: for_restoring(v) if purpose == "restore" else v for n, v in view.variables.items()}
    hosts = {name: _host(given[name]) for name in [*all_clients, *servers] if name in given}
    clients = [name for name in all_clients if name in hosts]
    if not clients and purpose == "run":
        raise BadInput(f"--limit leaves no client to measure. Add one, such as {all_clients[0]}.")
    _refuse_other_systems(hosts)
    problems = _pair(hosts, clients, servers) + ([] if servers else _warn_of_ungrouped(view.groups))
    if view.poll_interval_s < _QUIET_POLL_S:
        text = (
            "Ansible wakes every millisecond, on the machine that is measured. "
            f"Put `internal_poll_interval = {_QUIET_POLL_S}` under [defaults] in your ansible.cfg."
        )
        problems += [Problem(name, text, status=0) for name in clients if hosts[name].local]
    options = _run_wide_variables(hosts)
    run = Run(
        purpose=purpose,
        roles=roles,
        holder=new_holder(view.pid),
        options=options,
        results_dir=_absolute(options.results_dir),
        clients={name: hosts[name].peer or None for name in clients},
        hosts=hosts,
        experiments=chosen_experiments(options),
        problems=problems if purpose in ("doctor", "run") else [],  # they are about measuring
    )
    _stay_awake(run.holder.pid)
    if options.ab and purpose in ("doctor", "run"):
        from osmeter.run.ab import prepare

        prepare(run, options.ab)
    elif (options.budget or 0) > LONGEST_BUDGET_S:
        raise BadInput(
            "A run's budget may be 1h at most. For more, take several runs and pool them in "
            "`osmeter compare`, which also shows how they differ from hour to hour."
        )
    if not (options.resume and purpose == "run" and resuming.resume_latest(run)):
        run.needs = sorted({need for name in run.experiments for need in specs()[name].needs})
        run.tools = [{**msgspec.to_builtins(tool), "prints": ""} for tool in tools().values()]
    settle_series(options, run.experiments)
    if run.ab:  # which runs no other tool, and so installs none
        run.tools = []
    return run


def _stay_awake(pid: int) -> None:
    """Until that process ends. A Mac left alone would sleep, and lose its hosts."""
    if sys.platform == "darwin" and shutil.which("caffeinate"):
        quiet = subprocess.DEVNULL
        command = ["caffeinate", "-i", "-s", "-w", str(pid)]
        subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)


def _refuse_ignored_files(view: View) -> None:
    if ".ini" not in view.ignored_suffixes:
        return
    for source in map(Path, view.inventory_sources):
        for path in sorted(source.glob("*.ini")):
            raise BadInput(
                f"This version of Ansible ignores {path}, as it does every .ini file in an "
                f"inventory folder. Name the file itself with -i, or rename it to {path.stem}."
            )


def _groups(groups: dict[str, list[str]]) -> tuple[list[str], list[str]]:
    clients, servers = groups.get("client", []), groups.get("server", [])
    if not clients:
        found = [
            name for name, hosts in groups.items() if hosts and name not in ("all", "ungrouped")
        ]
        others = f" Its groups are: {', '.join(found)}." if found else ""
        raise BadInput(
            f"The inventory has no host in the group 'client', so nothing can be measured.{others} "
            "Put the measured host in 'client' and its peer in 'server'; "
            "`osmeter init` writes an inventory to fill in."
        )
    for name in set(clients) & set(servers):
        raise BadInput(f"{name} is in both 'client' and 'server'. Leave it in one of them.")
    return clients, servers


def _warn_of_ungrouped(groups: dict[str, list[str]]) -> list[Problem]:
    """A misspelt 'server' would otherwise show only in the report, as skipped rows."""
    others = [name for name in groups.get("all", []) if name not in groups["client"]]
    text = (
        "It is in neither 'client' nor 'server', and with no server the remote rows are skipped. "
        "If it is the peer, put it in the group 'server'."
    )
    return [Problem(name, text, status=0) for name in others[:1]]


def _host(given: dict[str, object]) -> Host:
    variables = read_variables(given)
    local = str(given.get("ansible_connection")).removeprefix("ansible.builtin.") == "local"
    if local:  # a relative path starts here on this machine, and in the home folder on others
        variables.data_dir = variables.data_dir and _absolute(variables.data_dir)
        variables.remote_dir = variables.remote_dir and _absolute(variables.remote_dir)
    return Host(variables=variables, local=local)


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))


def _refuse_other_systems(hosts: dict[str, Host]) -> None:
    if sys.platform != "linux" and any(host.local for host in hosts.values()):
        raise BadInput(
            "Measuring needs a Linux host, and this machine is not one. It can control one, "
            "though: `osmeter init` writes an inventory; put a Linux host that you reach by SSH "
            "in its group 'client', and name that inventory with -i."
        )


def _pair(hosts: dict[str, Host], clients: list[str], servers: list[str]) -> list[Problem]:
    warnings = []
    for name in clients:
        client = hosts[name]
        client.peer = client.variables.peer or (servers[0] if len(servers) == 1 else "")
        if client.peer and not servers:
            raise BadInput(f"{name} has osmeter_peer, but the group 'server' is empty.")
        if client.peer and client.peer not in servers:
            raise unknown_choice(f"server (osmeter_peer of {name})", client.peer, servers)
        if servers and not client.peer:
            raise BadInput(
                f"There are several servers, so {name} needs osmeter_peer: "
                f"one of {', '.join(servers)}."
            )
        if client.peer and client.peer not in hosts:
            text = f"--limit leaves out its server, {client.peer}, so its remote rows are skipped."
            warnings.append(Problem(name, text, status=0))
            client.peer = ""
        if client.peer:
            server = hosts[client.peer]
            client.port = server.variables.base_port + _PORTS_PER_CLIENT * len(server.clients)
            server.clients.append(name)
    return warnings


def _run_wide_variables(hosts: dict[str, Host]) -> Variables:
    """The variables that hold for the whole run. One host may set them for all."""
    run_wide, default = Variables(), Variables()
    for field in RUN_WIDE:
        values = {name: getattr(host.variables, field) for name, host in hosts.items()}
        chosen = {name: value for name, value in values.items() if value != getattr(default, field)}
        if len(set(map(repr, chosen.values()))) > 1:
            listed = ", ".join(f"{value} on {name}" for name, value in chosen.items())
            raise BadInput(
                f"{PREFIX}{field} holds for the whole run, but is {listed}. Set it once."
            )
        setattr(run_wide, field, next(iter(chosen.values()), getattr(default, field)))
    return run_wide
