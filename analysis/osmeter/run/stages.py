"""The controller's stages, by the names that the playbooks call them."""

import importlib
from typing import Any

import msgspec

from osmeter.errors import BrokenRun, OsmeterError, explain_os_error, unknown_choice
from osmeter.run.state import View

# Imported when called: each stage is a process of its own, and most need very little.
_STAGES = {
    "begin": "inventory.begin",
    "assign": "assignment.assign",
    "review": "review.review",
    "build": "opening.build",
    "open": "opening.open_bundle",
    "adopt": "opening.adopt_orphan",
    "plan": "schedule.plan",
    "seal": "closing.seal",
    "conclude": "closing.conclude",
}


def run_stage(stage: str, request: bytes) -> dict[str, Any]:
    """Returns the task's result: the run's new state, or why the stage failed."""
    if stage not in _STAGES:
        raise unknown_choice("stage", stage, _STAGES)
    module, name = _STAGES[stage].split(".")
    function = getattr(importlib.import_module(f"osmeter.run.{module}"), name)
    view = msgspec.json.decode(request, type=View)
    try:
        if view.run is None:
            return {"run": function(view)}
        function(view.run, view)
    except OsmeterError as error:
        return {"failed": True, "msg": str(error), "status": error.exit_status}
    except OSError as error:
        message = f"On the controller: {explain_os_error(error)}"
        return {"failed": True, "msg": message, "status": BrokenRun.exit_status}
    return {"run": view.run}
