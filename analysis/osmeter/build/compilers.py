"""Runs a C compiler over the benchmark's sources: the pinned one, or the user's own."""

import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from osmeter.build.sources import compiled_files
from osmeter.errors import BadInput, BrokenRun

_ELF_MACHINES = {62: "x86_64", 183: "aarch64"}


def describe_system_compiler(cc: str) -> tuple[list[str], str]:
    """The command that CC names, and the first line of its version."""
    try:
        command = shlex.split(cc)
        done = subprocess.run([*command, "--version"], capture_output=True, text=True, check=True)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise BadInput(
            f"CC is '{cc}', which does not run. Name a C compiler, or unset CC for the pinned one."
        ) from error
    if "/" in command[0]:  # the compiler runs in another folder
        command[0] = str(Path(command[0]).absolute())
    return command, done.stdout.partition("\n")[0]


def run_compiler(
    command: Sequence[str],
    root: Path,
    binary: Path,
    environment: Mapping[str, str] | None = None,
    files: Sequence[str] | None = None,
) -> Path:
    """Of Linux's files, unless others are named."""
    folder = root / "bench-src"
    done = subprocess.run(
        [*command, *(files or compiled_files(root)), "-o", str(binary)],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode != 0:
        raise BrokenRun(f"The benchmark did not compile, in {folder}:\n{done.stdout.rstrip()}")
    return binary


def linux_architecture(program: bytes) -> str | None:
    """What the program's ELF header says that it runs on."""
    if not program.startswith(b"\x7fELF"):
        return None
    return _ELF_MACHINES.get(int.from_bytes(program[18:20], "little"))
