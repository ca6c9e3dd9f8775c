"""The roles' tasks in their order, called on a FakeHost without Ansible."""

import importlib
import uuid

from msgspec import to_builtins

from osmeter.catalog.tools import tools
from osmeter_host.journal.entries import JOURNAL
from osmeter_host.lock.session import Session
from osmeter_host.settings.step import Setting
from osmeter_host.settings.steps import KNOBS, STEPS
from osmeter_host.tasks import Task

# What osmeter_tune asks for by default.
TUNING = ["isolcpus", "kernel_args", *(k.name for k in KNOBS if k.name not in ("realtime", "smt"))]
_LOCK = f"osmeter-test-{uuid.uuid4()}"
_CONTROLLER = ("is_controller", "tune_controller", "controller_boot_id")


def tools_named(*programs):
    return [to_builtins(tools()[program]) for program in programs]


def session(run_id="a", **fields):
    """Its lock has a name that nobody holds."""
    holder = {"run_id": run_id, "who": f"{run_id}@laptop", "since": "noon", "pid": 1}
    folder = f"/var/cache/osmeter/osmeter-{run_id}"
    return {"lock_name": _LOCK, "holder": holder, "folder": folder, "journal": JOURNAL, **fields}


def task(host, module, /, check_mode=False, **arguments):
    controller = {key: arguments.pop(key) for key in _CONTROLLER if key in arguments}
    main = importlib.import_module(f"osmeter_host.tasks.{module}").main
    return main(Task(host, Session(**session()), controller, check_mode), **arguments)


def provision(host, settings, kernel_args="", reboot=False, **arguments):
    """Each task's result by name. A tuned host's other knobs are switched off, as in the roles."""
    results, tuned = {}, "kernel_args" in settings
    if tuned:
        boot = {"isolate": "isolcpus" in settings, "turbo_off": "turbo" in settings}
        boot |= {"kernel_args": kernel_args, "reboot": reboot, **arguments}
        staged = results["cmdline"] = task(host, "cmdline", **boot)
        if staged["reboot_needed"]:
            host.reboot()
        results["isolcpus"] = task(host, "cmdline", read_back=staged["problem"], **boot)
        if "smt" not in settings:
            results["smt_on"] = task(host, "setting", name="smt", enabled=False, **arguments)
    for name, step in STEPS.items():
        if name in settings or (tuned and step in KNOBS):
            asked = {"name": name, "enabled": name in settings, "smt_off": "smt" in settings}
            results[name] = task(host, "setting", **asked, **arguments)
    return results


def changed(results):
    return any(result.get("changed") for result in results.values())


def read_back(results):
    found = (each for result in results.values() for each in result.get("tuning", []))
    return {each["name"]: Setting(**each) for each in found}
