"""The journal: how to undo each change, on disk before the change is made."""

from __future__ import annotations

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from ..host import Host, HostError
from .undo import perform

FORMAT = 1
STATE_DIR = "/var/lib/osmeter"
JOURNAL = f"{STATE_DIR}/journal.json"
REPLAYER = f"{STATE_DIR}/replay"

# Scopes, which say who undoes an entry and when.
RUN = "run"  # a run's processes and folders, when it unlocks
MOUNT = "mount"  # before any server stops exporting
ACCESS = "access"  # after every run
TUNING = "tuning"  # unless the tuning is to be kept
BOOT = "boot"  # likewise, and only by a controller
BOOTED = "booted"  # kernel arguments that only a reboot takes away
PACKAGES = "packages"  # listed, never removed


@dataclass
class Entry:
    step: str
    key: str  # what was changed; a second change of it keeps the first entry
    scope: str
    undo: list[dict[str, Any]] = field(default_factory=list)
    boot_id: str = ""  # set when a reboot undoes the change by itself
    words: list[str] = field(default_factory=list)  # the packages, kernel arguments or run


class Journal:
    def __init__(self, host: Host, entries: list[Entry] | None = None, path: str = JOURNAL) -> None:
        self.host, self.path = host, path
        boot_id = host.boot_id()
        entries = self._load() if entries is None else entries
        self.entries = [entry for entry in entries if entry.boot_id in ("", boot_id)]

    def _load(self) -> list[Entry]:
        file = self.host.path(self.path)
        if not os.path.exists(file):
            return []
        if file.lstat().st_uid != os.geteuid():  # a stranger's is never obeyed
            raise HostError(f"{self.path} is another user's. Log in as that user, or allow sudo.")
        try:
            document = json.loads(file.read_bytes())
            if document["format"] != FORMAT:
                raise HostError(
                    f"{self.path} has format {document['format']}, and osmeter reads {FORMAT}. "
                    "Restore the host with the version that provisioned it."
                )
            return [Entry(**entry) for entry in document["entries"]]
        except (ValueError, KeyError, TypeError) as error:
            raise HostError(
                f"{self.path} is damaged ({error}). Undo what it lists by hand, then delete it."
            ) from error

    def select(self, *scopes: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.scope in scopes]

    def words(self, *scopes: str) -> list[str]:
        return list(dict.fromkeys(word for entry in self.select(*scopes) for word in entry.words))

    def record(self, *entries: Entry) -> None:
        known = {entry.key for entry in self.entries}
        fresh = [entry for entry in entries if entry.key not in known]
        if fresh:
            self.entries += fresh
            self.save()

    def forget(self, entries: list[Entry]) -> None:
        if entries:
            keys = {entry.key for entry in entries}
            self.entries = [entry for entry in self.entries if entry.key not in keys]
            self.save()

    def save(self) -> None:
        if not self.entries:  # which even a full disk allows
            self.host.path(self.path).unlink(missing_ok=True)
            return
        document = {"format": FORMAT, "entries": [asdict(entry) for entry in self.entries]}
        if not self.host.exists(os.path.dirname(self.path)):
            self.host.make_folder(os.path.dirname(self.path))
        self.host.replace(self.path, json.dumps(document, indent=1).encode(), new_mode=0o600)

    def undo(self, entries: list[Entry]) -> list[str]:
        """Undo these, newest first. Returns the failures, which stay for another try."""
        done, failures = [], []
        for entry in reversed(entries):
            try:
                for action in entry.undo:
                    perform(self.host, **action)
                done.append(entry)
            except (HostError, OSError) as error:
                failures.append(f"{entry.key}: {error}")
        self.forget(done)
        return failures

    def undo_or_raise(self, entries: list[Entry]) -> None:
        if failures := self.undo(entries):
            raise HostError(f"an earlier change could not be undone: {'; '.join(failures)}")


@contextmanager
def open_journal(host: Host, dry_run: bool = False, path: str = JOURNAL) -> Iterator[Journal]:
    """The journal, kept from a watchdog or another controller. An empty one leaves no trace."""
    # The parent is locked because the folder itself comes and goes.
    lock = os.open(host.path(STATE_DIR).parent, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        journal = Journal(host, path=path)
        try:
            yield journal
        finally:
            if not journal.entries and not dry_run:
                with suppress(OSError):
                    file = host.path(path)
                    file.unlink(missing_ok=True)
                    if path == JOURNAL:
                        host.path(REPLAYER).unlink(missing_ok=True)
                    if file.parent.name == "osmeter":
                        file.parent.rmdir()
    finally:
        os.close(lock)
