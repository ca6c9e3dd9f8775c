"""osmeter_lock: takes or frees the host's lock. That is no lasting change, so none is reported."""

from __future__ import annotations

from dataclasses import replace

from .. import processes
from ..host import HostError
from ..lock import folders, lease, socket
from . import Result, Task


def main(task: Task, state: str, lease_s: float | str = 0) -> Result:
    """`state` is acquired, idle (acquired, with none of our processes running) or released."""
    lease_s = float(lease_s) or task.session.lease_s  # ansible-core 2.16 makes text of a number
    host, session = task.host, replace(task.session, lease_s=lease_s)
    if task.check_mode:
        return {}
    if state != "released":
        lease.acquire(host, session)
        if state == "idle":
            processes.stop_marked(session.folder)
        return {"locked": True}
    lease.renew_if_held(session)
    try:
        failures = folders.clean_up(host, session)
    finally:
        socket.ask(session.lock_name, "release", run_id=session.run_id)
    if failures:
        raise HostError(f"Not cleaned up: {'; '.join(failures)}. Fix it, then `osmeter restore`.")
    return {"locked": False}
