"""The benchmark, built with a sanitizer's or a fuzzer's instrumentation."""

from collections.abc import Sequence
from pathlib import Path

from osmeter.build.compilers import run_compiler
from osmeter.build.toolchain import read_toolchain


def build_instrumented(command: Sequence[str], root: Path, binary: Path) -> Path:
    """`command` is the compiler, then its extra flags and sources."""
    # The sanitizers' runtimes need a dynamic program, and their reports need symbols.
    flags = [flag for flag in read_toolchain(root).flags if flag not in ("-s", "-static")]
    return run_compiler([command[0], *flags, "-g", "-Wno-error", *command[1:]], root, binary)
