"""The Ansible task `osmeter_NAME` is the function `main` of NAME.py here."""

from __future__ import annotations

import errno
import importlib
import os
from dataclasses import dataclass
from typing import Any

from ..host import Host, HostError
from ..lock.session import Session
from ..request import Request

Result = dict[str, Any]  # Ansible's keys; lines under `report` are shown, and `notices` as warnings
_ADVICE = {
    (errno.ENOSPC, errno.EDQUOT): " Make room there.",
    (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOENT): " Check the path and its permissions.",
    (errno.EAGAIN,): " A limit on processes was reached: raise `ulimit -u`, or the cgroup's "
    "pids.max.",
}


@dataclass(frozen=True)
class Task:
    host: Host
    session: Session
    controller: dict[str, Any]  # the last three fields of a Request
    check_mode: bool = False

    def request(self, **arguments: Any) -> Request:
        return Request(**arguments, **self.controller)


def recoverable(problems: list[str]) -> Result:
    """A failure that costs some rows, after which the next pass can still run."""
    return {"failed": True, "recoverable": True, "msg": " ".join(problems)} if problems else {}


def run(name: str, arguments: dict[str, Any], session: dict[str, Any], **context: Any) -> Result:
    os.chdir("/")  # so as to keep no mount busy
    main = importlib.import_module(f"{__name__}.{name}").main
    try:
        return dict(main(Task(Host(), Session(**session), **context), **arguments))
    except HostError as error:
        return {"failed": True, "msg": str(error)}
    except OSError as error:
        fix = "".join(text for numbers, text in _ADVICE.items() if error.errno in numbers)
        place = f"{error.filename}: " if error.filename else ""
        return {"failed": True, "msg": f"{place}{error.strerror or error}.{fix}"}
