"""Clients and servers on two switches, one for SSH and one for test traffic, and an inventory."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

import yaml

from lab.namespaces.host import ENVIRONMENT, Host, Namespace, make_key
from lab.programs import install
from osmeter.errors import BrokenRun


def why_no_bed() -> str | None:
    """Installs the programs that a bed needs, and says why there can be none all the same."""
    if os.geteuid() != 0:
        return "the namespace bed needs root"
    try:
        install("bed")
    except BrokenRun as error:
        return f"the namespace bed lacks programs. {error}"
    trial = ["unshare", "--net", "--pid", "--fork", "--mount-proc"]
    trial += ["ip", "link", "add", "trial", "type", "bridge"]
    if subprocess.run(trial, env=ENVIRONMENT, capture_output=True, check=False).returncode:
        return "this machine does not allow namespaces with a bridge"
    return None


class Bed:
    """Use it in a `with`. The clients are client1 and on; each is paired with a server in turn."""

    def __init__(
        self,
        folder: Path,
        clients: int = 1,
        servers: int = 1,
        ipv6: bool = False,
        root: Path | None = None,
    ) -> None:
        self.folder = folder.absolute()
        self.folder.mkdir(parents=True, exist_ok=True)
        key = make_key(self.folder / "user_key")
        names = [f"client{n + 1}" for n in range(clients)]
        names += [f"server{n + 1}" for n in range(servers)]
        self.hosts = [
            Host(name, number, self.folder / name, ipv6, key, root)
            for number, name in enumerate(names, 2)
        ]
        self.clients, self.servers = self.hosts[:clients], self.hosts[clients:]
        self._booted: list[Host] = []

    def __enter__(self) -> "Bed":
        self._switch = Namespace(["net"], ["sh", "-c", "echo ready; cat >/dev/null"])
        try:
            self._switch.run(
                "ip link add ssh up type bridge; ip link add test up type bridge; "
                "ip address add 198.18.0.1/24 dev ssh"
            )
            for host in self.hosts:
                host.boot(self._switch)
                self._booted.append(host)
            self._write_ssh_command()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for host in self._booted:
            host.power_off()
        self._switch.stop()

    def reboot(self, host: Host) -> None:
        """Its processes, mounts and connections go, and its disk stays."""
        host.power_off()
        host.boot(self._switch)

    def _write_ssh_command(self) -> None:
        known = self.folder / "known_hosts"
        known.write_text("".join(f"{host.ssh_address} {host.host_key}" for host in self.hosts))
        options = ["-F", os.devnull, "-i", str(self.folder / "user_key")]
        options += ["-o", f'UserKnownHostsFile="{known}"', "-o", "IdentitiesOnly=yes"]
        for program in ("ssh", "sftp"):
            command = shlex.join([*self._switch.enter(), program, *options])
            (self.folder / program).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            (self.folder / program).chmod(0o755)

    def inventory(
        self,
        user: str = "root",
        for_hosts: dict[str, dict[str, str]] | None = None,
        **variables: Any,
    ) -> Path:
        """Writes one, with `variables` for all hosts. The users are root, sudoer and student."""

        def entry(host: Host) -> dict[str, str]:
            own = (for_hosts or {}).get(host.name, {})
            return {"ansible_host": host.ssh_address, "osmeter_address": host.test_address, **own}

        clients = {host.name: entry(host) for host in self.clients}
        for index, client in enumerate(clients.values() if len(self.servers) > 1 else []):
            client["osmeter_peer"] = self.servers[index % len(self.servers)].name
        shared = {
            "ansible_user": user,
            "ansible_ssh_executable": str(self.folder / "ssh"),
            "ansible_sftp_executable": str(self.folder / "sftp"),
        }
        groups = {
            "all": {"vars": {**shared, **variables}},
            "client": {"hosts": clients},
            "server": {"hosts": {host.name: entry(host) for host in self.servers}},
        }
        path = self.folder / "inventory.yml"
        path.write_text(yaml.safe_dump(groups, sort_keys=False))
        return path
