"""osmeter_link: tries the link between a client and its server, and leaves nothing behind."""

from __future__ import annotations

import errno
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from .. import processes
from ..missing import icmp_socket
from . import Result, Task

CONNECT_S = 4  # long enough for two lost SYNs
_LISTEN_S = 120  # ends the listening if the controller vanishes
_ECHOES, _ECHO_S = 3, 0.5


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


def _listen(mark: str, address: str, ports: list[int]) -> Result:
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
    return {"taken": taken}


def _connect(address: str, peer_address: str, ports: list[int]) -> Result:
    def why_blocked(port: int) -> str:
        try:
            socket.create_connection((peer_address, port), CONNECT_S, (address, 0)).close()
        except OSError as error:
            return error.strerror or f"no answer in {CONNECT_S} s"
        return ""

    with ThreadPoolExecutor() as pool:
        unanswered = pool.submit(_ignores_echoes, address, peer_address)
        causes = zip(ports, pool.map(why_blocked, ports))
        blocked = [[port, cause] for port, cause in causes if cause]
        return {"blocked": blocked, "ignores_echoes": unanswered.result()}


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
