"""Runs the real benchmark tools, on this machine alone."""

import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "samples"


def needs(tool):
    return pytest.mark.skipif(shutil.which(tool) is None, reason=f"{tool} is not installed")


def sample(name):
    if not (SAMPLES / name).exists():
        pytest.skip("the samples of other tools' output are not beside this checkout")
    return SAMPLES / name


def output_of(*command):
    """Both streams together, as the binary saves them."""
    done = subprocess.run(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    )
    return done.stdout.decode()


def interrupted(*command, once):
    """The output of a run that gets Ctrl-C shortly after `once(process)` comes true."""
    arguments = list(map(str, command))
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        wait_until(lambda: once(process))
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        return process.communicate(timeout=60)[0].decode()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def sockets_on(port, state):
    """Read from /proc, since iperf3 takes a probing connection for the start of a test."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    code = {"listening": "0A", "connected": "01"}[state]
    return sum(row[1].endswith(f":{port:04X}") and row[3] == code for row in rows)


@contextmanager
def iperf3_server():
    port = free_port()
    command = ["iperf3", "--server", "--one-off", "--bind", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: sockets_on(port, "listening"))
            yield port
        finally:
            server.kill()
