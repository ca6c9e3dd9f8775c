"""Runs Nix with no network: a store in a folder, and a small stand-in for nixpkgs."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from osmeter.build.toolchain import Toolchain
from osmeter.build.zig import pip_command, write_requirement
from osmeter.catalog.tools import tools
from osmeter.errors import BadInput, BrokenRun


def prepare_stand_in(work: Path) -> list[str]:
    """The options that make a `nix` command use a store and a stand-in under `work`."""
    busybox = shutil.which("busybox")
    if not busybox or b"/ld-" in Path(busybox).read_bytes()[:1024]:
        raise BadInput("The stand-in for nixpkgs needs a static busybox. Install busybox-static.")
    nixpkgs = work / "nixpkgs"
    shutil.copytree(Path(__file__).with_name("stand-in"), nixpkgs)
    packages = [tool.nixpkgs for tool in tools().values() if tool.nixpkgs]
    (nixpkgs / "tools.json").write_text(json.dumps(packages))
    (nixpkgs / "busybox").mkdir()
    shutil.copy(busybox, nixpkgs / "busybox" / "busybox")
    return [*store_options(work), "--override-input", "nixpkgs", f"path:{nixpkgs}"]


def store_options(work: Path) -> list[str]:
    return [
        *("--store", str(work / "store")),
        *("--option", "substituters", ""),
        *("--option", "build-users-group", ""),
    ]


def add_compiler_wheel(toolchain: Toolchain, work: Path) -> None:
    """Nix finds it by its name and hash, and so has nothing to fetch."""
    pip = pip_command()
    if not pip:
        raise BadInput("The stand-in for nixpkgs needs pip to fetch the compiler. Install it.")
    with tempfile.TemporaryDirectory(dir=work) as folder:
        requirement = Path(folder, "requirement.txt")
        write_requirement(toolchain, requirement)
        _run([*pip, "download", "--quiet", "--no-deps", "-r", str(requirement), "-d", folder])
        (wheel,) = Path(folder).glob("*.whl")
        _run(["nix-store", *store_options(work), "--add-fixed", "sha256", str(wheel)])


def _run(command: list[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise BrokenRun(f"Could not put the compiler in the Nix store:\n{done.stderr.strip()}")
