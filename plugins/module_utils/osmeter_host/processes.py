"""Finds and stops a run's processes by a mark in their environment, which children inherit."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import time
from typing import Any

from .host import PATH

_MARK = "OSMETER_SESSION"
_WAIT_S = 3


def start(mark: str, command: list[str], output: Any, **options: Any) -> subprocess.Popen[bytes]:
    """`mark` is the run's folder, or something below it for a part of the run."""
    options = {"stdin": subprocess.DEVNULL, "start_new_session": True, **options}
    environment = {**os.environ, "PATH": PATH, _MARK: f"{mark}/"}
    return subprocess.Popen(command, stdout=output, stderr=output, env=environment, **options)


def marked(mark: str) -> list[int]:
    wanted = os.fsencode(f"\0{_MARK}={mark}/")
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError), open(f"/proc/{name}/environ", "rb") as file:
            if wanted in b"\0" + file.read():
                found.append(int(name))
    return found


def stop_marked(mark: str) -> list[int]:
    """Asks first, so that they can tidy up. Returns those that even SIGKILL did not end."""
    left = marked(mark)
    for how in (signal.SIGTERM, signal.SIGKILL):
        for pid in left:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, how)
        give_up = time.monotonic() + _WAIT_S
        while left and time.monotonic() < give_up:
            time.sleep(0.02)
            left = marked(mark)
    return left
