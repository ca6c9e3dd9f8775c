"""A client and a server in network namespaces of their own, joined by a veth pair."""

import ctypes
import os
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

GREETING = b"osmeter-peer 1\n"
PORT = 7400
IPV4 = "192.0.2.1", "192.0.2.2"
IPV6 = "2001:db8::1", "2001:db8::2"


def require(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"needs {tool}")


def wait_until(condition, limit_s=60):
    give_up = time.monotonic() + limit_s
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)


def _enter(namespace):
    assert ctypes.CDLL(None).setns(namespace.fileno(), 0) == 0


@dataclass
class Host:
    namespace: str

    @property
    def prefix(self):
        return [shutil.which("ip"), "netns", "exec", self.namespace]

    def run(self, *command, text=None):
        done = subprocess.run(
            [*self.prefix, *map(str, command)], input=text, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    @contextmanager
    def entered(self):
        theirs = Path("/run/netns", self.namespace)
        with Path("/proc/thread-self/ns/net").open() as home, theirs.open() as away:
            _enter(away)
            try:
                yield
            finally:
                _enter(home)

    def socket(self):
        """A TCP socket of this host's, for the test's own process to use."""
        with self.entered():
            made = socket.socket()
        made.settimeout(20)
        return made

    def filter_input(self, rule):
        require("nft")
        chain = f"chain input {{ type filter hook input priority 0; {rule}; }}"
        self.run("nft", "-f", "-", text=f"table inet test {{\n{chain}\n}}")

    def shape(self, rate, burst):
        tbf = ["tbf", "rate", rate, "burst", burst, "latency", "50ms"]
        self.run("tc", "qdisc", "add", "dev", "wire", "root", *tbf)

    def count(self, name):
        """One of the kernel's network counters, by the name that nstat gives it."""
        return int(self.run("nstat", "-asz", name).split()[2])

    def pids(self):
        listed = subprocess.check_output(["ip", "netns", "pids", self.namespace], text=True)
        return [int(pid) for pid in listed.split()]


@dataclass
class Network:
    binary: Path
    client: Host
    server: Host
    stack: ExitStack
    addresses: tuple[str, str] = IPV4

    def start(self, host, *command, env=()):
        """A process on the host, which is killed when the test ends."""
        process = subprocess.Popen(
            [*host.prefix, *map(str, command)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env={**os.environ, **dict(env)},
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def peer_command(self, *, client=None, deadline=120, **settings):
        ours, theirs = self.addresses
        command = [self.binary, "peer", "--listen", theirs, "--port", PORT]
        command += ["--client", client or ours, "--deadline", deadline]
        return command + [word for k, v in settings.items() for word in ("--set", f"{k}={v}")]

    def start_peer(self, *, launcher=None, env=(), **options):
        launch = [launcher] if launcher else []
        peer = self.start(self.server, *launch, *self.peer_command(**options), env=env)
        assert peer.stdout.readline() == f"listening {self.addresses[1]} {PORT}\n"
        return peer

    def connect(self, port=PORT, source=IPV4[0]):
        connection = self.stack.enter_context(self.client.socket())
        connection.bind((source, 0))
        connection.connect((IPV4[1], port))
        return connection

    def occupy(self, port):
        """Another program, listening on one of the server's ports."""
        listener = self.stack.enter_context(self.server.socket())
        listener.bind((IPV4[1], port))
        listener.listen()
        return listener

    def remote(self):
        """The arguments for Bench.run that put it on the client, and name the server."""
        ours, theirs = self.addresses
        where = {"peer_address": theirs, "peer_port": PORT, "local_address": ours}
        return {"prefix": self.client.prefix, **where}


@contextmanager
def two_hosts(binary):
    if os.geteuid() != 0:
        pytest.skip("needs root, for network namespaces")
    require("ip")
    name = f"osmeter-net-{secrets.token_hex(4)}"
    hosts = Host(f"{name}-client"), Host(f"{name}-server")
    with ExitStack() as stack:
        for host in hosts:
            if subprocess.run(["ip", "netns", "add", host.namespace], check=False).returncode:
                pytest.skip("needs to make network namespaces")
            stack.callback(subprocess.run, ["ip", "netns", "delete", host.namespace], check=True)
        veth = f"link add wire type veth peer name wire netns {hosts[1].namespace}"
        hosts[0].run("ip", *veth.split())
        for host, v4, v6 in zip(hosts, IPV4, IPV6, strict=True):
            steps = f"address add {v4}/24 dev wire\naddress add {v6}/64 dev wire nodad\n"
            host.run("ip", "-batch", "-", text=steps + "link set lo up\nlink set wire up\n")
        yield Network(binary, *hosts, stack)


@pytest.fixture
def network(binary):
    with two_hosts(binary) as made:
        yield made
