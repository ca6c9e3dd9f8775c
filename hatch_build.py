"""Packs what a run needs beside the Python code, and stamps each package with its source."""

import os
import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def _files_under(folder: Path) -> list[Path]:
    found = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return [path for path in found if path.suffix != ".pyc"]


class ProjectFilesHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":  # it runs from the checkout, which has all of this
            return
        root = Path(self.root)
        provenance = runpy.run_path(str(root / "analysis/osmeter/build/provenance.py"))
        stamp = Path(self._scratch.name, provenance["STAMP"])
        stamp.write_text(provenance["stamp_text"](root))
        prefix = "osmeter/project/" if self.target_name == "wheel" else ""
        included = build_data["force_include"]
        included[str(stamp)] = prefix + stamp.name
        for name in self.config["project-files"]:
            # Links to folders are left out: `osmeter run` tells Ansible where those are.
            for path in filter(Path.is_file, [root / name, *_files_under(root / name)]):
                included[str(path)] = prefix + str(path.relative_to(root))

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
