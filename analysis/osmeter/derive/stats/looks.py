"""Shares a run's 5% chance of any wrong interval among its rows and the points where it may stop.

Bonferroni's bound holds however rows and looks depend on each other, and whatever decides to stop.
"""

import math

from osmeter.derive.stats.interval import CONFIDENCE, FEWEST_ROUNDS

_LAST_LOOKS_SHARE = 0.8  # a row that is hard to judge gets that far, and needs it most


def confidence_at(look: int, looks: int, rows: int) -> float:
    """For one row's interval at that look, counted from 1."""
    if looks == 1:
        share = 1.0
    else:
        share = _LAST_LOOKS_SHARE if look >= looks else (1 - _LAST_LOOKS_SHARE) / (looks - 1)
    return 1 - (1 - CONFIDENCE) * share / max(rows, 1)


def fewest_pairs(confidence: float) -> int:
    """With fewer, chance too often puts every pair on the same side of the truth."""
    return max(FEWEST_ROUNDS, math.ceil(math.log2(2 / (1 - confidence))))
