import socket
import sys

import pytest

from tools.peers.outcome import Unmeasurable
from tools.peers.programs import LOOPBACK, free_port, run, serving

LISTEN = "import socket, time; s = socket.create_server(('127.0.0.1', {})); time.sleep(60)"


def test_a_program_s_output_and_peak_memory_are_its_own():
    done = run(sys.executable, "-c", "print(len(b'x' * 300_000_000))")
    assert (done.output, done.peak_bytes > 300e6) == ("300000000\n", True)


def test_a_program_that_fails_or_hangs_gives_a_reason():
    with pytest.raises(Unmeasurable, match=r"status 3.*no luck"):
        run("sh", "-c", "echo no luck; exit 3")
    with pytest.raises(Unmeasurable, match=r"sleep did not end within 0\.1 s"):
        run("sleep", 60, limit_s=0.1)


def test_a_server_listens_inside_and_is_gone_afterwards():
    port = free_port()
    with serving(sys.executable, "-c", LISTEN.format(port), port=port):
        socket.create_connection((LOOPBACK, port)).close()
    socket.create_server((LOOPBACK, port)).close()


def test_another_program_on_the_port_is_not_taken_for_the_server():
    with socket.create_server((LOOPBACK, 0)) as other:
        port = other.getsockname()[1]
        server = serving(sys.executable, "-c", LISTEN.format(port), port=port)
        with pytest.raises(Unmeasurable, match="did not start"), server:
            pass
