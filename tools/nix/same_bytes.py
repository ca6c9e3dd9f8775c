"""Builds the benchmark in a Nix sandbox and with make, each from nothing, and compares them."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from osmeter.build import flake
from osmeter.build.compile import build_binary
from osmeter.build.toolchain import read_toolchain
from osmeter.errors import BadInput, Finding
from tools.nix.stand_in import add_compiler_wheel, prepare_stand_in

_SANDBOX = ["--option", "sandbox", "true", "--option", "sandbox-fallback", "false"]


class Hashes(NamedTuple):
    architecture: str
    nix: str
    make: str


def check_same_bytes(root: Path, targets: list[str]) -> None:
    """Of all targets if none is named. Leaves this process without CC and the user's cache."""
    if not shutil.which("nix"):
        raise BadInput("This check needs Nix. Install it; Debian and Ubuntu call it nix-bin.")
    with tempfile.TemporaryDirectory(prefix="osmeter-check-nix-") as folder:
        work = Path(folder).resolve()
        flake.copy_flake(root, work / "sources")
        os.environ.update(XDG_CACHE_HOME=str(work / "cache"), CC="")
        judge(_build_both_ways(work / "sources", work, targets))


def judge(builds: Iterable[Hashes]) -> None:
    differing = []
    for architecture, nix, make in builds:
        print(f"{architecture:8} nix   {nix}\n{architecture:8} make  {make}", flush=True)
        if nix != make:
            differing.append(architecture)
    if differing:
        raise Finding(f"Nix and make built different bytes for {' and '.join(differing)}.")
    print("Nix and make built the same bytes.")


def _why_not_nixpkgs(root: Path) -> str | None:
    if reason := flake.why_nix_is_unusable():
        return reason
    command = [*flake.NIX, "flake", "archive", *flake.GIVE_UP_EARLY, "path:."]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    return f"it cannot be fetched: {flake.last_error(done.stderr)}" if done.returncode else None


def _build_both_ways(root: Path, work: Path, targets: list[str]) -> Iterator[Hashes]:
    toolchain = read_toolchain(root)
    if reason := _why_not_nixpkgs(root):
        print(f"nixpkgs: a stand-in, not the real one ({reason})")
        options, store = prepare_stand_in(work), work / "store"
        add_compiler_wheel(toolchain, work)
    else:
        print("nixpkgs: the real one, as flake.lock names it")
        options, store = [], Path("/")
    print("Each build starts with an empty cache, and takes about a minute.", flush=True)
    for architecture in [toolchain.target(name) for name in targets] or toolchain.targets:
        binary = flake.build_flake(root, architecture, work / architecture, [*_SANDBOX, *options])
        program = (store / binary.relative_to("/")).read_bytes()
        by_make = build_binary(architecture, builder="make", root=root)
        yield Hashes(architecture, hashlib.sha256(program).hexdigest(), by_make.sha256)
