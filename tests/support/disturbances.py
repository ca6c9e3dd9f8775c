"""Real disturbances, aimed only at processes that the test starts."""

import os
import re
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.network import wait_until


def family(pid):
    """The process, then all below it."""
    found = [pid]
    with suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            found += family(int(child))
    return found


def send(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def _stat(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()


def state_of(pid):
    """As ps shows it. A process that is gone counts as a zombie."""
    with suppress(OSError):
        return _stat(pid)[0]
    return "Z"


def cpu_ticks(pid):
    return sum(map(int, _stat(pid)[11:13]))


def await_sleeps(pid, count):
    """Returns once the process has gone to sleep so many more times."""

    def sleeps():
        status = Path(f"/proc/{pid}/status").read_text()
        return int(re.search(r"\svoluntary_ctxt_switches:\s+(\d+)", status)[1])

    wanted = sleeps() + count
    wait_until(lambda: sleeps() >= wanted)


@contextmanager
def stopped(pids):
    send(pids, signal.SIGSTOP)
    try:
        wait_until(lambda: all(state_of(pid) in "TZ" for pid in pids))
        yield
    finally:
        send(pids, signal.SIGCONT)


def noting_pid(path):
    """A prefix for `bench.run` that leaves the supervisor's pid in the file."""
    return ["sh", "-c", 'echo $$ >"$0.new" && mv "$0.new" "$0" && exec "$@"', path]
