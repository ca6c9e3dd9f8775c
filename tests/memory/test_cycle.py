"""The order in which the latency benchmark loads its cache lines."""

import platform
import subprocess
from pathlib import Path

import numpy as np
import pytest

from osmeter.build.toolchain import read_toolchain
from osmeter.build.zig import ensure_zig, zig_environment
from tests.support.bench import ROOT


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    probe = tmp_path_factory.mktemp("cycle") / "probe"
    toolchain = read_toolchain(ROOT)
    sources = [Path(__file__).with_name("cycle_probe.c"), "memory/cycle.c"]
    command = [ensure_zig(toolchain, print), "cc", *toolchain.pinned_flags(platform.machine())]
    subprocess.run(
        [*command, *sources, "-o", probe], cwd=ROOT / "bench-src", env=zig_environment(), check=True
    )
    return lambda lines: np.frombuffer(subprocess.check_output([probe, str(lines)]), np.uint32)


@pytest.mark.parametrize(
    ("lines", "laps"), [(16, 8), (88, 8), (1025, 8), (2**17, 8), (300_000, 3), (2**20 + 1, 1)]
)
def test_each_lap_visits_every_line_once(walk, lines, laps):
    assert (np.sort(walk(lines).reshape(laps, lines)) == np.arange(lines)).all()


@pytest.mark.parametrize("lines", [1024, 22_528])
def test_the_line_that_came_next_before_does_not_come_next_again(walk, lines):
    loads = walk(lines).astype(np.int64)
    steps = loads * lines + np.roll(loads, -1)
    assert len(np.unique(steps)) > 0.98 * 8 * lines


def test_no_stride_is_common(walk):
    strides = np.diff(walk(22_528).astype(np.int64))
    assert np.unique(strides, return_counts=True)[1].max() < len(strides) / 1000
