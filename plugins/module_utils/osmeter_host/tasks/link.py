"""osmeter_link: tries the link between a client and its server, and leaves nothing behind."""

from __future__ import annotations

import errno
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from .. import processes
from ..missing import icmp_socket
from ..request import single_address
from . import Result, Task

CONNECT_S = 4  # long enough for two lost SYNs
_LISTEN_S = 120  # ends the listening if the controller vanishes
_ECHOES, _ECHO_S = 3, 0.5
# Its arguments are pairs of a UDP socket and the one client that it answers.
_UDP_ECHO = f"""
import select, signal, socket, sys
signal.alarm({_LISTEN_S})
clients = dict(zip((socket.socket(fileno=int(fd)) for fd in sys.argv[1::2]), sys.argv[2::2]))
while True:
    for udp in select.select(clients, [], [])[0]:
        message, sender = udp.recvfrom(64)
        if sender[0] == clients[udp]:
            udp.sendto(message, sender)
"""


def _family(address: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address else socket.AF_INET


def main(task: Task, state: str, **arguments: Any) -> Result:
    """`state` is routed or connected on a client, and listening or closed on a server."""
    if state in ("routed", "connected"):
        return _route(**arguments) if state == "routed" else _connect(**arguments)
    mark = f"{task.session.lock_name}-listener"
    processes.stop_marked(mark)
    return _listen(mark, **arguments) if state == "listening" else {}


def _route(destinations: list[str]) -> Result:
    """The address that the kernel would send from to each. Connecting over UDP sends nothing."""
    sources = {}
    for address in destinations:
        with suppress(OSError), socket.socket(_family(address), socket.SOCK_DGRAM) as udp:
            udp.connect((address, 9))
            sources[address] = udp.getsockname()[0]
    return {"sources": sources}


def _listen(
    mark: str, address: str, ports: list[int], udp_ports: dict[str, int] | None = None
) -> Result:
    """The kernel completes a connection by itself, so `sleep` can hold the sockets."""
    taken, descriptors = [], []
    for port in ports:
        try:
            listener = socket.create_server((address, port), family=_family(address))
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            taken.append(port)
        else:
            descriptors.append(listener.detach())
    processes.start(mark, ["sleep", str(_LISTEN_S)], subprocess.DEVNULL, pass_fds=descriptors)
    return {"taken": taken, "udp_taken": _echo_udp(mark, address, udp_ports or {})}


def _echo_udp(mark: str, address: str, ports: dict[str, int]) -> list[int]:
    """On each client's port, to that client alone. Returns the ports that are taken."""
    taken, clients = [], {}
    for client, port in ports.items():
        with socket.socket(_family(address), socket.SOCK_DGRAM) as udp:
            try:
                udp.bind((address, port))
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
                taken.append(port)
            else:
                clients[udp.detach()] = single_address(client)
    if clients:
        pairs = [str(word) for pair in clients.items() for word in pair]
        command = [sys.executable, "-I", "-c", _UDP_ECHO, *pairs]
        processes.start(mark, command, subprocess.DEVNULL, pass_fds=list(clients))
    return taken


def _drops_udp(address: str, peer_address: str, port: int) -> bool:
    with socket.socket(_family(address), socket.SOCK_DGRAM) as udp:
        udp.bind((address, 0))
        udp.connect((peer_address, port))
        udp.settimeout(_ECHO_S)
        for _ in range(round(CONNECT_S / _ECHO_S)):
            with suppress(OSError):
                udp.send(b"osmeter")
                return udp.recv(64) != b"osmeter"
    return True


def _connect(
    address: str, peer_address: str, ports: list[int], udp_ports: dict[str, int] | None = None
) -> Result:
    def why_blocked(port: int) -> str:
        try:
            socket.create_connection((peer_address, port), CONNECT_S, (address, 0)).close()
        except OSError as error:
            return error.strerror or f"no answer in {CONNECT_S} s"
        return ""

    with ThreadPoolExecutor() as pool:
        unanswered = pool.submit(_ignores_echoes, address, peer_address)
        dropped = pool.map(partial(_drops_udp, address, peer_address), (udp_ports or {}).values())
        causes = zip(ports, pool.map(why_blocked, ports))
        blocked = [[port, cause] for port, cause in causes if cause]
        return {
            "blocked": blocked,
            "ignores_echoes": unanswered.result(),
            "drops_udp": any(dropped),
        }


def _ignores_echoes(address: str, peer_address: str) -> bool:
    """False, too, if this user may not ask."""
    pinger, v6 = icmp_socket(_family(address)), _family(address) == socket.AF_INET6
    if pinger is None:
        return False
    # The kernel fills in the checksum of ICMPv6.
    request, reply_type = (b"\x80\0\0\0\0\0\0\0", 129) if v6 else (b"\x08\0\xf7\xff\0\0\0\0", 0)
    with pinger:
        pinger.settimeout(_ECHO_S)
        for _ in range(_ECHOES):
            with suppress(OSError):
                pinger.sendto(request, (peer_address, 0))
                packet, sender = pinger.recvfrom(256)
                # A raw IPv4 socket puts the IP header first.
                if sender[0] == peer_address and packet[-len(request)] == reply_type:
                    return False
    return True
