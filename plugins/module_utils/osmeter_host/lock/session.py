"""A run as one host knows it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Session:
    lock_name: str
    holder: dict[str, Any]  # what the lock tells others: run_id, who, since, controller and pid
    folder: str  # for the binary
    journal: str
    lease_s: float = 3600
    private_dirs: list[str] = field(default_factory=list)  # the data folder, and one on a mount
    undo: list[str] = field(default_factory=list)  # the journal's scopes that end with the run
    evicts: str | None = None  # the id of a dead run that has the lock
    is_controller: bool = False
    must_hold: bool = False  # unlike a role that is used alone

    @property
    def run_id(self) -> str:
        return str(self.holder["run_id"])

    @property
    def program(self) -> str:
        return f"{self.folder}/osmeter-bench"
