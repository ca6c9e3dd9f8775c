"""Runs one piece, and hands over all that it produced."""

from __future__ import annotations

import base64
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any

from osmeter_agent import belongings, hold, peers, processes

_SOME_SERIES_FAILED = 3


def piece(
    session: dict[str, Any],
    lease_s: float,
    piece: dict[str, Any] | None,
    settings: list[str],
    link: dict[str, Any] | None,
) -> dict[str, Any]:
    """A piece that goes wrong is a problem on record, and the host goes on to the next."""
    hold.renew(session, lease_s)
    if piece is None:
        return {}
    out = Path(session["folder"], "piece")
    out.mkdir(exist_ok=True)
    try:
        status, output, complaint = _run(out, piece, settings)
        whole = status in (0, _SOME_SERIES_FAILED) and b'"end"' in output[-64:]
        files = [(path.name, path.read_bytes()) for path in out.iterdir() if path.is_file()]
    finally:
        shutil.rmtree(out, ignore_errors=True)
    problems = [] if whole else [f"{piece['title']}: {complaint}"]
    told = out.with_name("obstacle")  # finding one takes seconds, and once is enough
    suspect = status != 0 and piece["uses_server"] and not told.exists()
    obstacle = peers.obstacle(link) if suspect and link else None
    if obstacle:
        told.touch()
    kept = [*files, (piece["file_name"], output)] if whole else []
    return {
        "changed": whole,
        "problems": [*problems, obstacle] if obstacle else problems,
        "files": [(name, base64.b64encode(content).decode()) for name, content in kept],
    }


def _run(out: Path, piece: dict[str, Any], settings: list[str]) -> tuple[int | None, bytes, str]:
    """The exit status, the output, and what to say if that output is not whole."""
    command = [str(out.with_name(belongings.PROGRAM)), "plan", "-", "--out", str(out)]
    child = subprocess.Popen(
        command + [word for setting in settings for word in ("--set", setting)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=processes.environment(str(out)),
    )
    try:
        output, errors = child.communicate(piece["plan"].encode(), piece["limit_s"])
    except subprocess.TimeoutExpired:
        processes.stop_marked(str(out))
        ending = f"the benchmark hung or was paused, and was stopped after {piece['limit_s']} s."
        return None, b"", ending
    if child.returncode < 0:
        processes.stop_marked(str(out))
        ending = f"the benchmark was ended by {signal.Signals(-child.returncode).name}."
    else:
        said = errors.decode(errors="replace").strip().rpartition("\n")[2]
        ending = said or f"the benchmark ended with status {child.returncode}."
    return child.returncode, output, ending
