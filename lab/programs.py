"""Runs the programs that the beds are made with, and turns their failures into clear errors."""

import os
import shutil
import subprocess
from pathlib import Path

from osmeter.errors import BadInput, BrokenRun

# mke2fs lives in sbin, which is not on an ordinary user's path.
SEARCH_PATH = os.environ.get("PATH", os.defpath) + ":/usr/sbin:/sbin"


def locate(program: str) -> str:
    found = shutil.which(program, path=SEARCH_PATH)
    if found is None:
        raise BadInput(
            f"The bed needs {program}, which is not installed. "
            "On Debian or Ubuntu, `make lab-up` installs it."
        )
    return found


def call(program: str | Path, *arguments: str | Path, as_root: bool = False) -> str:
    """Returns what the program printed."""
    command = [locate(str(program)), *map(str, arguments)]
    if as_root and os.geteuid() != 0:
        command.insert(0, locate("sudo"))
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        last_lines = "\n".join((done.stdout + done.stderr).splitlines()[-15:])
        raise BrokenRun(f"{Path(program).name} failed with status {done.returncode}:\n{last_lines}")
    return done.stdout


def install(purpose: str) -> None:
    """The system packages of a purpose in scripts/packages.tsv, if this machine lacks them."""
    call(Path(__file__).resolve().parents[1] / "scripts" / "packages.sh", purpose)
