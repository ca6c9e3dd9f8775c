"""What the playbook would show to the controller's stages, for hosts that need not exist."""

import os

from osmeter.run.assignment import assign
from osmeter.run.inventory import begin
from osmeter.run.state import View


def view_of(clients, servers=None, **fields):
    """`clients` and `servers` give each host's variables."""
    servers = servers or {}
    groups = {"client": list(clients), "server": list(servers)}
    return View(playbook_pid=os.getpid(), groups=groups, variables={**clients, **servers}, **fields)


def probe_of(number, **fields):
    """A machine of its own, reached as root."""
    return {
        "uid": 0,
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


def assigned(view, **probes):
    """The run after its first two stages. `probes` changes what was found on a host."""
    run = begin(view)
    for number, name in enumerate(run.hosts, 1):
        view.variables[name]["osmeter_probe"] = probe_of(number, **probes.get(name, {}))
    assign(run, view)
    return run
