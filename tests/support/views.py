"""What the playbook would show to the controller's steps, for hosts that need not exist."""

import os

from osmeter.run.assignment import assign
from osmeter.run.inventory import read_inventory
from osmeter.run.state import View


def view_of(clients, servers=None, limit=None, **fields):
    """`clients` and `servers` give each host's variables, and `limit` the hosts of --limit."""
    servers = servers or {}
    groups = {"client": list(clients), "server": list(servers)}
    hosts = {**clients, **servers}
    variables = {name: dict(hosts[name]) for name in limit or hosts}
    return View(pid=os.getpid(), groups=groups, variables=variables, **fields)


def probe_of(number, **fields):
    """A machine of its own, reached as root."""
    return {
        "uid": 0,
        "hostname": f"host-{number}",
        "architecture": "x86_64",
        "boot_id": f"boot-{number}",
        "namespaces": ["pid:[1]", "net:[2]"],
        "home": "/home/ada",
        "cache_dir": "/home/ada/.cache",
        "addresses": [f"192.0.2.{number}"],
        "has_remote_dir": True,
        "holder": None,
        **fields,
    }


def assigned(view, lost=(), **probes):
    """The run after its first two steps. `probes` changes what was found on a host.

    Unless the view has a client's route_result, its first address leads to each of its server's.
    """
    run = read_inventory(view)
    found = {name: probe_of(n, **probes.get(name, {})) for n, name in enumerate(run.hosts, 1)}
    for number, (name, host) in enumerate(run.hosts.items(), 1):
        view.variables[name]["login_result"] = found[name]
        if host.peer:
            source = [*found[name]["addresses"], f"192.0.2.{number}"][0]
            sources = dict.fromkeys(found[host.peer]["addresses"], source)
            view.variables[name].setdefault("route_result", {"sources": sources})
    for name in lost:
        view.variables[name] = {"osmeter_errors": ["SSH cannot log in."]}
    assign(run, view)
    return run
