"""A run's hold on a host, from taking the lock to giving it back."""

from __future__ import annotations

import os
import socket
import time
from typing import Any

from osmeter_agent import Refusal, belongings, lock, processes, survey, watchdog

_ATTEMPTS = 20


def claim(
    session: dict[str, Any], lease_s: float, binary: dict[str, str] | None = None
) -> dict[str, Any]:
    with _take_lock(session) as listener:
        belongings.sweep(session)
        session["claimed_in_boot"] = survey.boot_id()
        try:
            in_use = belongings.create(session)
            if binary:
                belongings.install(session["folder"], binary)
            watchdog.start(listener, session, float(lease_s))
        except (OSError, Refusal):
            belongings.clear(session)
            raise
        os.close(in_use)
    return {"changed": True, "held": True}


def _take_lock(session: dict[str, Any]) -> socket.socket:
    name = session["lock_name"]
    for _ in range(_ATTEMPTS):
        listener = lock.take(name)
        if listener:
            return listener
        holder = lock.ask(name, "evict", run_id=session["evicts"])
        if holder:
            raise Refusal(
                f"Another run holds it: {holder['who']}, since {holder['since']}. Wait for it "
                f"to end. If it has died, its lock clears itself within {holder['seconds_left']} s."
            )
        time.sleep(0.05)
    raise Refusal(f"Its lock is taken by something else. `ss -xap | grep @{name}` there names it.")


def _renewed(session: dict[str, Any], lease_s: float) -> bool:
    run_id = session["holder"]["run_id"]
    holder = lock.ask(session["lock_name"], "renew", run_id=run_id, lease_s=lease_s)
    return holder is not None and holder["run_id"] == run_id


def renew(session: dict[str, Any], lease_s: float) -> None:
    """Promises that the controller will be heard from again within `lease_s`."""
    if not _renewed(session, lease_s):
        raise Refusal(f"This run's hold on it has ended: {_why_lost(session)}")


def _why_lost(session: dict[str, Any]) -> str:
    holder = lock.ask(session["lock_name"], "who")
    if holder:
        return f"it was taken over by {holder['who']}."
    boot_id = belongings.recorded(session).get("claimed_in_boot")
    if boot_id is None:
        return (
            "its files there have been removed. A host does that when the controller is silent "
            "for too long, and so does `osmeter restore`."
        )
    if boot_id != survey.boot_id():
        return "the host was rebooted."
    return "something there ended its watchdog, osmeter-watch. The system's log may say what."


def keep(session: dict[str, Any], lease_s: float) -> dict[str, Any]:
    """During and after provisioning, whose reboot takes the watchdog with it."""
    if survey.boot_id() != session["boot_id"] and not _renewed(session, lease_s):
        return claim(session, lease_s)
    renew(session, lease_s)
    return {"held": True}


def stop(session: dict[str, Any], lease_s: float) -> dict[str, Any]:
    if not _renewed(session, lease_s):
        claim(session, lease_s)
    processes.stop_marked(session["folder"])
    return {"held": True}


def release(session: dict[str, Any]) -> dict[str, Any]:
    left = belongings.clear(belongings.recorded(session))
    lock.ask(session["lock_name"], "release", run_id=session["holder"]["run_id"])
    if left:
        raise Refusal(
            f"These could not be removed: {', '.join(left)}. A mount there may be dead; "
            "once it is back, run `osmeter restore`."
        )
    return {"changed": True}
