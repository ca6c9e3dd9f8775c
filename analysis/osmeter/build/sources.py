"""Which files the benchmark is built from. nix/bench.nix chooses the same ones."""

import os
import re
from pathlib import Path

from osmeter.build.toolchain import read_toolchain
from osmeter.locations import experiments_dir


def files_under(root: Path, *names: str) -> dict[str, Path]:
    """The named files, and those in the named folders, by their paths from `root`."""
    paths = (path for name in names for path in (root / name, *(root / name).rglob("[!.]*")))
    return {path.relative_to(root).as_posix(): path for path in paths if path.is_file()}


def benchmark_sources(root: Path) -> dict[str, Path]:
    """bench-src/ and each experiment's C files, by their paths in a checkout."""
    folder = experiments_dir(root)
    return files_under(root, "bench-src") | {
        f"analysis/osmeter/experiments/{path.relative_to(folder).as_posix()}": path
        for path in folder.glob("*/[!.]*.[ch]")
        if not path.name.startswith("test_")
    }


def spec_files(root: Path) -> dict[str, Path]:
    """They say which experiments are for Linux alone."""
    paths = experiments_dir(root).glob("*/spec.yml")
    return {f"analysis/osmeter/experiments/{path.parent.name}/spec.yml": path for path in paths}


def compiled_files(root: Path, system: str = "linux") -> list[str]:
    """From bench-src/, and sorted as in nix/bench.nix, since their order decides the bytes."""
    systems, folder = read_toolchain(root).systems, root / "bench-src"
    others = {name for each in systems.values() for name in each.folders}
    left_out = {folder / "platform" / name for name in others - set(systems[system].folders)}
    if system != "linux":
        specs = spec_files(root).values()
        left_out |= {s.parent for s in specs if re.search(rb"^suite: *os", s.read_bytes(), re.M)}
    return sorted(
        os.path.relpath(path, folder)
        for path in benchmark_sources(root).values()
        if path.suffix in (".c", ".manifest") and path.parent not in left_out
    )
