"""How the guests are reached: an SSH configuration, and an inventory that uses it."""

import shlex
import socket
import subprocess
import time
from contextlib import ExitStack

import yaml

from lab.programs import locate
from lab.vm import base_image, qemu
from lab.vm.layout import FOLDER, GUESTS, INVENTORY, SSH_CONFIG, USER, Guest
from osmeter.errors import BrokenRun

KNOWN_HOSTS = FOLDER / "known_hosts"
BOOT_TIMEOUT_S = 900
SSH_FAILED = 255


def free_ports() -> dict[Guest, int]:
    with ExitStack() as stack:
        listeners = {
            guest: stack.enter_context(socket.create_server(("127.0.0.1", 0))) for guest in GUESTS
        }
        return {guest: listener.getsockname()[1] for guest, listener in listeners.items()}


def write_ssh_config(ports: dict[Guest, int]) -> None:
    KNOWN_HOSTS.write_text("osmeter-lab " + base_image.HOST_KEY.with_suffix(".pub").read_text())
    lines = [f"Host {guest.name}\n  Port {port}" for guest, port in ports.items()]
    lines += [
        "Host *",
        "  HostName 127.0.0.1",
        f"  User {USER}",
        f'  IdentityFile "{base_image.USER_KEY}"',
        "  IdentitiesOnly yes",
        "  HostKeyAlias osmeter-lab",
        f'  UserKnownHostsFile "{KNOWN_HOSTS}"',
        "  StrictHostKeyChecking yes",
    ]
    SSH_CONFIG.write_text("\n".join(lines) + "\n")


def write_inventory(ports: dict[Guest, int]) -> None:
    shared = {
        "ansible_user": USER,
        "ansible_python_interpreter": "/usr/bin/python3",
        "ansible_ssh_common_args": shlex.join(["-F", str(SSH_CONFIG)]),
        "ansible_ssh_timeout": 60,
    }
    inventory: dict[str, object] = {"all": {"vars": shared}}
    for guest, port in ports.items():
        variables = {"ansible_port": port, "osmeter_address": guest.address}
        inventory[guest.group] = {"hosts": {guest.name: variables}}
    INVENTORY.write_text(yaml.safe_dump(inventory))


def _ssh(guest: Guest, command: str, connect_timeout_s: int) -> subprocess.CompletedProcess[str]:
    options = ["-F", str(SSH_CONFIG), "-oBatchMode=yes", f"-oConnectTimeout={connect_timeout_s}"]
    return subprocess.run(
        [locate("ssh"), *options, "-oServerAliveInterval=30", guest.name, command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )


def shell(guest: Guest, script: str) -> str:
    """Runs a script as root in the guest, and returns what it printed."""
    done = _ssh(guest, shlex.join(["sudo", "sh", "-ec", script]), connect_timeout_s=60)
    if done.returncode != 0:
        raise BrokenRun(f"On {guest.name}, `{script}` failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def wait_until_booted(guest: Guest) -> None:
    deadline = time.monotonic() + BOOT_TIMEOUT_S
    while _ssh(guest, "systemctl is-system-running --wait", 15).returncode == SSH_FAILED:
        qemu.require_running(guest)
        if time.monotonic() > deadline:
            raise BrokenRun(
                f"{guest.name} did not answer on SSH within {BOOT_TIMEOUT_S} s. "
                f"Its console is in {guest.file('console')}."
            )
        time.sleep(1)
