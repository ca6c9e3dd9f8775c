"""`python -m tools.fixture BUNDLE`: keeps a smoke run as a bundle that later releases must open."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from osmeter.bundle.manifest import FORMAT
from osmeter.bundle.opening import Bundle, open_bundle
from osmeter.bundle.writing import write_machine
from osmeter.derive.seal import ANALYSIS_VERSION, seal
from osmeter.locations import project_root


def keep(source: Path) -> int:
    name = f"format{FORMAT}-analysis{ANALYSIS_VERSION:03}.tar.gz"
    fixture = project_root() / "tests" / "fixtures" / name
    if fixture.exists():
        sys.exit(f"{fixture} exists. Remove it only if no release has written such bundles.")
    with open_bundle(source) as bundle, tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(bundle.folder, Path(scratch, "copy")))
        for machine in Bundle(copy).machines.values():
            # Even redacted, these tell whose machine it was.
            machine.kernel_cmdline = None
            machine.kernel = machine.kernel and machine.kernel.partition("-")[0]
            write_machine(copy, machine)
        seal(copy)
        pack = [sys.executable, "-m", "osmeter", "pack", str(copy), "--redact", "-o", str(fixture)]
        return subprocess.run(pack).returncode


if __name__ == "__main__":
    sys.exit(keep(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
