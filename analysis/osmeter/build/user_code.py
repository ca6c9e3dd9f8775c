"""Builds the benchmark with users' own experiments in it."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from osmeter.build.compile import BuildRecord, build_binary
from osmeter.build.flake import copy_flake
from osmeter.build.provenance import read_source
from osmeter.errors import BadInput, BrokenRun
from osmeter.locations import experiments_dir, project_root


def build_with(
    folders: Sequence[Path],
    architecture: str,
    out_dir: Path | None = None,
    *,
    builder: str | None = None,
    name: str | None = None,
    announce: Callable[[str], None] = lambda _: None,
) -> BuildRecord:
    """As `build_binary`, in a copy of the sources that has the folders among its experiments.

    So Nix can build it too, and the bytes do not depend on where the folders are.
    """

    def build(root: Path) -> BuildRecord:
        return build_binary(
            architecture, out_dir, builder=builder, name=name, root=root, announce=announce
        )

    if not folders:
        return build(project_root())
    with tempfile.TemporaryDirectory(prefix="osmeter-") as scratch:
        root = Path(scratch).resolve()
        copy_flake(project_root(), root)
        for folder in folders:
            (experiments_dir(root) / folder.name).mkdir(parents=True)
            for path in [*folder.glob("[!.]*.[ch]"), folder / "spec.yml"]:
                shutil.copyfile(path, experiments_dir(root) / folder.name / path.name)
        try:
            record = build(root)
        except BrokenRun as error:
            raise _with_true_paths(error, folders) from None
    source = read_source(project_root())
    return replace(record, source_commit=source.commit, source_dirty=source.dirty)


def _with_true_paths(error: BrokenRun, folders: Sequence[Path]) -> BadInput | BrokenRun:
    output = text = str(error).partition("\n")[2]
    for folder in folders:
        text = text.replace(f"../analysis/osmeter/experiments/{folder.name}/", f"{folder}/")
    return error if text == output else BadInput(f"Your experiment did not compile:\n{text}")
