"""Starts the benchmark's peers on a server, and says why a client cannot reach one."""

from __future__ import annotations

import errno
import socket
import subprocess
import time
from pathlib import Path
from typing import Any

from osmeter_agent import Refusal, belongings, hold, processes
from osmeter_agent.links import CONNECT_S

_START_S = 30


def serve(session: dict[str, Any], lease_s: float, peers: list[dict[str, Any]]) -> dict[str, Any]:
    """Starts each peer that is not running, so one that died costs only the piece it died in."""
    hold.renew(session, lease_s)
    started, remarks, problems = False, [], []
    for peer in peers:
        log = Path(session["folder"], f"peer-{peer['port']}")
        if processes.marked(str(log)):
            continue
        had_died = log.exists()
        try:
            _start(Path(session["folder"], belongings.PROGRAM), peer, log)
        except Refusal as refusal:  # costs that client's remote rows, and nothing else
            problems.append(str(refusal))
            log.unlink()
            continue
        if had_died:
            remarks.append(f"The peer on port {peer['port']} had died. It was started again.")
        started = True
    return {"changed": started, "remarks": remarks, "problems": problems}


def _start(program: Path, peer: dict[str, Any], log: Path) -> None:
    with log.open("wb") as output:
        child = subprocess.Popen(
            [str(program), "peer", *peer["arguments"]],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=processes.environment(str(log)),
            start_new_session=True,
        )
    give_up = time.monotonic() + _START_S
    while child.poll() is None and time.monotonic() < give_up:
        if log.read_bytes().startswith(b"listening"):
            return
        time.sleep(0.01)
    said = log.read_text(errors="replace").strip() or "it said nothing; is the disk full?"
    raise Refusal(
        f"The peer for {peer['client']} did not start on port {peer['port']}: {said.rstrip('.')}. "
        "If another program has that port, stop it, or choose other ports with osmeter_base_port."
    )


def obstacle(link: dict[str, Any]) -> str | None:
    """Why the peer cannot be reached, if it cannot."""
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
