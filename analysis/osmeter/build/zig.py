"""Puts the pinned compiler in the user's cache, by way of the user's own package installer."""

import fcntl
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

from osmeter.build.toolchain import Toolchain
from osmeter.errors import BrokenRun
from osmeter.locations import cache_dir

_PIP_INSTALL = ["install", "--no-cache-dir", "--no-compile", "--no-user", "--no-input"]


def zig_folder(toolchain: Toolchain) -> Path:
    return cache_dir() / f"ziglang-{toolchain.ziglang}"


def zig_environment() -> dict[str, str]:
    """Only these: clang would take more headers from CPATH and its kin, and change the bytes."""
    objects = str(cache_dir() / "zig-cache")
    return {"ZIG_GLOBAL_CACHE_DIR": objects, "ZIG_LOCAL_CACHE_DIR": objects, "PATH": os.defpath}


def ensure_zig(toolchain: Toolchain, announce: Callable[[str], None]) -> Path:
    """The path of the `zig` program, which is fetched on first use."""
    folder = zig_folder(toolchain)
    program = folder / "zig"
    if not program.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with folder.with_name("ziglang.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not program.exists():
                announce(f"fetching the pinned compiler, zig {toolchain.ziglang} (100 MB, once)")
                _install(toolchain, folder)
    return program


def write_requirement(toolchain: Toolchain, path: Path) -> None:
    """With every platform's hash: the installer picks this machine's wheel and checks it."""
    hashes = " ".join(f"--hash=sha256:{wheel.sha256}" for wheel in toolchain.wheels.values())
    path.write_text(f"ziglang=={toolchain.ziglang} {hashes}\n")


def pip_command() -> list[str] | None:
    """A pip that runs here, even in an environment made without one."""
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    bundled = Path(sysconfig.get_path("stdlib"), "ensurepip", "_bundled")
    for folder in (bundled, sysconfig.get_config_var("WHEEL_PKG_DIR")):
        if folder and (wheels := sorted(Path(folder).glob("pip-*.whl"))):
            return [sys.executable, str(wheels[-1] / "pip")]
    program = shutil.which("pip3") or shutil.which("pip")
    return [program] if program else None


def _installer() -> list[str]:
    """uv and pip are configured apart, so prefer the one that made this environment."""
    settings = Path(sys.prefix, "pyvenv.cfg")
    made_by_uv = settings.exists() and "\nuv = " in settings.read_text()
    uv, pip = shutil.which("uv"), pip_command()
    if uv and (made_by_uv or not pip):
        return [uv, "pip", "install", "--no-cache", "--python", sys.executable]
    if pip:
        return [*pip, *_PIP_INSTALL]
    raise BrokenRun(
        "Fetching the pinned compiler needs pip or uv, and neither is here. "
        "Install one, or compile with your own compiler by setting CC."
    )


def _install(toolchain: Toolchain, folder: Path) -> None:
    """Unpacks beside `folder` and renames, so that an interrupted fetch is never used."""
    staging = folder.with_name("ziglang.partial")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    try:
        write_requirement(toolchain, staging / "requirement.txt")
        pinned = ["--no-deps", "--only-binary", ":all:", "--require-hashes"]
        done = subprocess.run(
            [*_installer(), "--quiet", *pinned, "-r", "requirement.txt", "--target", "unpacked"],
            cwd=staging,
            env=os.environ | {"TMPDIR": str(staging), "PIP_REQUIRE_VIRTUALENV": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode != 0:
            raise BrokenRun(
                f"Could not fetch the pinned compiler, ziglang {toolchain.ziglang}:\n"
                f"{done.stderr.strip()}\nCheck the network, the installer's package index and the "
                f"free space in {folder.parent}, or compile with your own compiler by setting CC."
            )
        shutil.rmtree(folder, ignore_errors=True)
        (staging / "unpacked" / "ziglang").rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
