"""osmeter_peer: starts each peer that is not running, so one that died costs only one pass."""

from __future__ import annotations

import subprocess
import time
from pathlib import Path
from typing import Any

from .. import processes
from ..lock import lease
from . import Result, Task

_START_S = 30


def main(task: Task, peers: list[dict[str, Any]], lease_s: float = 0) -> Result:
    if task.check_mode:
        return {"changed": True}
    lease.renew(task.host, task.session, lease_s)
    logs = [(peer, Path(task.session.folder, f"peer-{peer['port']}")) for peer in peers]
    stopped = [(peer, log) for peer, log in logs if not processes.marked(str(log))]
    died = [peer["port"] for peer, log in stopped if log.exists()]
    problems = list(filter(None, (_start(task.session.program, *each) for each in stopped)))
    notices = [f"The peer on port {port} had died. It was started again." for port in died]
    if problems:  # they cost those clients' remote rows, and nothing else
        return {"failed": True, "recoverable": True, "msg": " ".join(problems)}
    return {"changed": bool(stopped), "notices": notices}


def _start(program: str, peer: dict[str, Any], log: Path) -> str:
    """Returns why it did not start."""
    with log.open("wb") as output:
        child = subprocess.Popen(
            [program, "peer", *peer["arguments"]],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=processes.environment(str(log)),
            start_new_session=True,
        )
    give_up = time.monotonic() + _START_S
    while child.poll() is None and time.monotonic() < give_up:
        if log.read_bytes().startswith(b"listening"):
            return ""
        time.sleep(0.01)
    said = log.read_text(errors="replace").strip() or "it said nothing; is the disk full?"
    log.unlink()
    return (
        f"The peer for {peer['client']} did not start on port {peer['port']}: {said.rstrip('.')}. "
        "If another program has that port, stop it, or choose other ports with osmeter_base_port."
    )
