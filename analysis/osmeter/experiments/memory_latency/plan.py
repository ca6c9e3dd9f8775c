"""Fits the sweep to the host's last cache, memory and huge page setting."""

from osmeter.catalog.facts import Facts
from osmeter.catalog.formula import (
    ABSENT,
    Candidate,
    Number,
    condition_of,
    equal,
    known_or,
    least,
    most,
    negate,
    number,
    only_if,
    where,
)
from osmeter.catalog.spec import OFTEN

_KIB = 1024
_USUAL_L1_BYTES, _USUAL_L2_BYTES = 32 * 2**10, 2**20
_FEWEST_HUGE_PAGES = 16  # in the host's memory; of fewer, hardly one is free and whole


def has_huge_pages(facts: Facts) -> Number:
    # One table's worth: 512 MiB where pages are 64 KiB.
    huge_bytes = facts.page_bytes * facts.page_bytes // 8
    fit_in = known_or(facts.total_bytes, 2**40) >= _FEWEST_HUGE_PAGES * huge_bytes
    return facts.huge_pages & fit_in


def adapt(series: list[Candidate], facts: Facts) -> list[Candidate]:
    huge = has_huge_pages(facts)
    as_written = [only_if(huge, params) for params in series]
    on_base_pages = [only_if(negate(huge), params | {"pages": "base"}) for params in series]
    return _sweep(as_written, facts) + _sweep(on_base_pages, facts)


def _sweep(series: list[Candidate], facts: Facts) -> list[Candidate]:
    kept, taken = [], dict[tuple[object, ...], Number]()
    for params in series:
        size, up_to = int(params["size"]), int(params.pop("up_to", 0))
        wanted = size <= facts.usable_bytes // 3  # a round may hold a buffer of each page size
        if up_to:
            wanted &= size < 2 * up_to * facts.largest_cache_bytes
        walk = params["pattern"], params["pages"], params.get("stride"), size
        kept.append(only_if(wanted & negate(taken.get(walk, 0)), params))
        taken[walk] = wanted | taken.get(walk, 0)
    for pages in dict.fromkeys(params["pages"] for params in kept):
        alike = [params for params in kept if params["pages"] == pages]
        span = most(*(number(params, "size") * condition_of(params) for params in alike))
        for params in alike:
            params["span"] = span
    _visit_each_level(kept, facts)
    return kept


def _nearest_size(series: list[Candidate], aim_squared_kib: Number) -> Number:
    """On a log scale, where of two sizes the larger is nearer if their product is below that."""
    nearest: Number = 0
    for params in sorted(series, key=lambda params: int(params["size"])):
        size = number(params, "size")
        is_nearer = nearest // _KIB * (size // _KIB) < aim_squared_kib
        nearest = where(condition_of(params) & is_nearer, size, nearest)
    return nearest


def _visit_each_level(series: list[Candidate], facts: Facts) -> None:
    """Marks the size that lies well inside each level, going by the kernel's sizes."""
    random = [params for params in series if params["pattern"] == "random"]
    curve = [params for params in random if params["pages"] == "huge"] or random
    l1 = known_or(facts.caches_are_real * facts.l1_bytes, _USUAL_L1_BYTES) // _KIB
    l2 = known_or(facts.caches_are_real * facts.l2_bytes, _USUAL_L2_BYTES) // _KIB
    last = facts.largest_cache_bytes // _KIB
    in_l2 = most(l2 // 4, 2 * l1)
    aims = l1 * l1 // 4, in_l2 * in_l2, l2 * least(16 * l2, last), 16 * last * last
    sizes = [_nearest_size(curve, aim_squared_kib) for aim_squared_kib in aims]
    for params in curve:
        visited = most(*(equal(size, number(params, "size")) for size in sizes))
        params["per_pass"] = where(visited, ABSENT, number(params, "per_pass", ABSENT))
        params[OFTEN] = where(visited, 1, number(params, OFTEN, ABSENT))
