"""Once logged in to the hosts: what is tuned, which addresses are used, where files go."""

import ipaddress
import os
import posixpath
from typing import Any

import msgspec
from msgspec import Struct

from osmeter.catalog.discovery import specs
from osmeter.locations import cache_dir
from osmeter.run import identity, tags
from osmeter.run.state import NFS_PORT, Holder, Host, Problem, Run, View

LOCK_VARIABLE = "OSMETER_LOCK"
_SYSTEM_CACHE = "/var/cache/osmeter"
_SYSTEM_JOURNAL = "/var/lib/osmeter/journal.json"
_SYSTEM_DATA = "/var/tmp"  # on a disk, unlike /tmp, and open to NFS clients, unlike a home
# Provisioning may wait for the package manager, and for a reboot.
_GRACES_TO_PROVISION = 10
_GRACES_TO_TUNE = 30


class Probe(Struct, kw_only=True):
    uid: int
    hostname: str
    architecture: str
    boot_id: str
    namespaces: list[str]
    home: str
    cache_dir: str | None
    addresses: list[str]
    has_remote_dir: bool
    holder: Holder | None


def assign(run: Run, view: View) -> None:
    probes = {
        name: msgspec.convert(view.result(name, "login"), Probe)
        for name in run.hosts
        if not view.has_failed(name)
    }
    for name, probe in probes.items():
        _assign_privileges(run, name, probe, view.result(name, "sudo"))
        _assign_address(run, name, probe)
    for number, (name, probe) in enumerate(probes.items()):
        _assign_route(run, name, view.result(name, "route").get("sources", {}))
        _assign_session(run, name, f"osmeter-{run.holder.run_id}-{number}", probe)
    _refuse_same_machine_twice(run, probes)
    _assign_ports_to_try(run, probes)
    for name in probes:
        run.hosts[name].request = _request(run, run.hosts[name])
    all_here = all(run.hosts[name].shares_kernel for name in run.clients)
    run.profile = run.options.profile or ("quick" if all_here else "full")


def _assign_privileges(run: Run, name: str, probe: Probe, sudo: dict[str, Any]) -> None:
    host = run.hosts[name]
    host.architecture = probe.architecture
    host.shares_kernel = host.local or probe.boot_id == identity.boot_id()
    host.become = sudo.get("uid") == 0
    privileged, asked = probe.uid == 0 or host.become, host.variables.tune
    host.tune = not host.shares_kernel if asked is None else asked
    host.provision = host.tune or (privileged and not host.shares_kernel)
    if not privileged and (host.tune or (run.purpose == "restore" and not host.shares_kernel)):
        reason = str(sudo.get("msg", "it does not lead to root")).rstrip(".")
        text = (
            f"sudo does not work ({reason}), so nothing can be "
            "tuned, installed or restored. Log in as root, allow sudo without a password, or set "
            "ansible_become_password. osmeter_tune=false runs without it."
        )
        run.problems.append(Problem(name, text, status=2 if asked else 0))


def _assign_address(run: Run, name: str, probe: Probe) -> None:
    host = run.hosts[name]
    if not (host.clients or host.peer) or run.purpose == "restore":
        return
    if host.variables.address and not probe.addresses:
        text = (
            f"osmeter_address is {host.variables.address}, which is not one of its addresses. "
            "`ip address` there lists them; a public address behind NAT will not do."
        )
        run.problems.append(Problem(name, text))
    elif host.clients and not probe.addresses:
        text = "Its address on the test network is not known. Set osmeter_address for it."
        run.problems.append(Problem(name, text))
    elif host.clients or host.variables.address:  # else the route to its server decides
        # A host resolves its own name to 127.0.1.1 on Debian, and to fe80:: first on Rocky.
        host.address = min(probe.addresses, key=_is_unroutable)


def _is_unroutable(text: str) -> bool:
    address = ipaddress.ip_address(text)
    link_local = address.version == 6 and address.is_link_local
    return address.is_loopback or address.is_unspecified or link_local


