"""Real disturbances, aimed only at processes that the test starts."""

import os
import signal
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path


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


@contextmanager
def stopped(pids):
    send(pids, signal.SIGSTOP)
    try:
        yield
    finally:
        send(pids, signal.SIGCONT)


def noting_pid(path):
    """A prefix for `bench.run` that leaves the supervisor's pid in the file."""
    return ["sh", "-c", 'echo $$ >"$0.new" && mv "$0.new" "$0" && exec "$@"', path]


@contextmanager
def again_and_again(pause, pid_file):
    """Enters `pause(supervisor's pid)` over and over."""
    done = threading.Event()

    def repeat():
        while not done.wait(0.02):
            if pid_file.exists():
                with pause(int(pid_file.read_text())):
                    time.sleep(0.04)

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
