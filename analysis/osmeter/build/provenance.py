"""Which sources a build came from.

The packaging hook loads this file on its own, so it imports the standard library alone.
"""

import hashlib
import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

STAMP = "source.json"  # stands in for .git in a wheel, an sdist and a Nix package
_SOURCE_SUFFIXES = (".c", ".h", ".json", ".py", ".yml")
_NOT_SOURCES = (".", "test_", "conftest.py", "recordings", "__pycache__")
_PROJECT_FOLDERS = ("bench-src", "playbooks", "plugins", "roles")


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
        stamp = json.loads((root / STAMP).read_text())
        edited = "sha256" in stamp and stamp["sha256"] != project_sha256(root)
        return Source(stamp["commit"], edited or stamp["dirty"])
    return Source()


def stamp_text(root: Path) -> str:
    """For a package that is made of `root`. Its sum shows any later edit."""
    return json.dumps(read_source(root)._asdict() | {"sha256": project_sha256(root)})


def project_sha256(root: Path) -> str:
    """Of osmeter's code. It is the same in a checkout, an sdist and an installed wheel."""
    package = root / "analysis" / "osmeter" if (root / "analysis").is_dir() else root.parent
    folders = {"osmeter": package} | {name: root / name for name in _PROJECT_FOLDERS}
    files = {
        f"{top}/{name}": path
        for top, folder in folders.items()
        for name, path in _source_files(folder).items()
    }
    return files_sha256({n: p for n, p in files.items() if not n.startswith("osmeter/project/")})


def _source_files(folder: Path) -> dict[str, Path]:
    """By their paths from `folder`, without tests."""
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(_NOT_SOURCES)]
        for path in (Path(parent, name) for name in names if not name.startswith(_NOT_SOURCES)):
            if path.suffix in _SOURCE_SUFFIXES and path.is_file():
                found[path.relative_to(folder).as_posix()] = path
    return found


def files_sha256(files: Mapping[str, Path]) -> str:
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        digest.update(os.fsencode(name) + b"\0" + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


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
