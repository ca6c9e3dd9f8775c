"""Runs an instrumented binary, and collects the reports of every process below it."""

import json
import os
import random
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from osmeter.catalog.plan import plan_text
from osmeter.errors import BrokenRun
from osmeter.params import Params

_LOOPBACK = "127.0.0.1"
_GREETING = b"osmeter-peer 1\n"


@dataclass
class Runner:
    binary: Path
    folder: Path

    def __post_init__(self) -> None:
        for part in ("reports", "out", "client", "server"):
            (self.folder / part).mkdir(parents=True)

    def _command(self, *arguments: object) -> list[str]:
        # Files, because a child's standard error may be a socket, or closed. Leaks are by design:
        # memory lasts until a short-lived process ends.
        options = f"log_path='{self.folder}/reports/report':print_stacktrace=1:detect_leaks=0"
        variables = [f"{name}_OPTIONS={options}" for name in ("UBSAN", "TSAN")]
        variables.append(f"ASAN_OPTIONS={options}:detect_stack_use_after_return=1")
        # Older runtimes cannot lay out their memory under a newer kernel's address randomisation.
        fixed_layout = ["setarch", os.uname().machine, "--addr-no-randomize"]
        return ["env", *variables, *fixed_layout, str(self.binary), *map(str, arguments)]

    def take_reports(self) -> list[str]:
        paths = sorted((self.folder / "reports").iterdir())
        reports = [path.read_text(errors="replace") for path in paths]
        for path in paths:
            path.unlink()
        return reports

    def measure(self, settings: Params, series: list[Params]) -> list[dict[str, object]]:
        """The records of one round. A run that ends badly has a `failed` one."""
        done = subprocess.run(
            self._command("plan", "-", "--out", self.folder / "out"),
            input=plan_text({"data_dir": str(self.folder / "client"), **settings}, series),
            capture_output=True,
            text=True,
            errors="replace",
        )
        records = [json.loads(line) for line in done.stdout.splitlines()]
        if done.returncode != 0:
            records.append({"type": "failed", "reason": f"status {done.returncode} {done.stderr}"})
        return records

    @contextmanager
    def peer(self) -> Iterator[Params]:
        """A peer on loopback that has been sent junk. Yields the settings that name it."""
        exported = self.folder / "server"
        for _ in range(5):  # the port above a free one may be taken
            with socket.create_server((_LOOPBACK, 0)) as probe:
                port = probe.getsockname()[1]
            command = self._command("peer", "--listen", _LOOPBACK, "--client", _LOOPBACK)
            command += ["--port", str(port), "--deadline", "3600", "--set", f"data_dir={exported}"]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as peer:
                try:
                    if peer.stdout and peer.stdout.readline():
                        _send_junk(port)
                        addresses = dict.fromkeys(("peer_address", "local_address"), _LOOPBACK)
                        yield {**addresses, "peer_port": port, "nfs_dir": str(exported)}
                        return
                finally:
                    peer.kill()
        raise BrokenRun("The peer did not start.\n" + "".join(self.take_reports()))


def _send_junk(port: int) -> None:
    """More silent connections than the peer keeps pending, and then noise on each."""
    chance = random.Random(1)
    connections = [socket.create_connection((_LOOPBACK, port), timeout=30) for _ in range(48)]
    for connection in connections:
        with connection, suppress(ConnectionError):
            start = chance.choice([b"", _GREETING, _GREETING + b"echo ", _GREETING + b"stream "])
            connection.sendall(start + chance.randbytes(chance.choice([3, 900, 9000])))
            connection.recv(len(_GREETING))