def _assign_route(run: Run, name: str, sources: dict[str, str]) -> None:
    client = run.hosts[name]
    theirs = run.hosts[client.peer].address if client.peer else ""
    if not theirs:
        return
    source = sources.get(theirs, "")
    client.address = client.address or source
    fix = "Give both an osmeter_address on a network that they share."
    if _is_unroutable(theirs):
        text = f"Its address would be {theirs}, at which {name} cannot reach it. {fix}"
        run.problems.append(Problem(client.peer, text))
    elif client.address and (":" in client.address) != (":" in theirs):
        text = f"It has {client.address} and its server {theirs}, of different IP versions."
        run.problems.append(Problem(name, f"{text} {fix}"))
    elif not source:
        run.problems.append(Problem(name, f"It has no route to its server at {theirs}. {fix}"))
    elif source != client.address:  # the server's firewall and export admit only the latter
        text = f"Traffic to {theirs} leaves from {source}, not from {client.address}. {fix}"
        run.problems.append(Problem(name, text, status=0))


def _request(run: Run, host: Host) -> dict[str, Any]:
    """The settings that provisioning will make, and all that they depend on."""
    wanted, server, nfs = host.variables, run.hosts.get(host.peer), "nfs" in run.needs
    clients = [run.hosts[name] for name in host.clients if run.hosts[name].address]
    open_ports = {c.address: [NFS_PORT] * nfs + [c.port, c.port + 1] for c in clients}
    request = {
        "reboot": wanted.reboot,
        "smt_off": host.tune and wanted.smt_off,
        "kernel_args": wanted.kernel_args or "",
        "tools": [
            tool
            for tool in run.tools
            if any(tool["program"] in specs()[name].tolerances for name in run.experiments)
        ],
        "needs": run.needs,
        "data_dir": host.data_dir,
        "remote_dir": "" if host.clients else wanted.remote_dir or "",
        "address": host.address,
        "peer_address": server.address if server else "",
        "open_ports": open_ports if {"peer", "nfs"} & set(run.needs) else {},
        "open_udp_ports": {c.address: [c.port + 1] for c in clients if "udp" in run.needs},
        "export_to": list(open_ports) if nfs else [],
        "mount_from": server.address if nfs and server and server.provision else "",
        "export_dir": server.data_dir if server else "",
    }
    switches = {
        "smt": wanted.smt_off,
        "realtime": wanted.realtime,
        "firewall": request["open_ports"],
        **dict.fromkeys(tags.ACCESS["nfs_export"], request["export_to"]),
        "nfs_mount": request["mount_from"],
    }
    roles = [role for role in run.roles if host.tune or role not in tags.TUNING]
    names = [name for role in roles for name in tags.SETTINGS.get(role, [])]
    settings = [name for name in names if switches.get(name, getattr(wanted, f"tune_{name}", True))]
    return {**request, "settings": settings}


def _assign_ports_to_try(run: Run, probes: dict[str, Probe]) -> None:
    """None where another run, alive or dead, may have its peers on them."""
    with_problems = {problem.host for problem in run.problems if problem.status}
    free = {name for name, probe in probes.items() if probe.holder is None} - with_problems
    for name in run.clients:
        client = run.hosts[name]
        needs = [specs()[each].needs for each in run.experiments]
        # A mount that the user names takes the place of the server.
        used = {
            need for each in needs for need in each if not (client.remote_dir and "nfs" in each)
        }
        if "peer" in used and {name, client.peer} <= free and run.hosts[client.peer].address:
            server = run.hosts[client.peer]
            client.ports_to_try = [NFS_PORT] * ("nfs" in used) + [client.port, client.port + 1]
            server.ports_to_try = sorted({*server.ports_to_try, *client.ports_to_try})
            if "udp" in used and client.address:
                client.udp_ports_to_try = {client.address: client.port + 1}
                server.udp_ports_to_try |= client.udp_ports_to_try


