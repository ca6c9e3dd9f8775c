"""osmeter_change: checks the change that `osmeter ab` measures, or stages one side's boot."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Any

from ..settings.ab import KINDS, Change, Refused
from . import Result, Task
from .setting import journal_for


def open_change(
    task: Task, request: dict[str, Any], kind: str, value: str, folder: str, kernel_a: str
) -> Change:
    """`folder` is where a wrapper's relative paths start."""
    with suppress(OSError):
        os.chdir(folder)
    return KINDS[kind](task.host, task.request(**request), value, task.session.journal, kernel_a)


def main(task: Task, request: dict[str, Any], change: dict[str, str], boot: str = "") -> Result:
    opened = open_change(task, request, **change)
    if boot:
        with journal_for(task, opened.request) as journal:
            opened.stage(journal, boot)
        return {"changed": True}
    try:
        return {"planned_changes": opened.check(), "kernel": task.host.release()}
    except Refused as refusal:
        return {"refused": f"{refusal}."}
