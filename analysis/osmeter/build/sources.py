"""Which files the benchmark is built from. nix/bench.nix chooses the same ones."""

from pathlib import Path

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
