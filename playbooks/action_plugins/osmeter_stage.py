"""Runs one stage of osmeter.run on the controller.

It does so in another process, because the Python that runs Ansible may be the user's own, without
osmeter in it. The stage is given the run's state and the hosts' variables, and returns the state.
"""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.errors import AnsibleUndefinedVariable
from ansible.plugins.action import ActionBase

_CHECKOUT_PYTHON = Path(__file__).resolve().parents[2] / ".venv" / "bin" / "python"
_CONNECTION_VARIABLES = ("ansible_host", "ansible_connection", "ansible_port")


class ActionModule(ActionBase):  # type: ignore[misc]  # Ansible ships no types
    _supports_check_mode = True
    _requires_connection = False

    def run(self, tmp: Any = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        arguments, groups = self._task.args, task_vars["groups"]
        state = task_vars.get("osmeter_state", {}).get("run")
        names = [*groups.get("client", []), *groups.get("server", [])]
        try:
            variables = {name: _plain(_variables(task_vars["hostvars"][name])) for name in names}
        except AnsibleUndefinedVariable as error:
            message = (
                f"A variable in the inventory cannot be worked out: {error}. "
                "osmeter gathers no facts, so give the value itself."
            )
            return {"failed": True, "msg": message, "status": 2}
        request = {
            "run": state,
            "purpose": arguments.get("purpose"),
            "check_mode": bool(self._task.check_mode),
            "playbook_pid": os.getppid(),
            "groups": groups,
            "variables": variables,
            "inventory_sources": task_vars.get("ansible_inventory_sources", []),
            "ignored_suffixes": constants.INVENTORY_IGNORE_EXTS,
            "failures": json.loads(os.environ.get("OSMETER_FAILURES", "[]")),
        }
        reply = self._call(arguments["stage"], request)
        if reply.get("failed") and arguments.get("survive"):
            # The hosts still have to be restored. The last stage fails for it.
            self._display.warning(reply["msg"])
            return {"run": state, "problems": [reply["msg"]], "status": reply["status"]}
        return reply

    def _call(self, stage: str, request: dict[str, Any]) -> dict[str, Any]:
        python = os.environ.get("OSMETER_PYTHON") or str(_CHECKOUT_PYTHON)
        events = os.environ.get("OSMETER_EVENTS_FD")
        # Its last line is the reply, and those before it are for the user as they come.
        with (
            tempfile.TemporaryFile() as errors,
            subprocess.Popen(
                [python, "-I", "-X", "utf8", "-m", "osmeter.run", stage],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                pass_fds=[int(events)] if events else [],
                encoding="utf-8",
            ) as child,
        ):
            assert child.stdin
            assert child.stdout
            child.stdin.write(json.dumps(_plain(request)))
            child.stdin.close()
            for line in child.stdout:
                if line.startswith("\x1e"):
                    return dict(json.loads(line[1:]))
                self._display.display(line.rstrip("\n"))
            child.wait()
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip()
        message = f"The {stage} stage ended with status {child.returncode}. {said}"
        return {"failed": True, "msg": message, "status": 3}


def _variables(host: Mapping[str, Any]) -> dict[str, Any]:
    wanted = (name for name in host if name.startswith("osmeter_") or name in _CONNECTION_VARIABLES)
    return {name: host[name] for name in wanted}


def _plain(value: Any) -> Any:
    """Without Ansible's lazy and tagged types."""
    if isinstance(value, Mapping):
        return {str(key): _plain(value[key]) for key in value}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_plain(item) for item in value]
    return value if value is None or isinstance(value, (int, float)) else str(value)
