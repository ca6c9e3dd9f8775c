"""Latency curves of machines whose caches are known."""

import random

from osmeter.catalog.plan import sweep

KIB, MIB = 2**10, 2**20
DESKTOP = [(32 * KIB, 1.1), (256 * KIB, 3.3), (8 * MIB, 11.6)], 47
SERVER = [(48 * KIB, 1.6), (2 * MIB, 5.3), (36 * MIB, 33)], 125
GUEST = [(32 * KIB, 1.3), (512 * KIB, 4), (6 * MIB, 18)], 170
NO_L3 = [(64 * KIB, 1.5), (1 * MIB, 4.5)], 110


def curve(machine, *, seed=0, noise=0.0, sharpness=4, tlb=(), top=512 * MIB, per_doubling=2):
    """Each cache catches a share of the loads that falls off round its size."""
    generator = random.Random(seed)
    caches, ram_ns = machine
    points = {}
    for size in sweep(4 * KIB, top, per_doubling):
        ns, missing = 0.0, 1.0
        for capacity, cache_ns in caches:
            hits = min(1.0, (capacity / size) ** sharpness)
            ns, missing = ns + missing * hits * cache_ns, missing * (1 - hits)
        ns += missing * ram_ns + sum(cost * max(0, 1 - reach / size) for reach, cost in tlb)
        points[size] = ns * generator.lognormvariate(0, noise)
    return points
