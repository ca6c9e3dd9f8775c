"""Runs run-all.yml in the background, and yields its events."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Generator, Mapping, Sequence
from pathlib import Path
from typing import IO

import yaml

from osmeter.errors import BadInput
from osmeter.locations import cache_dir, project_root
from osmeter.run import events
from osmeter.run.identity import LAUNCHER_VARIABLE

_PR_SET_PDEATHSIG = 1
_STOP_S = 3


def find_inventory(given: str | Path | None) -> str:
    """By default the inventory in the current folder, or else this machine alone."""
    if given is None:
        here = [path for path in map(Path, ("inventory", "inventory.yml")) if path.exists()]
        return str(here[0] if here else project_root() / "inventory")
    if not os.path.exists(given):
        raise BadInput(f"The inventory {given} does not exist. `osmeter init` writes one.")
    return str(given)


class _Literal(yaml.SafeDumper):
    """Marks text as data, so that Ansible never takes a path for a template."""


_Literal.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "!unsafe" if "{" in text else "tag:yaml.org,2002:str", text, style='"'
    ),
)


def _environment(scratch: str) -> dict[str, str]:
    defaults = {"ANSIBLE_FORKS": "64", "ANSIBLE_HOME": str(cache_dir() / "ansible")}
    own_settings = ("ansible.cfg", "~/.ansible.cfg", "/etc/ansible/ansible.cfg")
    if not any(os.path.exists(os.path.expanduser(path)) for path in own_settings):
        defaults["ANSIBLE_CONFIG"] = str(project_root() / "ansible.cfg")
    # Ansible refuses to start unless the locale's encoding is UTF-8.
    locale = {"LC_ALL": "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"}
    return {
        **defaults,
        **os.environ,
        **locale,
        "ANSIBLE_LOCAL_TEMP": scratch,
        "ANSIBLE_SSH_CONTROL_PATH_DIR": scratch,
        "ANSIBLE_INVENTORY_UNPARSED_FAILED": "true",
        "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED": "true",
        "ANSIBLE_HOST_PATTERN_MISMATCH": "ignore",
        "ANSIBLE_DISPLAY_FAILED_STDERR": "true",
        # A wheel cannot hold the links that lead from playbooks/ and roles/ to these.
        "ANSIBLE_ROLES_PATH": str(project_root() / "roles"),
        "ANSIBLE_LIBRARY": str(project_root() / "plugins/modules"),
        "ANSIBLE_ACTION_PLUGINS": str(project_root() / "plugins/action"),
        "ANSIBLE_NOCOLOR": "true",
        "OSMETER_PYTHON": sys.executable,
        LAUNCHER_VARIABLE: str(os.getpid()),
        events.PIPE_VARIABLE: f"{scratch}/events",
    }


def _die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


class Playbook:
    """In a session of its own, so that Ctrl-C reaches `osmeter run`, which decides what follows."""

    def __init__(
        self, tags: str, inventory: str, variables: Mapping[str, object], files: Sequence[str] = ()
    ) -> None:
        inline = yaml.dump(dict(variables), Dumper=_Literal, default_flow_style=True, width=2**20)
        self._command = [sys.executable, "-I", "-u", "-m", "ansible", "playbook"]
        self._command += [str(project_root() / "run-all.yml"), "-i", inventory, "--tags", tags]
        self._command += [word for source in [*files, inline] for word in ("-e", source)]
        self.status: int | None = None
        self.stderr = ""  # what Ansible itself wrote to standard error

    def follow(self, verbose: bool = False) -> Generator[events.Event, None, None]:
        """Closing the iterator stops the playbook."""
        # A socket's path is limited to about 100 bytes, which rules out most other folders.
        folder = tempfile.TemporaryDirectory("", "osmeter-", "/tmp", ignore_cleanup_errors=True)
        with folder as scratch, tempfile.TemporaryFile("w+", errors="replace") as errors:
            os.mkfifo(f"{scratch}/events")
            pipe = os.open(f"{scratch}/events", os.O_RDWR)
            child = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if verbose else subprocess.DEVNULL,
                stderr=errors,
                env=_environment(scratch),
                start_new_session=True,
                preexec_fn=_die_with_parent,
            )
            relay = threading.Thread(target=_relay, args=[child.stdout], daemon=True)
            ending = threading.Thread(target=_end_events, args=[child, os.dup(pipe)], daemon=True)
            try:
                relay.start()
                ending.start()
                with open(pipe, "rb") as lines:
                    yield from map(events.DECODER.decode, iter(lines.readline, b"\n"))
                self.status = child.wait()
                relay.join(_STOP_S)
            finally:
                _stop(child)
                _close_connections(scratch)
            errors.seek(0)
            self.stderr = errors.read()


def _end_events(child: subprocess.Popen[bytes], pipe: int) -> None:
    """With an empty line. If Ansible was killed, its workers may keep the pipe open for ever."""
    child.wait()
    with open(pipe, "wb") as stream:
        stream.write(b"\n")


def _relay(output: IO[bytes] | None) -> None:
    """Ansible would die of a closed pipe in mid-run, so what it prints goes through us."""
    if output:
        with output:
            for line in output:
                sys.stdout.write(line.decode(errors="replace"))
                sys.stdout.flush()


def _stop(child: subprocess.Popen[bytes]) -> None:
    for how in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
            if child.poll() is None:
                os.killpg(child.pid, how)
            child.wait(_STOP_S)


def _close_connections(scratch: str) -> None:
    """ssh keeps a shared connection open for a minute, which nothing could use any more."""
    for path in filter(Path.is_socket, Path(scratch).iterdir()):
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            command = ["ssh", "-F", os.devnull, "-S", str(path), "-O", "exit", "unused"]
            subprocess.run(command, capture_output=True, timeout=_STOP_S, check=False)
