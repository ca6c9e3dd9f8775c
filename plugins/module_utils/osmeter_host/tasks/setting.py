"""osmeter_setting: journals, makes and reads back one change, such as `name: turbo`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from ..journal.entries import Journal, open_journal
from ..journal.replayer import install_replayer
from ..lock import lease
from ..request import Request
from ..settings.irq_affinity import InterruptAffinity
from ..settings.step import Setting
from ..settings.steps import KNOBS, STEPS
from . import Result, Task


@contextmanager
def journal_for(task: Task, request: Request) -> Iterator[Journal]:
    """The host's journal, once it is known that no other run has the host."""
    if request.why_read_only(task.host):
        yield Journal(task.host, entries=[])
        return
    if not task.check_mode:
        lease.renew(task.host, task.session, across_reboot=True)
    with open_journal(task.host, task.check_mode) as journal:
        if not task.check_mode:
            install_replayer(task.host)
        yield journal


def not_taken(settings: list[Setting], read_only: str) -> list[str]:
    """Said as soon as it is known, while stopping the run still saves its cost."""
    failed = [setting for setting in settings if setting.asked and not setting.controlled]
    for setting in failed:
        setting.note = read_only or setting.note
    return [f"{setting.name} was not set: {setting.note}" for setting in failed]


def diff(name: str, before: str | None, after: str | None) -> dict[str, str]:
    return {"before": f"{name}: {before}\n", "after": f"{name}: {after}\n"}


def main(task: Task, name: str, enabled: bool = True, **arguments: Any) -> Result:
    """A setting that is not `enabled` is put back if an earlier run left it in place."""
    request = task.request(settings=[name] * enabled, **arguments)
    read_only = request.why_read_only(task.host)
    result: Result = {}
    with journal_for(task, request) as journal:
        step = STEPS[name](task.host, request, journal)
        before = step.read_back()
        earlier = [entry for entry in journal.entries if entry.step == name and not enabled]
        if earlier:  # an offline CPU's values cannot be put back, so SMT goes back with it
            earlier = [entry for entry in journal.entries if entry.step in (name, "smt")]
        changed = not read_only and (bool(earlier) or before.differs)
        if isinstance(step, InterruptAffinity) and enabled and not read_only:
            result["cpus"] = step.placement.measuring
        if task.check_mode and changed:
            after = before.asked or "as before osmeter"
            return {"changed": True, "diff": diff(name, before.found, after), "problem": ""}
        setting = before
        if not (task.check_mode or read_only):
            journal.undo_or_raise(earlier)
            setting, changed = step.converge(step.read_back() if earlier else before)
    notices = not_taken([setting], read_only)
    return {
        **result,
        "changed": changed or bool(earlier),
        "diff": diff(name, before.found, setting.found),
        "notices": notices,
        "problem": setting.note if notices else "",
        "tuning": [asdict(setting)] if type(step) in KNOBS else [],
    }
