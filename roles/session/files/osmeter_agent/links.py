"""Tries the link between a client and its server, before anything of ours is on either."""

from __future__ import annotations

import contextlib
import errno
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from osmeter_agent import processes

CONNECT_S = 4  # long enough for two lost SYNs
_LISTEN_S = 120  # ends the listening if the controller vanishes
_ECHOES, _ECHO_S = 3, 0.5


def _family(address: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address else socket.AF_INET


def listen(lock_name: str, address: str, ports: list[int]) -> dict[str, Any]:
    """The kernel completes a connection by itself, so `sleep` can hold the sockets."""
    unlisten(lock_name)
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
    subprocess.Popen(
        ["sleep", str(_LISTEN_S)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=descriptors,
        env=processes.environment(f"{lock_name}-listener"),
        start_new_session=True,
    )
    return {"taken": taken}


def unlisten(lock_name: str) -> dict[str, Any]:
    processes.stop_marked(f"{lock_name}-listener")
    return {}


def connect(address: str, peer_address: str, ports: list[int]) -> dict[str, Any]:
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
    v6 = _family(address) == socket.AF_INET6
    protocol = socket.IPPROTO_ICMPV6 if v6 else socket.IPPROTO_ICMP
    # The kernel fills in the checksum of ICMPv6.
    request, reply_type = (b"\x80\0\0\0\0\0\0\0", 129) if v6 else (b"\x08\0\xf7\xff\0\0\0\0", 0)
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        try:
            pinger = socket.socket(_family(address), kind, protocol)
        except OSError:
            continue
        with pinger:
            pinger.settimeout(_ECHO_S)
            for _ in range(_ECHOES):
                with contextlib.suppress(OSError):
                    pinger.sendto(request, (peer_address, 0))
                    packet, sender = pinger.recvfrom(256)
                    # A raw IPv4 socket puts the IP header first.
                    if sender[0] == peer_address and packet[-len(request)] == reply_type:
                        return False
        return True
    return False
