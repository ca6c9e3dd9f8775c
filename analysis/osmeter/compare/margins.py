"""How far apart two figures of one row may be and still agree."""

import bisect
import re
import unicodedata
from collections import defaultdict

from osmeter.catalog.spec import Metric
from osmeter.compare.sides import Entry, Side
from osmeter.errors import BadInput
from osmeter.params import format_params

_PERCENTAGE = re.compile(r"(?:±|\+/?-|\+)? ?([0-9]*[.,]?[0-9]+|[0-9]+\.) ?(%|per ?cent|pct)?")
_LIKELY_RATIO = 1.5  # a bare number between 1 and this


def parse_margin(text: str) -> float:
    """`--within`, as a fraction."""
    found = _PERCENTAGE.fullmatch(" ".join(unicodedata.normalize("NFKC", text).lower().split()))
    percent = float(found[1].replace(",", ".")) if found else 0
    if not found or not 0 < percent <= 100:
        raise BadInput(f"--within is '{text}', but must be above 0% and at most 100%, such as 3%.")
    meant = None
    if re.fullmatch(r"[1-9][0-9]*,[0-9]{3}", found[1]):
        meant = percent * 1000
    elif not found[2] and percent != 1 and percent < _LIKELY_RATIO:
        meant = 100 * (percent % 1)
    if meant:
        raise BadInput(
            f"--within {text} could mean {meant:g}% or {percent:g}%. Write the one that you mean."
        )
    return percent / 100


def relative_margin(
    metric: Metric, sides: list[tuple[Side, Entry]], within: float | None = None
) -> float:
    """For a size that is read off a curve, at least one step of the coarser of the two grids."""
    steps = [_grid_step(side, metric.grid, entry) for side, entry in sides if metric.grid]
    own = max(filter(None, steps), default=metric.margin)
    return max(own, within or 0) if metric.grid else within or own


def _grid_step(side: Side, curve: str, entry: Entry) -> float | None:
    curves: dict[str, set[int]] = defaultdict(set)
    for point in side.entries.values():
        size = point.params.get("size")
        if point.metric == curve and isinstance(size, int) and size > 0:
            curves[format_params({**point.params, "size": 0})].add(size)
    sizes = sorted(max(curves.values(), key=len, default=()))
    above = bisect.bisect_right(sizes, entry.value or 0)
    return sizes[above] / sizes[above - 1] - 1 if 0 < above < len(sizes) else None
