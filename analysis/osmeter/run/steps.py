"""The controller's steps, by the names that the playbooks call them."""

import importlib
import traceback
from pathlib import Path

import msgspec

from osmeter.catalog.custom_series import series_in_place
from osmeter.catalog.discovery import user_folders
from osmeter.catalog.user_experiments import use_folder
from osmeter.errors import BrokenRun, OsmeterError, explain_os_error
from osmeter.run.events import Activity, Failed, send
from osmeter.run.state import Problem, Run, View

# Each one's module, imported when it is called, and what goes on until the next step.
_STEPS = {
    "read_inventory": ("inventory", "Logging in"),
    "assign": ("assignment", "Checking the hosts"),
    "review": ("review", "Checking the hosts"),
    "build": ("opening", "Building the benchmark"),
    "open_bundle": ("opening", "Preparing the hosts"),
    "plan": ("schedule", "Starting to measure"),
    "spend_budget": ("schedule", "Finding the widest intervals"),
    "look": ("ab", "Judging the pairs so far"),
    "seal": ("closing", "Sealing the bundle, then putting the hosts back"),
    "conclude": ("closing", ""),
}
_WHILE_LOCKED = ("open_bundle", "plan", "spend_budget", "look", "seal")
_BROKEN = BrokenRun.exit_status


def take_step(request: bytes) -> Run | dict[str, object]:
    """Returns the task's result: the run's new state, or why the step failed."""
    # Not strictly, because ansible-core 2.16 makes text of a number.
    view = msgspec.json.decode(request, type=View, strict=False)
    module, activity = _STEPS[view.step]
    send(Activity(activity))
    try:
        step = getattr(importlib.import_module(f"osmeter.run.{module}"), view.step)
        if view.run is None:
            first: Run = step(view)
            return first
        options, profile = view.run.options, view.run.profile
        if options.experiments:
            use_folder(Path(options.experiments))
        with series_in_place((profile and options.series) or {}, profile):
            step(view.run, view)
        return view.run
    except OsmeterError as error:
        problem = Problem("", str(error), error.exit_status)
    except OSError as error:
        problem = Problem("", f"On the controller: {explain_os_error(error)}", _BROKEN)
    except Exception:
        trace = traceback.format_exc()
        own = (name for name, folder in user_folders().items() if f"{folder}/" in trace)
        problem = Problem("", f"A fault in {next(own, 'osmeter')}.\n{trace}", _BROKEN)
    if view.run and view.step in _WHILE_LOCKED:  # the hosts are restored, and the last step fails
        view.run.errors.append(problem)
        for host in view.run.hosts.values():
            host.provision, host.benchmark = False, None
        return view.run
    send(Failed(problem.status, problem.text))
    return {"failed": True, "msg": problem.text}
