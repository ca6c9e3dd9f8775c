"""The order of the reads, as strace sees it."""

import re
from itertools import pairwise

from tests.support.network import require
from tests.support.storage import MIB, disk_bench  # noqa: F401

BLOCKS = 3 * MIB // 4096  # not a power of two


def blocks_read(bench, order, seed=1):
    require("strace")
    trace = bench.folder / "trace"
    prefix = ["strace", "-f", "--seccomp-bpf", "-s", "0", "-e", "trace=pread64", "-o", trace]
    series = [{"order": order, "size": 3 * MIB, "ms": 60000}]
    bench.run("file_read", series, prefix=prefix, seed=seed)
    return [int(offset) / 4096 for offset in re.findall(r"4096, (\d+)", trace.read_text())]


def test_a_sequential_walk_meets_each_block_once_in_order(bench):
    blocks = blocks_read(bench, "sequential")
    assert blocks == [(blocks[0] + step) % BLOCKS for step in range(BLOCKS)]


def test_a_random_walk_meets_each_block_once_with_no_pattern(bench):
    blocks = blocks_read(bench, "random")
    assert sorted(blocks) == list(range(BLOCKS))
    jumps = [after - before for before, after in pairwise(blocks)]
    assert len(set(jumps)) > BLOCKS / 2
    # Two uniform points on a line lie a third of its length apart, on average.
    assert 0.3 < sum(map(abs, jumps)) / len(jumps) / BLOCKS < 0.37
    assert blocks_read(bench, "random", seed=2) != blocks
