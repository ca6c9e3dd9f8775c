"""osmeter_restore: replays the host's journal, and says whether a reboot is still owed."""

from __future__ import annotations

from dataclasses import asdict

from ..host import HostError
from ..journal.entries import MOUNT, open_journal
from ..journal.replay import booted_with, restore, undo_scopes
from ..lock import lease
from . import Result, Task


def main(
    task: Task,
    mounts_only: bool = False,
    keep_tuned: bool = False,
    reboot: bool = False,
    rebooted_without: list[str] | None = None,
) -> Result:
    host = task.host
    lease.renew_if_held(task.session)
    if left := [each for each in rebooted_without or [] if each in booted_with(host)]:
        raise HostError(
            f"the kernel still has {' '.join(left)} after the reboot. "
            "Take that out of the boot loader's settings by hand."
        )
    with open_journal(host, task.check_mode) as journal:
        if mounts_only:
            return asdict(undo_scopes(journal, [MOUNT], task.check_mode))
        may_reboot = not task.request(reboot=reboot).why_no_reboot(host)
        return asdict(restore(journal, keep_tuned, may_reboot, task.check_mode))
