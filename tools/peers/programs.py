"""Starts other programs: to their end and timed, or as a server on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from osmeter.crosscheck_tools.plain_text import last_lines
from tools.peers.outcome import Unmeasurable

LOOPBACK = "127.0.0.1"
_START_LIMIT_S = 10
_GRACE_S = 60  # `osmeter run` restores its hosts when it is stopped
_TCP_LISTEN = "0A"


class OutOfTime(Unmeasurable):
    """The program was stopped at its limit."""


class Finished(NamedTuple):
    output: str
    elapsed_s: float
    peak_bytes: int  # resident, in its largest process


def _words(command: Sequence[object], cpus: Sequence[int]) -> list[str]:
    words = [*map(str, command)]
    if not shutil.which(words[0]):
        raise Unmeasurable(f"{words[0]} is not installed")
    return ["taskset", "--cpu-list", ",".join(map(str, cpus)), *words] if cpus else words


@contextmanager
def _started(words: list[str], output: int, cwd: Path | None) -> Iterator[subprocess.Popen[bytes]]:
    child = subprocess.Popen(
        words,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        cwd=cwd,
        env={**os.environ, "LC_ALL": "C.UTF-8"},
        preexec_fn=os.setpgrp,  # not a session, which the scheduler would give a share of its own
    )
    try:
        yield child
    finally:
        for how in (signal.SIGTERM, signal.SIGKILL):
            if child.returncode is None:
                _signal(child, how)
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_GRACE_S)


def _signal(child: subprocess.Popen[bytes], how: signal.Signals) -> None:
    with suppress(ProcessLookupError):
        os.killpg(child.pid, how)


def run(
    *command: object, cpus: Sequence[int] = (), limit_s: float = 120, cwd: Path | None = None
) -> Finished:
    """Raises Unmeasurable unless it ends well, and in time."""
    words, name = _words(command, cpus), Path(str(command[0])).name
    with tempfile.TemporaryFile() as output:
        start = time.monotonic()
        with _started(words, output.fileno(), cwd) as child:
            alarm = threading.Timer(limit_s, _signal, (child, signal.SIGKILL))
            alarm.start()
            try:
                _, status, usage = os.wait4(child.pid, 0)
                child.returncode = os.waitstatus_to_exitcode(status)
            finally:
                alarm.cancel()
        elapsed_s = time.monotonic() - start
        output.seek(0)
        text = output.read().decode(errors="replace")
    if elapsed_s >= limit_s:
        raise OutOfTime(f"{name} did not end within {limit_s:g} s")
    if child.returncode:
        raise Unmeasurable(f"{name} ended with status {child.returncode}: {last_lines(text)}")
    return Finished(text, elapsed_s, usage.ru_maxrss * 1024)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def _listens(pid: int, port: int) -> bool:
    """Read from the kernel's tables, since a server would take a connection for its client."""
    rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:])
    wanted = f":{port:04X}"
    sockets = {f"socket:[{r[9]}]" for r in rows if r[1].endswith(wanted) and r[3] == _TCP_LISTEN}
    with suppress(OSError):
        return any(os.readlink(fd) in sockets for fd in Path(f"/proc/{pid}/fd").iterdir())
    return False


@contextmanager
def serving(*command: object, port: int, cpus: Sequence[int] = ()) -> Iterator[None]:
    """Enters once this very program listens on the port, and ends it afterwards."""
    with _started(_words(command, cpus), subprocess.DEVNULL, None) as server:
        give_up = time.monotonic() + _START_LIMIT_S
        while not _listens(server.pid, port):
            if server.poll() is not None or time.monotonic() > give_up:
                raise Unmeasurable(f"the server of {command[0]} did not start")
            time.sleep(0.01)
        yield
