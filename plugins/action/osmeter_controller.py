"""Takes one `step` of osmeter.run on the controller, and returns the run's new state.

It does so in another process, because the Python that runs Ansible may be the user's own, without
osmeter in it. That prints JSON Lines: texts for the user as they come, and last the task's result.
"""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleUndefinedVariable
from ansible.plugins.action import ActionBase

_CHECKOUT_PYTHON = Path(__file__).resolve().parents[2] / ".venv" / "bin" / "python"


class ActionModule(ActionBase):  # type: ignore[misc]  # Ansible ships no types
    _requires_connection = False

    def run(self, tmp: Any = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        playbook = {
            **self._task.args,
            "run": task_vars.get("osmeter_run"),
            "check_mode": bool(self._task.check_mode),
            "pid": os.getppid(),
            "variables": {},
        }
        try:
            for name in task_vars["ansible_play_hosts_all"]:
                host = task_vars["hostvars"][name]
                playbook["variables"][name] = {key: host[key] for key in host if _is_ours(key)}
            request = json.dumps(_plain(playbook))
        except AnsibleUndefinedVariable as error:
            request = json.dumps(_plain({**playbook, "variables": {}, "undefined": str(error)}))
        python = os.environ.get("OSMETER_PYTHON") or _CHECKOUT_PYTHON
        command = [python, "-I", "-X", "utf8", "-m", "osmeter.run"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as child:
            print(request, file=child.stdin, flush=True)
            for reply in map(json.loads, child.stdout or []):
                if isinstance(reply, dict):
                    return reply
                self._display.display(reply)
        return {"failed": True, "msg": f"osmeter.run ended with status {child.returncode}."}


def _is_ours(variable: str) -> bool:
    """The user's settings, and what the tasks have registered and recorded."""
    is_state = variable in ("osmeter_run", "osmeter_host")
    is_setting = variable.startswith("osmeter_") or variable == "ansible_connection"
    return not is_state and (is_setting or variable.endswith(("_result", "benchmark_errors")))


def _plain(value: Any) -> Any:
    """Without Ansible's lazy and tagged types."""
    if isinstance(value, Mapping):
        return {str(key): _plain(value[key]) for key in value}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_plain(item) for item in value]
    return value if value is None or isinstance(value, (int, float)) else str(value)
