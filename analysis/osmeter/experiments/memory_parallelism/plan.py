"""Gives each series a buffer that is in RAM, on huge pages if the host has them."""

from osmeter.catalog.facts import Facts
from osmeter.catalog.formula import Candidate, least, most, negate, only_if
from osmeter.experiments.memory_latency.plan import has_huge_pages

_MIB = 2**20


def adapt(series: list[Candidate], facts: Facts) -> list[Candidate]:
    cache, huge = facts.largest_cache_bytes, has_huge_pages(facts)
    size = least(most(256 * _MIB, 4 * cache), facts.usable_bytes // 3 // _MIB * _MIB)
    # A guessed cache sets the size, but is no evidence against it.
    known = cache * (facts.caches_are_real & (facts.l3_bytes > 0))
    return [
        only_if(condition, params | {"size": size, "cache": known, "pages": pages})
        for params in series
        for pages, condition in (("huge", huge), ("base", negate(huge)))
    ]
