"""Every task that runs on a host. `osmeter_NAME` links here, and calls osmeter_host/tasks/NAME.py.

A lost connection is an ordinary failure, so that a `rescue` can go on to restore the other hosts.
"""

from __future__ import annotations

import base64
import contextlib
import errno
import fcntl
import json
import multiprocessing
import os
import re
import signal
import socket
import sys
import time
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.module_utils.parsing.convert_bool import boolean
from ansible.plugins.action import ActionBase

Result = dict[str, Any]
_MODULE_UTILS = Path(__file__).resolve().parents[1] / "module_utils"
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")  # macOS has none
_SSH_ADVICE = {
    "IDENTIFICATION HAS CHANGED": "Its host key has changed. If it was reinstalled, remove the "
    "old key with `ssh-keygen -R`, then log in once with ssh.",
    "key verification failed": "Its host key is not known. Log in once with ssh, and "
    "accept the key if it is the one that the provider shows.",
    "Permission denied": "Check ansible_user and the key (ansible_ssh_private_key_file, or "
    "`ssh-add`).",
    "Could not resolve": "Check the spelling of its name or of ansible_host.",
    "Connection refused": "Check that sshd runs there, and ansible_port.",
    "": "Check that it is up, and ansible_host and ansible_port.",
}


class ActionModule(ActionBase):  # type: ignore[misc]  # Ansible ships no types
    def run(self, tmp: Any = None, task_vars: Any = None) -> Result:
        super().run(tmp, task_vars)
        name, arguments = self._task.action.rpartition("osmeter_")[2], dict(self._task.args)
        if name == "copy":
            content = Path(arguments.pop("src")).expanduser().read_bytes()
            arguments["content"] = base64.b64encode(content).decode()
        if name in ("measure", "alternate"):
            result = self._measure(name, arguments, task_vars)
        else:
            result = self._call(name, arguments, task_vars)
        if name == "probe":  # no variable tells of --become-method
            method = task_vars.get("ansible_become_method", self._task.become_method)
            result["become_method"] = self._templar.template(method)
        host = task_vars["inventory_hostname"]
        for key, show in (("report", self._display.display), ("notices", self._display.warning)):
            for line in result.pop(key, []):
                if not _send(type="Remark", text=f"{host}: {line}"[:1000]):
                    show(f"{host}: {line}")
        if result.get("failed"):
            _send(type="Failure", text=f"{host}: {result['msg']}"[:1000])
        return result

    def _measure(self, task: str, arguments: dict[str, Any], task_vars: dict[str, Any]) -> Result:
        step, folder = arguments["step"], Path(arguments.pop("dest"))
        with contextlib.ExitStack() as turn:
            _send(type="StepBegan", number=step.get("number", 0))
            if step.get("uses_server") and arguments["plan"] and arguments["link"]:
                # Clients that share a server use it one at a time.
                fcntl.flock(turn.enter_context(open(arguments["link"]["lock"])), fcntl.LOCK_EX)
            result = {} if _is_orphan() else self._call(task, arguments, task_vars)
        try:
            for name, content in [] if _is_orphan() else result.pop("files", []):
                _store(folder / Path(name).name, base64.b64decode(content))  # ours is the last
        except OSError as error:
            fix = " Make room there." if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
            where = f"{folder} on the controller: {error.strerror}"
            return {"failed": True, "msg": f"Its results could not be written to {where}.{fix}"}
        return result

    def _call(self, name: str, arguments: dict[str, Any], task_vars: dict[str, Any]) -> Result:
        local = self._connection.transport == "local"
        session = _session(task_vars)
        tune = self._templar.template(task_vars.get("osmeter_tune", False))
        task = {
            "name": name,
            "arguments": arguments,
            "session": session,
            "check_mode": bool(self._task.check_mode),
            "controller": {
                "is_controller": local or session.get("is_controller", False),
                "tune_controller": boolean(tune, strict=False),
                "controller_boot_id": _BOOT_ID.read_text().strip() if _BOOT_ID.exists() else "",
            },
        }
        sources = {
            ".".join(path.relative_to(_MODULE_UTILS).with_suffix("").parts): path.read_text("utf-8")
            for path in _MODULE_UTILS.rglob("[!.]*.py")
        }
        python = {"ansible_python_interpreter": sys.executable if local else "auto_silent"}
        try:
            result: Result = self._execute_module(
                module_name="osmeter_runner",
                module_args={"task": task, "sources": sources},
                task_vars={**python, **task_vars},
            )
        except AnsibleConnectionFailure as error:
            return {"failed": True, "msg": explain_ssh(str(error), logging_in=name == "probe")}
        except AnsibleError as error:  # such as a missing password for sudo
            return {"failed": True, "msg": str(error)}
        return {"failed": True, "msg": _why_no_reply(result)} if "rc" in result else result


def _session(task_vars: dict[str, Any]) -> dict[str, Any]:
    """That of the run. Roles that are used alone share one for as long as their playbook lasts."""
    hosts = task_vars.get("osmeter_run", {}).get("hosts", {})
    if session := hosts.get(task_vars["inventory_hostname"], {}).get("session"):
        return dict(session)
    pid, controller = os.getppid(), socket.gethostname()
    holder = {"run_id": f"{controller}-{pid}", "controller": "", "pid": pid, "since": time.ctime()}
    return {
        "lock_name": os.environ.get("OSMETER_LOCK") or "osmeter",
        "holder": {**holder, "who": f"a playbook on {controller} (process {pid})"},
        "folder": f"/var/cache/osmeter/osmeter-{holder['run_id']}",
        "journal": "/var/lib/osmeter/journal.json",
    }


def explain_ssh(error: str, logging_in: bool) -> str:
    said = re.sub(r"(?s)^.*(?:via|over) ssh:?", "", error).strip().rpartition("\n")[2].rstrip(".")
    reason = f" ({said})" if said else ""
    if not logging_in:
        return f"The SSH connection was lost{reason}. Check the host, its sshd and the network."
    advice = next(text for sign, text in _SSH_ADVICE.items() if sign in error)
    return f"SSH cannot log in{reason}. {advice}"


def _why_no_reply(result: Result) -> str:
    output, errors = (result.get(f"module_{name}", "").strip() for name in ("stdout", "stderr"))
    # What cloud-init puts in root's authorized_keys says this, in place of any command.
    if refusal := re.search(r'login as the user "(.+)" rather than the user "(.+)"', output):
        user = "the provider's default user" if refusal[1] == "NONE" else refusal[1]
        return f"It does not let {refusal[2]} log in. Set ansible_user to {user}."
    said = (errors or output).rpartition("\n")[2]
    if result["rc"] == 127:
        return f"It has no Python ({said}). Install python3, or set ansible_python_interpreter."
    return said or f"The command there ended with status {result['rc']}."


def _is_orphan() -> bool:
    """A worker can outlive a stopped playbook, whose bundle may be sealed by now."""
    playbook = multiprocessing.parent_process()
    return playbook is not None and playbook.pid != os.getppid()


def _send(**event: object) -> bool:
    """To `osmeter run`, if that started the playbook: see osmeter/run/events.py."""
    if pipe := os.environ.get("OSMETER_EVENTS"):
        try:
            with open(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), "w") as stream:
                print(json.dumps(event), file=stream)
        except OSError:  # it was killed, and the playbook must not outlive it
            if not _is_orphan():
                os.kill(os.getppid(), signal.SIGTERM)
    return bool(pipe)


def _store(path: Path, content: bytes) -> None:
    """Whole or not at all, and on the disk before anything that follows it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
