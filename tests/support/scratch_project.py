"""A copy of the project to add files to, whose own code then builds, measures and derives."""

import os
import shutil
import subprocess
import sys

from osmeter.build.flake import copy_flake
from osmeter.locations import project_root

_MEASURE = """
import os, pathlib, sys
from osmeter.build.compile import build_binary
from tests.support.sealed import sealed_bundle
binary = build_binary(os.uname().machine, builder="make").path
sealed_bundle(binary, pathlib.Path("bundle").absolute(), experiments=sys.argv[1:], passes=[1])
"""


class ScratchProject:
    def __init__(self, root):
        self.root, self.package = root, root / "analysis" / "osmeter"
        for name in ("analysis", "scripts"):
            shutil.copytree(project_root() / name, root / name)
        copy_flake(project_root(), root)

    def python(self, *arguments):
        path = os.pathsep.join(map(str, [self.package.parent, project_root()]))
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=self.root,
            env=os.environ | {"PYTHONPATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def osmeter(self, *arguments):
        return self.python("-m", "osmeter", *arguments)

    def measure(self, *experiments):
        (self.root / "bundle").mkdir()
        self.python("-c", _MEASURE, *experiments)
        return self.root / "bundle"
