"""Once the hosts have been probed: what is tuned, which addresses are used, where files go."""

import ipaddress
import posixpath

import msgspec
from msgspec import Struct

from osmeter.catalog.discovery import specs
from osmeter.locations import cache_dir
from osmeter.run import identity
from osmeter.run.state import NFS_PORT, Holder, Host, Problem, Run, Session, View

_SYSTEM_CACHE = "/var/cache/osmeter"
_SYSTEM_DATA = "/var/tmp"  # on a disk, unlike /tmp, and open to NFS clients, unlike a home
# Provisioning has no steps to report. It may wait for the package manager, and for a reboot.
_GRACES_TO_PROVISION = 10
_GRACES_TO_TUNE = 30


class Probe(Struct, kw_only=True):
    uid: int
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
        name: msgspec.convert(view.variables[name]["osmeter_probe"], Probe)
        for name in run.hosts
        if not view.dropped_out(name)
    }
    for number, (name, host) in enumerate(run.hosts.items()):
        if name in probes:
            _assign_rights(run, name, probes[name], view.variables[name].get("osmeter_sudo", {}))
            _assign_address(run, name, probes[name])
            host.session = _session(run, name, f"osmeter-{run.id}-{number}", probes[name])
    for name in probes:
        _assign_link(run, name)
    _refuse_aliases(run, probes)
    _assign_ports_to_try(run, probes)
    hosts = run.hosts.values()
    all_here = all(run.hosts[name].shares_kernel for name in run.clients)
    run.profile = run.options.profile or ("quick" if all_here else "full")
    graces = _GRACES_TO_TUNE if any(host.tune for host in hosts) else _GRACES_TO_PROVISION
    run.provision_lease_s = graces * run.options.grace_seconds


def _assign_rights(run: Run, name: str, probe: Probe, sudo: dict[str, object]) -> None:
    host = run.hosts[name]
    place = identity.place_of(probe.boot_id, probe.namespaces)
    host.architecture = probe.architecture
    host.is_controller = host.local or place == run.holder.controller
    host.shares_kernel = host.local or probe.boot_id == identity.boot_id()
    host.privileged = probe.uid == 0 or sudo.get("uid") == 0
    asked = host.variables.tune
    host.tune = not host.shares_kernel if asked is None else asked
    host.reboot = host.variables.reboot and not host.shares_kernel
    if not host.privileged and (host.tune or (run.purpose == "restore" and not host.shares_kernel)):
        reason = str(sudo.get("refusal", "it does not lead to root")).rstrip(".")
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
        host.address = min(probe.addresses, key=_is_out_of_reach)


def _is_out_of_reach(text: str) -> bool:
    address = ipaddress.ip_address(text)
    link_local = address.version == 6 and address.is_link_local
    return address.is_loopback or address.is_unspecified or link_local


def _assign_link(run: Run, name: str) -> None:
    client = run.hosts[name]
    server = run.hosts.get(client.peer)
    if server is None or not server.address:
        return
    theirs = ipaddress.ip_address(server.address)
    if _is_out_of_reach(server.address):
        text = (
            f"Its address would be {theirs}, at which {name} cannot reach it. "
            "Set osmeter_address to its address on the network that they share."
        )
        run.problems.append(Problem(client.peer, text))
    elif client.address and ipaddress.ip_address(client.address).version != theirs.version:
        text = (
            f"Its address {client.address} and its server's, {theirs}, are of different IP "
            "versions. Give both an osmeter_address of the same one."
        )
        run.problems.append(Problem(name, text))
    else:
        client.peer_address = server.address


def _assign_ports_to_try(run: Run, probes: dict[str, Probe]) -> None:
    """None where another run, alive or dead, may have its peers on them."""
    troubled = {problem.host for problem in run.problems if problem.status}
    free = {name for name, probe in probes.items() if probe.holder is None} - troubled
    for name in run.clients:
        client = run.hosts[name]
        needs = [specs()[each].needs for each in run.experiments]
        # A mount that the user names takes the place of the server.
        used = {
            need for each in needs for need in each if not (client.remote_dir and "nfs" in each)
        }
        if "peer" in used and client.peer_address and {name, client.peer} <= free:
            server = run.hosts[client.peer]
            client.ports_to_try = [NFS_PORT] * ("nfs" in used) + [client.port, client.port + 1]
            server.ports_to_try = sorted({*server.ports_to_try, *client.ports_to_try})


def _refuse_aliases(run: Run, probes: dict[str, Probe]) -> None:
    first_names: dict[str, str] = {}
    for name, probe in probes.items():
        first = first_names.setdefault(identity.place_of(probe.boot_id, probe.namespaces), name)
        if first != name:
            text = f"It is the same machine as {first}. Name each machine once."
            run.problems.append(Problem(name, text))


def _absolute(path: str, probe: Probe) -> str:
    if path == "~" or path.startswith("~/"):
        path = probe.home + path[1:]
    return posixpath.normpath(posixpath.join(probe.home, path))


def _own_folder(host: Host, probe: Probe) -> str:
    if host.local:
        return str(cache_dir())
    if host.privileged:
        return _SYSTEM_CACHE
    return f"{probe.cache_dir}/osmeter" if probe.cache_dir else _SYSTEM_DATA


def _session(run: Run, name: str, private: str, probe: Probe) -> Session:
    host = run.hosts[name]
    own, wanted = _own_folder(host, probe), host.variables
    default = own if host.local and not host.clients else _SYSTEM_DATA
    host.data_parent = _absolute(wanted.data_dir or default, probe)
    host.data_dir = f"{host.data_parent.rstrip('/')}/{private}-data"
    if wanted.remote_dir and name in run.clients:
        host.remote_dir = f"{_absolute(wanted.remote_dir, probe)}/{private}-remote"
        if not probe.has_remote_dir:
            text = f"osmeter_remote_dir is {wanted.remote_dir}, which is no folder there. Mount it."
            run.problems.append(Problem(name, text))
    private_dirs = [host.data_dir, host.remote_dir] if run.purpose == "run" else []
    return Session(
        lock_name=run.lock_name,
        holder=run.holder,
        evicts=_dead_run(run, name, probe.holder),
        boot_id=probe.boot_id,
        runs_controller=host.is_controller,
        provisioned=host.tune or not host.shares_kernel,
        keep_tuned=wanted.keep_tuned,
        folder=f"{own}/{private}",
        data_parent=host.data_parent,
        private_dirs=list(filter(None, private_dirs)),
    )


def _dead_run(run: Run, name: str, holder: Holder | None) -> str | None:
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
