"""Runs one operation of files/osmeter_agent on a host, and collects what a piece produced.

The agent travels on standard input with each request. That costs a tenth of an Ansible module,
needs no room on the host's disk, and leaves nothing there.
"""

from __future__ import annotations

import base64
import contextlib
import errno
import fcntl
import hashlib
import json
import multiprocessing
import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase

_AGENT = Path(__file__).resolve().parents[1] / "files" / "osmeter_agent"
_READ_ONLY = ("probe", "identify", "route", "listen", "connect", "unlisten")
_NO_PYTHON = 97
_PYTHONS = ("/usr/bin/python3", "python3", "/usr/libexec/platform-python")
_REPLY = "osmeter-reply "
# This passes through the login shell, and csh allows neither a newline nor a ! in quotes.
_BOOTSTRAP = (
    f"import sys; sys.version_info < (3, 9) and sys.exit({_NO_PYTHON}); "
    'import json; message = json.load(sys.stdin.buffer); exec(message["loader"])'
)
_LOADER = f"""
import importlib.machinery
class Importer:
    def find_spec(self, name, path, target=None):
        if name in message["sources"]:
            return importlib.machinery.ModuleSpec(name, self, is_package="." not in name)
    def create_module(self, spec):
        pass
    def exec_module(self, module):
        exec(compile(message["sources"][module.__name__], module.__name__, "exec"), vars(module))
sys.meta_path.insert(0, Importer())
from osmeter_agent.operations import answer
print("\\n{_REPLY}" + json.dumps(answer(message["request"])))
"""


class ActionModule(ActionBase):  # type: ignore[misc]  # Ansible ships no types
    _supports_check_mode = True

    def run(self, tmp: Any = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        request = dict(self._task.args)
        if self._task.check_mode and request["operation"] not in _READ_ONLY:
            return {"changed": False}
        python = task_vars.get("ansible_python_interpreter", "auto")
        pythons = self._pythons(self._templar.template(python))
        if request.pop("optional", False):
            return self._attempt(request, pythons)
        if request["operation"] == "piece":
            return self._measure(request, pythons)
        if request["operation"] == "probe":  # no variable tells of --become-method
            method = task_vars.get("ansible_become_method", self._task.become_method)
            return {**self._ask(request, pythons), "become_method": self._templar.template(method)}
        if request.get("binary"):
            program = Path(request["binary"]["path"]).read_bytes()
            sha256 = request["binary"]["sha256"]
            request["binary"] = {"sha256": sha256, "base64": base64.b64encode(program).decode()}
        return self._ask(request, pythons)

    def _pythons(self, configured: str) -> list[str]:
        if not configured.startswith("auto"):
            return [configured.removeprefix("/usr/bin/env ")]
        return [sys.executable] if self._connection.transport == "local" else list(_PYTHONS)

    def _ask(self, request: dict[str, Any], pythons: list[str]) -> dict[str, Any]:
        sources = {
            f"osmeter_agent.{path.stem}".removesuffix(".__init__"): path.read_text("utf-8")
            for path in _AGENT.glob("*.py")
        }
        script = "".join(
            f'command -v {python} >/dev/null && exec {python} -I -S -c "$0"; '
            for python in map(shlex.quote, pythons)
        )
        outcome = self._low_level_execute_command(
            shlex.join(["/bin/sh", "-c", f"{script}exit {_NO_PYTHON}", _BOOTSTRAP]),
            in_data=json.dumps(
                {"loader": _LOADER, "sources": sources, "request": request}
            ).encode(),
        )
        if outcome["rc"] == _NO_PYTHON:
            return _failure(
                f"It has no Python 3.9 or later (tried {', '.join(pythons)}). "
                "Install python3 there, or name one with ansible_python_interpreter."
            )
        replies = [line for line in outcome["stdout_lines"] if line.startswith(_REPLY)]
        if not replies:
            return _failure(_why_no_reply(outcome))
        reply: dict[str, Any] = json.loads(replies[-1].removeprefix(_REPLY))
        for remark in reply.get("remarks", []) + reply.get("problems", []):
            self._display.warning(remark)
        return reply

    def _attempt(self, request: dict[str, Any], pythons: list[str]) -> dict[str, Any]:
        try:
            reply = self._ask(request, pythons)
        except AnsibleError as error:  # such as a missing password
            reply = _failure(str(error))
        return {"refusal": reply["msg"]} if reply.get("failed") else reply

    def _measure(self, request: dict[str, Any], pythons: list[str]) -> dict[str, Any]:
        folder = Path(request.pop("collect_into"))
        piece, link = request["piece"], request["link"]
        server = link["server"] if link and piece and piece["uses_server"] else None
        with _turn_at(server):
            reply = {} if _is_orphan() else self._ask(request, pythons)
        if _is_orphan():
            return _failure("The playbook has ended.")
        try:
            for name, content in reply.pop("files", []):  # the piece's own file is the last
                _keep(folder, name, base64.b64decode(content))
        except OSError as error:
            fix = " Make room there." if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
            return _failure(
                f"Its results could not be written to {folder} on the controller: "
                f"{error.strerror}.{fix}"
            )
        return reply


def _failure(message: str) -> dict[str, Any]:
    return {"failed": True, "msg": message}


def _why_no_reply(outcome: dict[str, Any]) -> str:
    # What cloud-init puts in root's authorized_keys says this, in place of any command.
    refusal = re.search(r'login as the user "(.+)" rather than the user "(.+)"', outcome["stdout"])
    if refusal:
        user = "the provider's default user" if refusal[1] == "NONE" else refusal[1]
        return f"It does not let {refusal[2]} log in. Set ansible_user to {user}."
    said = (outcome["stderr"].strip() or outcome["stdout"].strip()).rpartition("\n")[2]
    return said or f"The command there ended with status {outcome['rc']}."


def _is_orphan() -> bool:
    """A worker can outlive a stopped playbook, whose bundle may be sealed by now."""
    playbook = multiprocessing.parent_process()
    return playbook is not None and playbook.pid != os.getppid()


@contextlib.contextmanager
def _turn_at(server: str | None) -> Iterator[None]:
    """Clients that share a server use it one at a time."""
    if server is None:
        yield
        return
    name = f"turn-{hashlib.sha256(server.encode()).hexdigest()}"
    with Path(constants.DEFAULT_LOCAL_TMP, name).open("w") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        yield


def _keep(folder: Path, name: str, content: bytes) -> None:
    """Whole or not at all, and on the disk before anything that follows it."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / Path(name).name
    partial = folder / f".{path.name}.partial"
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
