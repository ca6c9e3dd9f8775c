"""Holds a host's lock for a run, and cleans up when the controller is not heard from in time."""

from __future__ import annotations

import contextlib
import json
import os
import select
import socket
import struct
import time
from typing import Any

from ..host import Host
from . import folders
from .session import Session
from .socket import MESSAGE_BYTES


def start(host: Host, session: Session, listener: socket.socket) -> None:
    """Leaves a process behind that outlives the connection."""
    first = os.fork()
    if first:
        error = os.WEXITSTATUS(os.waitpid(first, 0)[1])
        if error:
            raise OSError(error, f"Its watchdog cannot start: {os.strerror(error)}")
        return
    status = 0
    try:
        os.setsid()
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        if os.fork() == 0:
            with contextlib.suppress(OSError), open("/proc/self/comm", "w") as name:
                name.write("osmeter-watch")
            if not _watch(listener, session):
                folders.clean_up(host, session)
    except OSError as failure:
        status = failure.errno or 1
    finally:
        os._exit(status)


def _watch(listener: socket.socket, session: Session) -> bool:
    """Sleeps between messages, so it disturbs no measurement. True when released in good order."""
    holder = session.holder
    expiry = time.monotonic() + session.lease_s
    controller = _exit_of(holder["pid"]) if session.is_controller else []
    while True:
        waited: list[Any] = [listener, *controller]
        ready, _, _ = select.select(waited, [], [], max(0, expiry - time.monotonic()))
        if ready != [listener]:
            return False
        connection, _ = listener.accept()
        message = _receive(connection, holder["run_id"])
        if message.get("verb") in ("release", "evict"):
            connection.detach()  # the asker waits until this process has gone
            return bool(message["verb"] == "release")
        if message.get("verb") == "renew":
            expiry = time.monotonic() + float(message["lease_s"])
        reply = {**holder, "seconds_left": round(expiry - time.monotonic())}
        with connection, contextlib.suppress(OSError):
            connection.send(json.dumps(reply).encode())


def _exit_of(pid: int) -> list[int]:
    """A descriptor that turns readable when the process ends, where the kernel offers one."""
    try:
        return [os.pidfd_open(pid)]
    except (OSError, AttributeError):
        return []


def _receive(connection: socket.socket, run_id: str) -> dict[str, Any]:
    """Anyone may ask who holds the lock. Only its user and root may do more."""
    try:
        connection.settimeout(2)
        message = dict(json.loads(connection.recv(MESSAGE_BYTES)))
        credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    except (OSError, ValueError, TypeError):
        return {}
    _, uid, _ = struct.unpack("iII", credentials)
    return message if uid in (0, os.geteuid()) and message.get("run_id") == run_id else {}
