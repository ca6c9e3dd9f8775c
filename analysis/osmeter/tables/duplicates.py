"""Checks figures against one another: those that mean the same, and the points of a sweep."""

import math
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from osmeter.params import row_name
from osmeter.readings import Figure, Reading, line_of

_SAME_WITHIN = 0.02
_MOST_NAMED = 4


def settled(reading: Reading) -> Reading:
    """With at most one figure for each row of ours."""
    rows: dict[tuple[str, str], list[Figure]] = defaultdict(list)
    sweeps: dict[tuple[str, str], list[Figure]] = defaultdict(list)
    for figure in reading.rows:
        rows[figure.host, row_name(figure.metric, figure.params)].append(figure)
        if figure.metric in ("file.read", "file.cache.read") and "size" in figure.params:
            sweeps[figure.host, row_name(figure.metric, figure.params | {"size": 0})].append(figure)
    reasons = {id(figure): why for group in rows.values() for figure, why in _duplicates(group)}
    for sweep in filter(_grows_with_size, sweeps.values()):
        why = "it grows with the file's size, so it is the whole file's time and not a block's"
        reasons |= dict.fromkeys(map(id, sweep), why)
    unused = reading.unused + [f.unused(reasons[id(f)]) for f in reading.rows if id(f) in reasons]
    kept = [figure for figure in reading.rows if id(figure) not in reasons]
    return replace(reading, rows=kept, unused=sorted(unused, key=line_of))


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


def _grows_with_size(sweep: list[Figure]) -> bool:
    points = sorted((int(figure.params["size"]), figure.value) for figure in sweep)
    (small, first), (large, last) = points[0], points[-1]
    per_block = any("block" in figure.text.casefold() for figure in sweep)
    return not per_block and large >= 4 * small and last > first * (large / small) ** 0.75 > 0
