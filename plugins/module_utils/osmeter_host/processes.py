"""Finds and stops a run's processes by a mark in their environment, which children inherit."""

from __future__ import annotations

import contextlib
import os
import signal
import time

_MARK = "OSMETER_SESSION"
_WAIT_S = 3


def environment(mark: str) -> dict[str, str]:
    """For a child. `mark` is the run's folder, or something below it for a part of the run."""
    path = f"{os.environ.get('PATH', os.defpath)}:/usr/local/bin:/usr/sbin:/sbin"
    return {**os.environ, "PATH": path, _MARK: f"{mark}/"}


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
