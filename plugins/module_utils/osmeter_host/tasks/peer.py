"""osmeter_peer: starts each peer that is not running, so one that died costs only one pass."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Any

from .. import processes
from ..lock import lease
from . import Result, Task, recoverable

_START_S = 30


def main(task: Task, peers: list[dict[str, Any]], lease_s: float | str = 0) -> Result:
    if task.check_mode:
        return {"changed": True}
    lease.renew(task.host, task.session, float(lease_s))
    changed, notices, problems = False, [], []
    for peer in peers:
        log = Path(task.session.folder, f"peer-{peer['port']}")
        if processes.marked(str(log)):
            continue
        had_died = log.exists()
        if problem := _start(task.session.program, peer, log):
            problems.append(problem)
        elif had_died:
            notices.append(f"The peer on port {peer['port']} had died. It was started again.")
        changed |= not problem
    return {"changed": changed, "notices": notices, **recoverable(problems)}


def _start(program: str, peer: dict[str, Any], log: Path) -> str:
    """Returns why it did not start."""
    with log.open("wb") as output:
        child = processes.start(str(log), [program, "peer", *peer["arguments"]], output)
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
