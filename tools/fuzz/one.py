"""Runs one Python target under atheris: `python -m tools.fuzz.one NAME CORPUS|INPUT [FLAG ...]`."""

import sys
import tempfile
from pathlib import Path

import atheris

name, place, *flags = sys.argv[1:]
# libFuzzer never returns, so the caller clears up, by way of TMPDIR.
scratch = Path(tempfile.mkdtemp(prefix="osmeter-fuzz-"))

with atheris.instrument_imports(include=["osmeter", "tarfile"], enable_loader_override=False):
    from tools.fuzz.python_targets import make_target

    target = make_target(name, scratch)
    for number, seed in enumerate(target.seeds):
        target.feed(seed, limit_cpu_s=600)  # which also brings in what is imported lazily
        if Path(place).is_dir():
            Path(place, f"seed{number}").write_bytes(seed)

atheris.Setup([sys.argv[0], place, *flags], target.feed)
atheris.Fuzz()
