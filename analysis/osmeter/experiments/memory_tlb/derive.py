"""What spreading the lines over pages adds to a load, and where that steps up."""

import math
import operator
import statistics
from collections.abc import Iterator
from dataclasses import replace

from osmeter.derive import declared
from osmeter.derive.evidence import attest, unavailable
from osmeter.derive.figure import Figure, combine
from osmeter.derive.measured import Gap, Measured
from osmeter.experiments.memory_latency import levels

_MISSING_AT = {"L1": 352, "L2": 16384}  # entries
_PLATEAU_WITHIN = {1: 32, 2: 1024}  # entries
_OFF_PLATEAU = 1.4

Points = dict[int, Figure]  # by entries


def _median(figure: Figure) -> float:
    return statistics.median(figure.rounds.values())


def end_of(level: str, curve: levels.Curve) -> float:
    """The entries at which a curve of latency leaves the level's plateau, or NaN."""
    for found in levels.find_levels(curve, _PLATEAU_WITHIN):
        plateau_ns = statistics.median(curve[entries] for entries in found.sizes)
        if found.name == level and (end := levels.crossing(curve, _OFF_PLATEAU * plateau_ns)):
            return end.size
    return math.nan


def _reach(level: str, base: Points, packed: Points) -> Figure:
    """In entries, from the quickest batches: whatever shares a TLB only makes it look smaller."""
    entries = [
        n for n in sorted(base.keys() & packed.keys()) if base[n].rounds and packed[n].rounds
    ]
    quickest = [
        replace(point, rounds={sample.round: sample["quickest_ns"] for sample in point.samples})
        for point in (side[n] for n in entries for side in (base, packed))
    ]

    def end(*ns: float) -> float:
        """Of the curve as it would be if every load hit the first cache."""
        pairs = zip(entries, ns[::2], ns[1::2], strict=True)
        return end_of(level, {n: ns[1] + max(0, apart - close) for n, apart, close in pairs})

    reach = combine("memory.tlb.reach", {"level": level}, quickest or [*base.values()], end)
    reach.rounds = {at: round(n) for at, n in reach.rounds.items() if n > 0}
    if entries and not reach.rounds:
        reach.gap = Gap("skipped", f"the curve shows no end of the {level} TLB")
    return reach


def _against_huge_pages(miss: Figure, huge: Figure | None, packed: Figure, guest: bool) -> None:
    if not huge or not huge.rounds or any(check.verdict == "fail" for check in huge.checks):
        unavailable(miss, "huge_pages", "no huge pages were to be had")
        return
    left = (_median(huge) - _median(packed)) / (_median(miss) or math.inf)
    found = f"on huge pages {max(0, left):.0%} of the cost is left"
    cause = "the host may back them with small ones" if guest else "it may not be the TLB's"
    attest(
        miss,
        "huge_pages",
        left <= 0.5,
        otherwise=f"{found}, so {cause}",
        miss="inconclusive" if guest else "fail",
        remark=found,
    )


def derive(measured: Measured) -> Iterator[Figure]:
    points = [*declared.derive(measured)]
    yield from points
    base, huge, packed = (
        {int(p.params["entries"]): p for p in points if p.params["layout"] == layout}
        for layout in ("base", "huge", "packed")
    )
    for level, at in _MISSING_AT.items() if base else ():
        reach = _reach(level, base, packed)
        miss = Figure("memory.tlb", {"level": level})
        miss.gap = Gap("skipped", f"it needs walks of {at:,} pages, and the memory for them")
        if at in base and at in packed:
            miss = combine(miss.metric, miss.params, [base[at], packed[at]], operator.sub)
        if miss.rounds:
            _against_huge_pages(miss, huge.get(at), packed[at], measured.machine.is_guest())
        if miss.rounds and reach.rounds:
            held = f"this level holds {_median(reach):,.0f} pages, and {at:,} were in use"
            past = at >= _OFF_PLATEAU * _median(reach)
            attest(miss, "past_reach", past, otherwise=f"{held}, so many still hit", remark=held)
        page_bytes = measured.machine.memory.page_bytes or 4096
        yield replace(reach, rounds={when: n * page_bytes for when, n in reach.rounds.items()})
        yield miss
