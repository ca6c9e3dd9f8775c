"""osmeter_copy: puts the benchmark in the run's folder. The action plugin reads the file."""

from __future__ import annotations

import base64
import hashlib

from ..host import HostError
from ..lock import lease
from . import Result, Task


def main(task: Task, content: str, sha256: str = "") -> Result:
    host, program, binary = task.host, task.session.program, base64.b64decode(content)
    changed = host.read_bytes(program) != binary
    if task.check_mode:
        return {"changed": changed}
    lease.renew(host, task.session, across_reboot=True)
    if changed:
        host.replace(program, binary, new_mode=0o700)
    found = hashlib.sha256(host.path(program).read_bytes()).hexdigest()
    if sha256 and found != sha256:
        raise HostError(
            f"The benchmark arrived with sha256 {found}, but was built as {sha256}. "
            "Run again; if it recurs, suspect the host's disk or memory."
        )
    return {"changed": changed}
