"""Leaves out the walks that the host has no memory or no huge pages for."""

from osmeter.catalog.facts import Facts
from osmeter.catalog.formula import Candidate, number, only_if
from osmeter.experiments.memory_latency.plan import has_huge_pages


def adapt(series: list[Candidate], facts: Facts) -> list[Candidate]:
    fitting = [
        only_if(number(params, "entries") * facts.page_bytes <= facts.usable_bytes // 3, params)
        for params in series
    ]
    return [only_if(has_huge_pages(facts), s) if s["layout"] == "huge" else s for s in fitting]
