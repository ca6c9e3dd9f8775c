"""What the pinned compiler makes of a timed loop."""

import re
import subprocess

import pytest

from osmeter.build.toolchain import read_toolchain
from osmeter.build.zig import ensure_zig, zig_environment
from tests.support.bench import ROOT

each_architecture = pytest.mark.parametrize("architecture", ["x86_64", "aarch64"])


def assembly(source, architecture, folder):
    """Each function's instructions, from the pinned compiler with the pinned flags."""
    toolchain = read_toolchain(ROOT)
    flags = [f for f in toolchain.pinned_flags(architecture) if f not in ("-s", "-static")]
    command = [ensure_zig(toolchain, print), "cc", *flags, "-g0", "-w", "-S", source]
    output = folder / "out.s"
    subprocess.run([*command, "-o", output], cwd=ROOT / "bench-src", env=zig_environment())
    return dict(re.findall(r"^(\w+):(.*?)^\.Lfunc_end", output.read_text(), re.M | re.S))


def jumps_back(code):
    return re.search(r"^(\.LBB\w+):.*^\t[^#/\n]*\s\1$", code, re.M | re.S) is not None
