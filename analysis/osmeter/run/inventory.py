"""The first stage: reads the groups and variables, and pairs clients with servers."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import select_experiments
from osmeter.errors import BadInput, unknown_choice
from osmeter.run import resuming
from osmeter.run.identity import new_holder
from osmeter.run.state import Host, Problem, Run, View
from osmeter.run.variables import PREFIX, RUN_WIDE, Variables, read_variables

LOCK_VARIABLE = "OSMETER_LOCK"
_OWN_GROUPS = ("all", "ungrouped", "osmeter_controller")
_PACKAGED_TOOLS = ("fio", "hyperfine", "iperf3", "ping")
_PORTS_PER_CLIENT = 2  # the peer's, and its iperf3's


def begin(view: View) -> Run:
    _refuse_passed_over_files(view)
    clients, servers = _roles(view.groups)
    hosts = {name: _host(view.variables[name]) for name in [*clients, *servers]}
    _refuse_other_systems(hosts)
    _pair(hosts, clients, servers)
    options = _agreed(hosts)
    holder = new_holder(view.playbook_pid)
    _stay_awake(holder.pid)
    run = Run(
        id=holder.run_id,
        purpose=view.purpose or "run",
        lock_name=os.environ.get(LOCK_VARIABLE) or "osmeter",
        holder=holder,
        options=options,
        results_dir=_absolute(options.results_dir),
        clients={name: hosts[name].peer or None for name in clients},
        hosts=hosts,
        experiments=options.only or select_experiments([]),
        needs=[],
        tools=[],
        problems=[] if servers else _left_out(view.groups, clients),
    )
    finished = options.resume and run.purpose == "run" and resuming.adopt_latest(run)
    if not finished:
        chosen = [specs()[name] for name in run.experiments]
        run.needs = sorted({need for spec in chosen for need in spec.needs})
        run.tools = [tool for tool in _PACKAGED_TOOLS if any(tool in s.tolerances for s in chosen)]
    return run


def _stay_awake(pid: int) -> None:
    """Until that process ends. A Mac left alone would sleep, and lose its hosts."""
    if sys.platform == "darwin" and shutil.which("caffeinate"):
        quiet = subprocess.DEVNULL
        command = ["caffeinate", "-i", "-s", "-w", str(pid)]
        subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)


def _refuse_passed_over_files(view: View) -> None:
    if ".ini" not in view.ignored_suffixes:
        return
    for source in map(Path, view.inventory_sources):
        for path in sorted(source.glob("*.ini")):
            raise BadInput(
                f"This version of Ansible passes over {path}, as it does every .ini file in an "
                f"inventory folder. Name the file itself with -i, or rename it to {path.stem}."
            )


def _roles(groups: dict[str, list[str]]) -> tuple[list[str], list[str]]:
    clients, servers = groups.get("client", []), groups.get("server", [])
    if not clients:
        found = [name for name, hosts in groups.items() if hosts and name not in _OWN_GROUPS]
        others = f" Its groups are: {', '.join(found)}." if found else ""
        raise BadInput(
            f"The inventory has no host in the group 'client', so nothing can be measured.{others} "
            "Put the measured host in 'client' and its peer in 'server'; "
            "`osmeter init` writes an inventory to fill in."
        )
    for name in set(clients) & set(servers):
        raise BadInput(f"{name} is in both 'client' and 'server'. Leave it in one of them.")
    return clients, servers


def _left_out(groups: dict[str, list[str]], clients: list[str]) -> list[Problem]:
    """A misspelt 'server' would otherwise show only in the report, as skipped rows."""
    known = {*clients, *groups.get("osmeter_controller", [])}
    others = [name for name in groups.get("all", []) if name not in known]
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


def _pair(hosts: dict[str, Host], clients: list[str], servers: list[str]) -> None:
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
        if client.peer:
            server = hosts[client.peer]
            client.port = server.variables.base_port + _PORTS_PER_CLIENT * len(server.clients)
            server.clients.append(name)


def _agreed(hosts: dict[str, Host]) -> Variables:
    """The variables that hold for the whole run. One host may set them for all."""
    agreed, default = Variables(), Variables()
    for field in RUN_WIDE:
        values = {name: getattr(host.variables, field) for name, host in hosts.items()}
        chosen = {name: value for name, value in values.items() if value != getattr(default, field)}
        if len(set(map(repr, chosen.values()))) > 1:
            listed = ", ".join(f"{value} on {name}" for name, value in chosen.items())
            raise BadInput(
                f"{PREFIX}{field} holds for the whole run, but is {listed}. Set it once."
            )
        setattr(agreed, field, next(iter(chosen.values()), getattr(default, field)))
    return agreed
