"""osmeter_measure: runs one step's plans. The action plugin stores their raw files."""

from __future__ import annotations

import base64
import errno
import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path
from typing import Any

from .. import processes
from ..lock import lease
from . import Result, Task, recoverable
from .link import CONNECT_S

_SOME_SERIES_FAILED = 3
_HEADER = re.compile(rb'^\{"type":"header",.*?"experiment":"(\w+)"', re.MULTILINE)


def main(
    task: Task, step: dict[str, Any], plan: str, settings: list[str], link: dict[str, Any]
) -> Result:
    """An empty `plan` only renews the lock."""
    if task.check_mode:
        return {"changed": bool(plan)}
    lease.renew(task.host, task.session, step.get("lease_s", 0))
    if not plan:
        return {}
    out = Path(task.session.folder, "out")
    out.mkdir(exist_ok=True)
    command = [task.session.program, "plan", "-", "--out", str(out)]
    command += [word for setting in settings for word in ("--set", setting)]
    try:
        status, output, ending = run_benchmark(command, out, plan, step["limit_s"])
        whole = status in (0, _SOME_SERIES_FAILED) and b'"end"' in output[-64:]
        files = [(path.name, path.read_bytes()) for path in out.iterdir() if path.is_file()]
    finally:
        shutil.rmtree(out, ignore_errors=True)
    problems = [] if whole else [f"{step['title']}: {ending}"]
    told = out.with_name("peer-unreachable")  # finding why takes seconds, and once is enough
    suspect = status != 0 and link and step.get("uses_server") and not told.exists()
    if suspect and (cause := _why_unreachable(link)):
        told.touch()
        problems.append(cause)
    kept = [*files, *_raw_files(step["file_name"], output)] if whole else []
    encoded = [(name, base64.b64encode(content).decode()) for name, content in kept]
    return {"changed": whole, "files": encoded, **recoverable(problems)}


def _raw_files(file_name: str, output: bytes) -> list[tuple[str, bytes]]:
    """A `*` in the name gives each plan a file of its own, and stands for its experiment."""
    if "*" not in file_name:
        return [(file_name, output)]
    headers = list(_HEADER.finditer(output))
    ends = [header.start() for header in headers[1:]] + [len(output)]
    return [
        (file_name.replace("*", header[1].decode()), output[header.start() : end])
        for header, end in zip(headers, ends)
    ]


def run_benchmark(
    command: list[str], out: Path, plan: str, limit_s: int
) -> tuple[int | None, bytes, str]:
    """The exit status, the output, and what to say if that output is not whole."""
    pipe = subprocess.PIPE
    child = processes.start(str(out), command, pipe, stdin=pipe, start_new_session=False)
    try:
        output, errors = child.communicate(plan.encode(), limit_s)
    except subprocess.TimeoutExpired:
        processes.stop_marked(str(out))
        return None, b"", f"the benchmark hung or was paused, and was stopped after {limit_s} s."
    if child.returncode < 0:
        processes.stop_marked(str(out))
        ending = f"the benchmark was ended by {signal.Signals(-child.returncode).name}."
    else:
        said = errors.decode(errors="replace").strip().rpartition("\n")[2]
        ending = said or f"the benchmark ended with status {child.returncode}."
    return child.returncode, output, ending


def _why_unreachable(link: dict[str, Any]) -> str | None:
    address, port = link["peer_address"], link["port"]
    try:
        socket.create_connection((address, port), CONNECT_S, (link["address"], 0)).close()
    except socket.timeout:
        cause = (
            f"no answer in {CONNECT_S} s. It is down, or a firewall drops the packets: open "
            f"TCP ports {port} and {port + 1} to {link['address']}, at the provider too"
        )
    except OSError as error:
        likely = {
            errno.ECONNREFUSED: "The peer is not running, or a firewall rejects the port",
            errno.EHOSTUNREACH: "The server is down, or a firewall rejects the port",
        }.get(error.errno or 0, "Check osmeter_address on both hosts")
        cause = f"{error.strerror}. {likely}"
    else:
        return None
    return f"It cannot reach the peer on {link['server']} ({address} port {port}): {cause}."
