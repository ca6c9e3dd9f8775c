import pytest

from osmeter.bundle.machine import Disk, Machine, Memory
from osmeter.catalog.discovery import specs
from osmeter.catalog.estimate import seconds, space_bytes

MIB, GIB = 2**20, 2**30


def host(memory_gib=64, **disk):
    return Machine(host="", memory=Memory(total_bytes=memory_gib * GIB), disk=Disk(**disk))


def test_the_space_asked_for_counts_each_file_once_and_each_readers_own():
    assert space_bytes("quick", [], host()) == 0
    assert space_bytes("quick", ["page_fault"], host()) == 320 * MIB
    assert space_bytes("quick", ["page_fault", "file_read"], host()) < 2 * 320 * MIB
    assert space_bytes("quick", ["contention"], host()) == 16 * 40 * MIB


@pytest.mark.parametrize(
    ("memory_gib", "cache_limit", "file_gib"),
    [(1, None, 1.25), (256, None, 4), (2048, None, 12), (256, 8 * GIB, 12), (2, 4 * GIB, 2.5)],
)
def test_the_file_caches_space_follows_the_memory_or_the_limit(memory_gib, cache_limit, file_gib):
    needed = space_bytes("full", ["file_cache"], host(memory_gib), cache_limit)
    assert needed == file_gib * GIB * 1.25


def test_the_file_caches_time_grows_with_the_memory_and_stays_under_five_minutes():
    times = [seconds("file_cache", "full", host(gib)) for gib in (1, 16, 4096)]
    assert times[0] < times[1] < times[2] < 300


def test_only_a_disk_that_really_rotates_adds_time():
    budget = specs()["file_read"].profiles["full"]
    usual_s = budget.seconds + budget.visit_seconds
    assert (
        seconds("file_read", "full", host(rotational=True, bus="SATA")) > usual_s + budget.seconds
    )
    assert seconds("file_read", "full", host(rotational=True, bus="virtio")) == usual_s
    assert seconds("memory_latency", "full", host(rotational=True)) == seconds(
        "memory_latency", "full", host(rotational=False)
    )
