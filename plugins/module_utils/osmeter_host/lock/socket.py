"""A host's lock: a name in the abstract socket namespace, on which the holder's watchdog answers.

Such a name is shared by all users, needs no file, and vanishes with its process or on a reboot.
"""

from __future__ import annotations

import errno
import json
import socket
from typing import Any

from ..host import HostError

MESSAGE_BYTES = 4096
_PATIENCE_S = 90  # a watchdog that is cleaning up answers by exiting


def take(name: str) -> socket.socket | None:
    """The listening socket that is the lock, or None when another holds it."""
    listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    try:
        listener.bind(f"\0{name}")
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            return None
        raise
    listener.listen()
    return listener


def ask(name: str, verb: str, **details: Any) -> dict[str, Any] | None:
    """Tells the holder something. Returns who it is, or None when there is none any more."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as connection:
        connection.settimeout(_PATIENCE_S)
        try:
            connection.connect(f"\0{name}")
            connection.send(json.dumps({"verb": verb, **details}).encode())
            reply = connection.recv(MESSAGE_BYTES)
            return dict(json.loads(reply)) if reply else None
        except ConnectionError:
            return None
        except (socket.timeout, ValueError, TypeError) as error:
            raise HostError(
                f"Whatever holds its lock gives no answer. `ss -xlp | grep @{name}` there "
                "names the process; end it."
            ) from error
