"""The namespace bed, for tests."""

import contextlib
import os
import tempfile
from pathlib import Path

import pytest

from lab.namespaces.bed import Bed, why_no_bed


@contextlib.contextmanager
def running_bed(**shape):
    """Skips the test where there can be none. The hosts' disks are on a real one."""
    if reason := why_no_bed():
        pytest.skip(reason)
    with (
        tempfile.TemporaryDirectory(prefix="osmeter-bed-", dir="/var/tmp") as folder,
        Bed(Path(folder), **shape) as bed,
    ):
        yield bed


def benchmarks(host, word=""):
    """The ids of its osmeter-bench processes that have `word` among their arguments."""
    return [pid for pid, line in host.processes().items() if f"/osmeter-bench {word}" in line]


def traces(host):
    """All that a run has left on a host: files, processes, ports and its lock."""
    files = [  # unlike rglob, os.walk allows for a folder that a watchdog removes meanwhile
        Path(folder, name).relative_to(host.disk)
        for folder, folders, names in os.walk(host.disk)
        for name in folders + names
    ]
    ours = [str(path) for path in files if "osmeter" in str(path) or "ansible" in str(path)]
    processes = [
        line.split()[0]
        for line in host.processes().values()
        if line.startswith(("osmeter", "iperf3", "fio"))
    ]
    sockets = host.run("ss -Hltn 'sport != 22'; ss -Hxl | grep @osmeter || true").splitlines()
    return [*ours, *processes, *sockets]
