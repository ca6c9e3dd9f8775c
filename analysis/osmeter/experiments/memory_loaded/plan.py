"""The walk's buffer is that of memory_parallelism, and the readers share as much again."""

from osmeter.catalog.facts import Facts
from osmeter.catalog.formula import Candidate, least, most, number
from osmeter.experiments.memory_parallelism import plan

# A group of cores may have a last cache of its own, so even one of many shares is large.
_LEAST_SHARE_BYTES = 64 * 2**20


def _with_share(params: Candidate, facts: Facts) -> Candidate:
    readers = most(1, (number(params, "threads") if "threads" in params else facts.cpus) - 1)
    wanted = most(_LEAST_SHARE_BYTES, number(params, "size") // readers)
    return params | {"share": least(wanted, facts.usable_bytes // 3 // readers)}


def adapt(series: list[Candidate], facts: Facts) -> list[Candidate]:
    return [_with_share(params, facts) for params in plan.adapt(series, facts)]
