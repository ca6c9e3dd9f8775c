"""Settles rows that turn out to mean the same thing."""

import math
from collections import defaultdict
from collections.abc import Iterator

from osmeter.params import format_params, row_name
from osmeter.readings import Figure, Unused

_SAME_WITHIN = 0.02
_MOST_NAMED = 4


def drop_duplicates(results: list[Figure | Unused]) -> list[Figure | Unused]:
    """At most one figure for each row of ours, in the order given."""
    groups: dict[tuple[str, str, str], list[Figure]] = defaultdict(list)
    for result in results:
        if isinstance(result, Figure):
            groups[result.host, result.metric, format_params(result.params)].append(result)
    dropped = {id(figure): why for group in groups.values() for figure, why in _duplicates(group)}
    return [
        Unused(where=r.where, text=r.text, reason=dropped[id(r)]) if id(r) in dropped else r
        for r in results
    ]


def _duplicates(group: list[Figure]) -> Iterator[tuple[Figure, str]]:
    """The figure that took the fewest assumptions wins, unless its equals contradict it."""
    fewest = min(len(figure.remarks) for figure in group)
    plainest = [figure for figure in group if len(figure.remarks) == fewest]
    kept = plainest[0]
    row = row_name(kept.metric, kept.params)
    if all(math.isclose(f.value, kept.value, rel_tol=_SAME_WITHIN) for f in plainest):
        yield from ((f, f"{row} is taken from {kept.where}") for f in group if f is not kept)
        return
    places = list(dict.fromkeys(figure.where for figure in group))
    named = ", ".join(places[:_MOST_NAMED]) + (" and more" if places[_MOST_NAMED:] else "")
    yield from ((f, f"{row} has different figures in {named}; keep one") for f in group)