def _refuse_same_machine_twice(run: Run, probes: dict[str, Probe]) -> None:
    first_names: dict[str, str] = {}
    for name, probe in probes.items():
        first = first_names.setdefault(identity.namespace_id(probe.boot_id, probe.namespaces), name)
        if first != name:
            text = f"It is the same machine as {first}. Name each machine once."
            run.problems.append(Problem(name, text))


def _absolute(path: str, probe: Probe) -> str:
    if path == "~" or path.startswith("~/"):
        path = probe.home + path[1:]
    return posixpath.normpath(posixpath.join(probe.home, path))


def _assign_session(run: Run, name: str, prefix: str, probe: Probe) -> None:
    host, wanted = run.hosts[name], run.hosts[name].variables
    privileged, measures = probe.uid == 0 or host.become, run.purpose != "provision"
    own = f"{probe.cache_dir}/osmeter" if probe.cache_dir else _SYSTEM_DATA
    own = str(cache_dir()) if host.local else _SYSTEM_CACHE if privileged else own
    default = own if host.local and not host.clients else _SYSTEM_DATA
    host.data_parent = _absolute(wanted.data_dir or default, probe)
    # What provisioning alone exports has to be the same each time.
    host.data_dir = posixpath.join(host.data_parent, f"{prefix if measures else 'osmeter'}-data")
    if wanted.remote_dir and name in run.clients:
        host.remote_dir = f"{_absolute(wanted.remote_dir, probe)}/{prefix}-remote"
        if not probe.has_remote_dir and run.purpose != "restore":
            text = f"osmeter_remote_dir is {wanted.remote_dir}, which is no folder there. Mount it."
            run.problems.append(Problem(name, text))
    private_dirs = [host.data_dir, host.remote_dir] if run.purpose == "run" else []
    # A run that may change nothing on a host does not undo an earlier run's tuning either.
    host.restore = "restore" in run.roles and (host.provision or run.purpose == "restore")
    undo = ["mount", "access"] if host.restore or private_dirs else []
    # A home may be shared by many hosts.
    own_journal = f"{own}/osmeter-{probe.hostname}-{0 if privileged else probe.uid}.json"
    graces = _GRACES_TO_TUNE if any(h.tune for h in run.hosts.values()) else _GRACES_TO_PROVISION
    namespace = identity.namespace_id(probe.boot_id, probe.namespaces)
    host.session = {
        "lock_name": os.environ.get(LOCK_VARIABLE) or "osmeter",
        "holder": msgspec.to_builtins(run.holder),
        "folder": f"{own}/{prefix}",
        "journal": _SYSTEM_JOURNAL if privileged and (host.tune or not host.local) else own_journal,
        "lease_s": graces * run.options.grace_seconds,
        "private_dirs": list(filter(None, private_dirs)),
        "undo": undo + ["tuning"] * (host.restore and not wanted.keep_tuned),
        "evicts": _run_to_evict(run, name, probe.holder),
        "is_controller": host.local or namespace == run.holder.controller,
        "must_hold": True,
    }


def _run_to_evict(run: Run, name: str, holder: Holder | None) -> str | None:
    """The id of the run that has the lock, if the lock may be taken from it."""
    if holder is None:
        return None
    alive = identity.is_alive(holder)
    interrupted = alive and holder.pid == run.holder.pid
    if alive is False or interrupted or (run.options.force and run.purpose == "restore"):
        return holder.run_id
    text = f"Another run holds it: {holder.who}, since {holder.since}. Wait for it to end"
    if alive:
        text += ", or stop it with Ctrl-C."
    else:
        text += (
            f". If it has died, its lock clears itself within {holder.seconds_left} s, "
            "or at once with `osmeter restore --force`."
        )
    run.problems.append(Problem(name, text, status=3))
    return None
