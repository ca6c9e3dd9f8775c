"""Remembers every failure for the later stages, and tells `osmeter run` how far the run is."""

from __future__ import annotations

import json
import os
import signal
from typing import Any

from ansible import constants
from ansible.plugins.callback import CallbackBase

DOCUMENTATION = """
name: osmeter_events
type: aggregate
short_description: Passes a run's failures and progress to osmeter
description: Loaded from beside the playbooks, with no configuration.
"""

_ACTIONS_THAT_TELL = (
    "osmeter_agent",
    "osmeter_provision",
    "osmeter_stage",
    "ansible.builtin.debug",
)
_MESSAGE_CHARACTERS = 6000
_ENVIRONMENT_BYTES = 100_000  # the kernel's limit on one variable is 128 KiB
_POLL_WHILE_MEASURING_S = 0.02


class CallbackModule(CallbackBase):  # type: ignore[misc]  # Ansible ships no types
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "osmeter_events"
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self) -> None:
        super().__init__()
        self._failures: list[dict[str, Any]] = []
        self._poll_s = constants.DEFAULT_INTERNAL_POLL_INTERVAL

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._send({"type": "Play", "name": play.get_name()})

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        measuring = task.args.get("operation") == "piece"
        # Ansible wakes a thousand times a second while it waits, perhaps on the measured machine.
        # Only an ansible.cfg could say otherwise, and the playbook must need none.
        constants.DEFAULT_INTERNAL_POLL_INTERVAL = (
            _POLL_WHILE_MEASURING_S if measuring else self._poll_s
        )
        if measuring:
            self._send({"type": "StepBegan"})

    def v2_runner_on_ok(self, result: Any) -> None:
        host, task, outcome = _parts(result)
        if task.action not in _ACTIONS_THAT_TELL:
            return
        for problem in outcome.get("problems", []):
            self._record(result, problem, fatal=False)
        told = outcome.get("remarks") or outcome.get("msg") or []
        for line in [told] if isinstance(told, str) else told:
            self._send({"type": "Remark", "text": f"{host}: {line}"})

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        _, task, outcome = _parts(result)
        if not ignore_errors or task.action == "osmeter_agent":
            said = [outcome.get(key) for key in ("msg", "stderr", "module_stderr")]
            self._record(result, " ".join(str(part).strip() for part in said if part))

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self._record(result, _parts(result)[2].get("msg", ""), unreachable=True)

    def _record(
        self, result: Any, message: str, fatal: bool = True, unreachable: bool = False
    ) -> None:
        host, task, outcome = _parts(result)
        failure = {
            "host": host,
            "task": str(task.name),
            "message": str(message)[:_MESSAGE_CHARACTERS],
            "status": outcome.get("status") if task.action == "osmeter_stage" else None,
            "fatal": fatal,
            "unreachable": unreachable,
        }
        self._send({"type": "Failure", **failure})
        # Workers are forked from this process, so they inherit this, even when the disk is full.
        encoded = json.dumps([*self._failures, failure])
        if len(encoded) < _ENVIRONMENT_BYTES:
            self._failures.append(failure)
            os.environ["OSMETER_FAILURES"] = encoded

    def _send(self, event: dict[str, Any]) -> None:
        descriptor = os.environ.get("OSMETER_EVENTS_FD")
        try:
            if descriptor:
                os.write(int(descriptor), json.dumps(event).encode() + b"\n")
        except BrokenPipeError:  # `osmeter run` was killed, and the playbook must not outlive it
            os.killpg(0, signal.SIGTERM)


def _parts(result: Any) -> tuple[str, Any, Any]:
    if hasattr(result, "result"):  # ansible-core 2.19 and later
        return result.host.get_name(), result.task, result.result
    return result._host.get_name(), result._task, result._result
