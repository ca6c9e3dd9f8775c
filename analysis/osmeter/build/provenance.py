"""Which sources a build came from.

The packaging hook loads this file on its own, so it imports the standard library alone.
"""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

STAMP = "source.json"  # stands in for .git in a wheel, an sdist and a Nix package


class Source(NamedTuple):
    commit: str | None = None
    dirty: bool | None = None


def read_source(root: Path) -> Source:
    """Unknown, rather than some enclosing repository's, when `root` was copied without git."""
    if (root / ".git").exists():
        commit = _git(root, "rev-parse", "--verify", "HEAD")
        changes = _git(root, "status", "--porcelain")
        return Source(commit, None if changes is None else bool(changes))
    if (root / STAMP).exists():
        return Source(**json.loads((root / STAMP).read_text()))
    return Source()


def read_lock_revision(root: Path) -> str | None:
    """The commit of nixpkgs that flake.lock names."""
    try:
        lock = json.loads((root / "flake.lock").read_text())
        return str(lock["nodes"]["nixpkgs"]["locked"]["rev"])
    except (FileNotFoundError, KeyError, ValueError):
        return None


def _git(root: Path, *arguments: str) -> str | None:
    command = ["git", "--no-optional-locks", "-C", str(root), *arguments]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        return None
    return done.stdout.strip() if done.returncode == 0 else None
