"""osmeter_cmdline: makes the next boot isolate CPUs and use the user's kernel arguments."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ..host import HostError
from ..settings.isolcpus import KernelArguments
from ..topology import place
from . import Result, Task
from .setting import diff, journal_for, not_taken


def main(
    task: Task, isolate: bool, turbo_off: bool, read_back: str | None = None, **arguments: Any
) -> Result:
    """With `read_back`, which is the first call's `problem`, it reports the running kernel."""
    settings = ["kernel_args", *["isolcpus"] * isolate, *["turbo"] * turbo_off]
    request = task.request(settings=settings, **arguments)
    read_only = request.why_read_only(task.host)
    with journal_for(task, request) as journal:
        kernel = KernelArguments(task.host, request, journal)
        if read_back is None:
            staged = _stage(kernel, read_only, task.check_mode)
            return {"reboot_needed": False, "problem": "", **staged}
    tuning = kernel.read_back(read_back)
    return {
        "notices": [] if task.check_mode else not_taken(tuning, read_only),
        "tuning": [asdict(setting) for setting in tuning],
        # Now, since turning turbo off hides the clocks that tell cores apart.
        "cpus": [] if read_only else place(task.host, near=kernel.near).measuring,
    }


def _stage(kernel: KernelArguments, read_only: str, check_mode: bool) -> Result:
    if not kernel.differs():
        return {}
    if problem := read_only or kernel.why_not_possible():
        return {"problem": problem}
    old, new = (" ".join(kernel.providers + ours) for ours in (kernel.live, kernel.wanted))
    change = {"changed": True, "diff": diff("kernel command line", old, new)}
    if check_mode:
        return change
    try:
        kernel.stage()
    except (HostError, OSError) as error:
        return {"problem": str(error)}
    return {**change, "reboot_needed": True, "report": [f"Rebooting with: {new}"]}
