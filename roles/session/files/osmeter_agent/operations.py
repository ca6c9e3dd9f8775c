"""Turns a request from the controller into a call, and its outcome into an Ansible result."""

from __future__ import annotations

import errno
import importlib
import os
from typing import Any

from osmeter_agent import Refusal

_MODULES = {
    "probe": "survey",
    "identify": "survey",
    "route": "survey",
    "listen": "links",
    "connect": "links",
    "unlisten": "links",
    "claim": "hold",
    "keep": "hold",
    "stop": "hold",
    "release": "hold",
    "serve": "peers",
    "piece": "measuring",
}
_ADVICE = {
    (errno.ENOSPC, errno.EDQUOT): "Make room there.",
    (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOENT): "Check the path and its permissions.",
    (errno.EAGAIN,): "A limit on processes was reached: raise `ulimit -u`, or the cgroup's "
    "pids.max.",
}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    operation = request.pop("operation")
    module = importlib.import_module(f"osmeter_agent.{_MODULES[operation]}")
    os.chdir("/")  # so as to keep no mount busy
    try:
        return dict(getattr(module, operation)(**request))
    except Refusal as refusal:
        return {"failed": True, "msg": str(refusal)}
    except OSError as error:
        fix = "".join(f" {text}" for numbers, text in _ADVICE.items() if error.errno in numbers)
        place = f"{error.filename}: " if error.filename else ""
        return {"failed": True, "msg": f"{place}{error.strerror or error}.{fix}"}
