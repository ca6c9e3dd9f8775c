"""Runs one of the playbooks in the background, and yields its events."""

import contextlib
import ctypes
import os
import select
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Generator, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

import yaml

from osmeter.errors import BadInput
from osmeter.locations import cache_dir, project_root
from osmeter.run import events
from osmeter.run.identity import LAUNCHER_VARIABLE

_PR_SET_PDEATHSIG = 1
_STOP_S = 3
_FORKS = 64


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


def _environment(scratch: str, pipe: int) -> dict[str, str]:
    defaults = {
        "ANSIBLE_FORKS": str(_FORKS),
        "ANSIBLE_HOME": str(cache_dir() / "ansible"),
        "MPLCONFIGDIR": str(cache_dir() / "matplotlib"),
    }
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
        "ANSIBLE_STRATEGY": "linear",
        "ANSIBLE_NOCOLOR": "true",
        "OSMETER_PYTHON": sys.executable,
        LAUNCHER_VARIABLE: str(os.getpid()),
        events.PIPE_VARIABLE: str(pipe),
    }


def _die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


class Playbook:
    """In a session of its own, so that Ctrl-C reaches `osmeter run`, which decides what follows."""

    def __init__(
        self, name: str, inventory: str, variables: Mapping[str, object], files: Sequence[str] = ()
    ) -> None:
        inline = yaml.dump(dict(variables), Dumper=_Literal, default_flow_style=True, width=2**20)
        self._command = [sys.executable, "-I", "-u", "-m", "ansible", "playbook"]
        self._command += [str(project_root() / name), "-i", inventory]
        self._command += [word for source in [*files, inline] for word in ("-e", source)]
        self.status: int | None = None
        self.complaint = ""  # what Ansible itself wrote to standard error

    def follow(self, verbose: bool = False) -> Generator[events.Event, None, None]:
        """Closing the iterator stops the playbook."""
        reading, writing = os.pipe()
        # A socket's path is limited to about 100 bytes, which rules out most other folders.
        with (
            tempfile.TemporaryDirectory(
                prefix="osmeter-", dir="/tmp", ignore_cleanup_errors=True
            ) as scratch,
            tempfile.TemporaryFile() as errors,
            open(reading, "rb", buffering=0) as pipe,
        ):
            child = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if verbose else subprocess.DEVNULL,
                stderr=errors,
                env=_environment(scratch, writing),
                pass_fds=[writing],
                start_new_session=True,
                preexec_fn=_die_with_parent,
            )
            os.close(writing)
            relay = threading.Thread(target=_relay, args=[child.stdout], daemon=True)
            relay.start()
            try:
                yield from map(events.DECODER.decode, _lines(pipe, child))
                self.status = child.wait()
            finally:
                _stop(child)
                relay.join(_STOP_S)
                _close_connections(scratch)
            self.complaint = _text_of(errors)


def _lines(pipe: IO[bytes], child: subprocess.Popen[bytes]) -> Iterator[bytes]:
    """Until the child ends. If it was killed, its workers may hold the pipe open for ever."""
    pending = b""
    while True:
        if select.select([pipe], [], [], _STOP_S)[0]:
            chunk = pipe.read(65536)
            if not chunk:
                return
            *lines, pending = (pending + chunk).split(b"\n")
            yield from lines
        elif child.poll() is not None:
            return


def _relay(output: IO[bytes] | None) -> None:
    """Ansible would die of a closed pipe in mid-run, so what it prints goes through us."""
    if output:
        with output:
            for line in output:
                sys.stdout.write(line.decode(errors="replace"))
                sys.stdout.flush()


def _text_of(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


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
