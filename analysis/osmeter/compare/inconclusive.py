"""What an inconclusive row does establish, and what would settle it, in words."""

import math

from osmeter.compare.interval import MOST_RUNS_ADVISED
from osmeter.derive.stats.ratio import Estimate
from osmeter.units import format_quantity


def _percent(log_gap: float, upwards: bool) -> str:
    """Rounded outwards, so that the claim stays true."""
    percent = 100 * math.expm1(min(abs(log_gap), 30))
    scale = 10 if percent < 10 else 1
    rounded = (math.ceil if upwards else math.floor)(round(percent * scale, 6)) / scale
    return f"{rounded:,.1f}".removesuffix(".0") + "%"


def direction(larger: bool, unit: str) -> str:
    if unit not in ("ns", "B/s"):
        return "larger" if larger else "smaller"
    return "slower" if larger == (unit == "ns") else "faster"


def established(estimate: Estimate, unit: str, relative: bool) -> str:
    """Gaps are the larger figure over the smaller, as margins are."""
    low, high = estimate.low or 0, estimate.high or 0
    near, far = sorted((abs(low), abs(high)))
    if relative:
        least, most = _percent(near, upwards=False), _percent(far, upwards=True)
    else:
        least, most = (format_quantity(end, unit) for end in (near, far))
    if low <= 0 <= high:
        return f"within {most}"
    return f"B {direction(low > 0, unit)} by {least} to {most}"


def to_settle(runs: int | None) -> str:
    if runs is None:
        return f"another margin, or over {MOST_RUNS_ADVISED} runs a side"
    return f"about {runs} runs a side"
