"""Who this controller is, and whether the run that holds a lock is still alive."""

import getpass
import os
import secrets
import socket
from pathlib import Path

from osmeter.bundle.manifest import timestamp
from osmeter.run.state import Holder

LAUNCHER_VARIABLE = "OSMETER_LAUNCHER_PID"


def boot_id() -> str | None:
    path = Path("/proc/sys/kernel/random/boot_id")
    return path.read_text().strip() if path.exists() else None


def namespace_id(boot: str, namespaces: list[str]) -> str:
    return " ".join([boot, *namespaces])


def own_namespace_id() -> str:
    """Equal for two processes that see the same process ids and the same network."""
    boot = boot_id()
    if boot is None:
        return f"{socket.gethostname()} {Path.home()}"
    return namespace_id(boot, [os.readlink(f"/proc/self/ns/{kind}") for kind in ("pid", "net")])


def new_holder(playbook_pid: int) -> Holder:
    pid = int(os.environ.get(LAUNCHER_VARIABLE) or playbook_pid)
    try:
        user = getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        user = f"uid {os.getuid()}"
    return Holder(
        run_id=secrets.token_hex(6),
        who=f"{user}@{socket.gethostname()} (process {pid})",
        since=timestamp(),
        controller=own_namespace_id(),
        pid=pid,
    )


def is_alive(holder: Holder) -> bool | None:
    """None when it runs on another controller, so that only its lease can tell."""
    if holder.controller != own_namespace_id():
        return None
    try:
        os.kill(holder.pid, 0)
        state = Path(f"/proc/{holder.pid}/stat").read_text().rpartition(") ")[2]
    except ProcessLookupError:
        return False
    except OSError:  # another user's, or there is no /proc
        return True
    return not state.startswith("Z")
