"""A run's folders and processes, journalled like any other change to the host."""

from __future__ import annotations

import os
from pathlib import Path

from .. import processes
from ..host import Host, HostError
from ..journal.entries import RUN, Entry, Journal, open_journal
from ..journal.undo import remove_empty_folder
from .session import Session


def _entries(journal: Journal, session: Session) -> list[Entry]:
    """Of any run under this lock. The lock's holder knows that the others are dead."""
    return [entry for entry in journal.select(RUN) if entry.step == session.lock_name]


def create(host: Host, session: Session) -> None:
    """Also removes what is left of runs whose watchdogs were lost, as in a reboot."""

    def entry(key: str, **undo: str) -> Entry:
        return Entry(session.lock_name, key, RUN, [undo], words=[session.run_id, host.boot_id()])

    folders = [session.folder, *session.private_dirs]
    running = entry(f"processes of {session.run_id}", do="stop_processes", mark=session.folder)
    os.umask(0o022)
    with open_journal(host, path=session.journal) as journal:
        journal.undo([e for e in _entries(journal, session) if e.words[0] != session.run_id])
        # A missing osmeter_remote_dir, the last, is a missing mount: it is not made.
        above = {str(parent) for path in folders[:2] for parent in Path(path).parents}
        parents = sorted(path for path in above if not host.exists(path))
        journal.forget([running])  # it has the id of the boot before
        journal.record(
            *(entry(path, do="remove_empty_folder", path=path) for path in parents),
            *(entry(path, do="remove_run_folder", path=path) for path in folders),
            running,
        )
    for path in parents + folders:
        # NFS clients read as nobody.
        host.path(path).mkdir(0o700 if path == session.folder else 0o755, exist_ok=True)
        if host.path(path).is_symlink():
            raise HostError(f"{path} is a link that osmeter did not make. Remove it.")
    measures = bool(session.private_dirs)
    if measures and os.statvfs(host.path(session.folder)).f_flag & os.ST_NOEXEC:
        raise HostError(f"Programs may not run from {session.folder}. Remount it without noexec.")


def locked_in_boot(host: Host, session: Session) -> str | None:
    """The boot id under which this run last took the lock. None once it has been cleaned up."""
    entries = _entries(Journal(host, path=session.journal), session)
    return next((e.words[1] for e in reversed(entries) if e.words[0] == session.run_id), None)


def clean_up(host: Host, session: Session) -> list[str]:
    """Undoes the run as far as that needs no reboot. Returns the failures."""
    processes.stop_marked(session.folder)  # first, since they keep mounts busy
    with open_journal(host, path=session.journal) as journal:
        own = _entries(journal, session)
        failures = journal.undo(journal.select(*session.undo)) + journal.undo(own)
    for entry in reversed(own):  # once more, since the journal itself may have been in one
        if entry.undo[0]["do"] == "remove_empty_folder":
            remove_empty_folder(host, entry.key)
    return failures
