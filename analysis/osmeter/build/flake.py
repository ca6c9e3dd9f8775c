"""Builds the benchmark through the flake, and knows when that is not worth trying."""

import re
import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from osmeter.build.sources import benchmark_sources, files_under, spec_files
from osmeter.errors import BrokenRun
from osmeter.locations import cache_dir

NIX = ("nix", "--extra-experimental-features", "nix-command flakes")
OLDEST_NIX = (2, 18)  # the locked nixpkgs refuses anything older
RETRY_AFTER_S = 24 * 3600
GIVE_UP_EARLY = ("--option", "connect-timeout", "5", "--option", "download-attempts", "1")
_DEADLINE_S = 1200


class NixFailed(BrokenRun):
    """Nix gave no binary."""


def why_nix_is_unusable() -> str | None:
    """Why this machine's Nix cannot use the locked nixpkgs; found without the network."""
    if not shutil.which("nix"):
        return "Nix is not installed"
    banner = subprocess.run(["nix", "--version"], capture_output=True, text=True).stdout
    found = re.search(r"(\d+)\.(\d+)\S*$", banner.partition("\n")[0])
    if not found:
        return "`nix --version` names no version"
    if (int(found[1]), int(found[2])) < OLDEST_NIX:
        return f"Nix {found[0]} is older than the {'.'.join(map(str, OLDEST_NIX))} nixpkgs needs"
    return None


def recent_failure() -> str | None:
    """Remembered, so that a machine with no way to nixpkgs does not wait for it at every run."""
    note = _failure_note()
    if note.exists() and time.time() - note.stat().st_mtime < RETRY_AFTER_S:
        return f"Nix failed within the last day: {note.read_text()}"
    return None


def remember_failure(reason: str) -> None:
    _failure_note().write_text(reason)


def forget_failure() -> None:
    _failure_note().unlink(missing_ok=True)


def flake_inputs(root: Path) -> dict[str, Path]:
    """All that Nix needs to build the benchmark."""
    own = files_under(root, "flake.nix", "flake.lock", "nix")
    return own | benchmark_sources(root) | spec_files(root)


def copy_flake(root: Path, into: Path) -> None:
    """In place, Nix would miss a source that git does not track yet, or else copy all of .venv."""
    for name, path in flake_inputs(root).items():
        (into / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, into / name)


def build_flake(root: Path, architecture: str, work: Path, options: Sequence[str] = ()) -> Path:
    """The binary's path in the Nix store. `work` is an empty folder."""
    copy_flake(root, work / "flake")
    link = work / "result"
    target = f"path:.#osmeter-bench-{architecture}"
    try:
        done = subprocess.run(
            [*NIX, "build", target, "--out-link", str(link), *GIVE_UP_EARLY, *options],
            cwd=work / "flake",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_DEADLINE_S,
        )
    except subprocess.TimeoutExpired as error:
        raise NixFailed(f"error: no result in {_DEADLINE_S // 60} minutes") from error
    if done.returncode != 0:
        raise NixFailed(done.stderr.strip() or f"error: exit status {done.returncode}")
    return link.readlink() / "bin" / "osmeter-bench"


def last_error(errors: str) -> str:
    """Nix prints a trace first and the cause last."""
    return errors.rpartition("error:")[2].strip().partition("\n")[0]


def _failure_note() -> Path:
    return cache_dir() / "nix-failure.txt"
