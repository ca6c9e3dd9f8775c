"""How far apart two figures of one row may be and still agree."""

import bisect
from collections import defaultdict

from osmeter.catalog.spec import Metric
from osmeter.compare.sides import Entry, Side
from osmeter.params import format_params


def relative_margin(metric: Metric, sides: list[tuple[Side, Entry]]) -> float:
    """For a size that is read off a curve, one step of the coarser of the two grids."""
    steps = [_grid_step(side, metric.grid, entry) for side, entry in sides if metric.grid]
    return max(filter(None, steps), default=metric.margin)


def _grid_step(side: Side, curve: str, entry: Entry) -> float | None:
    curves: dict[str, set[int]] = defaultdict(set)
    for point in side.entries.values():
        size = point.params.get("size")
        if point.metric == curve and isinstance(size, int) and size > 0:
            curves[format_params({**point.params, "size": 0})].add(size)
    sizes = sorted(max(curves.values(), key=len, default=()))
    above = bisect.bisect_right(sizes, entry.value or 0)
    return sizes[above] / sizes[above - 1] - 1 if 0 < above < len(sizes) else None
