"""Takes a host's lock, and keeps it by promising to be heard from again in time."""

from __future__ import annotations

import time

from ..host import Host, HostError
from . import folders, socket, watchdog
from .session import Session

_ATTEMPTS = 20


def renew_if_held(session: Session, lease_s: float = 0) -> bool:
    """False when nobody has the lock."""
    details = {"run_id": session.run_id, "lease_s": lease_s or session.lease_s}
    holder = socket.ask(session.lock_name, "renew", **details)
    if holder and holder["run_id"] != session.run_id:
        raise HostError(
            f"Another run holds it: {holder['who']}, since {holder['since']}. Wait for it to end. "
            f"If it has died, its lock clears itself within {holder['seconds_left']} s, "
            "or at once with `osmeter restore --force`."
        )
    return holder is not None


def acquire(host: Host, session: Session) -> None:
    name = session.lock_name
    for _ in range(_ATTEMPTS):
        if listener := socket.take(name):
            break
        if socket.ask(name, "evict", run_id=session.evicts) and renew_if_held(session):
            return
        time.sleep(0.05)
    else:
        raise HostError(f"Something else has its lock. `ss -xap | grep @{name}` there names it.")
    with listener:
        try:
            folders.create(host, session)
            watchdog.start(host, session, listener)
        except (OSError, HostError):
            folders.clean_up(host, session)
            raise


def renew(host: Host, session: Session, lease_s: float = 0, across_reboot: bool = False) -> None:
    """Before any change. A reboot ends the watchdog, so `across_reboot` starts another."""
    if renew_if_held(session, lease_s):
        return None
    boot_id = folders.locked_in_boot(host, session)
    if boot_id is None and not session.must_hold:
        return None
    if boot_id is None:
        cause = (
            "its files there have been removed. A host does that when the controller is silent "
            "for too long, and so does `osmeter restore`."
        )
    elif boot_id == host.boot_id():
        cause = "something there ended its watchdog, osmeter-watch. The system's log may say what."
    elif across_reboot:
        return acquire(host, session)
    else:
        cause = "the host was rebooted."
    raise HostError(f"This run has lost its lock: {cause}")
