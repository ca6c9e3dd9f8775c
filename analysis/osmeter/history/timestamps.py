"""Which nights' dates can be trusted. A wrong clock must not decide which night is the last."""

import itertools
import statistics
from datetime import datetime, timedelta

from osmeter.history.nights import Night
from osmeter.history.tracker import LASTING_NIGHTS

_SLACK = timedelta(days=1)  # between the runner's clock and ours
_NEXT_NIGHT = timedelta(days=2)
_SHORTEST_BREAK = timedelta(days=14)
_BREAK_IN_GAPS = 5  # for a job that runs less often than nightly


def newest_plausible(nights: list[Night], now: datetime) -> datetime:
    """Dates are trusted up to one that jumps into the future. `nights` are oldest first."""
    for before, after in itertools.pairwise(night.started for night in nights):
        if nights[0].started <= now + _SLACK < after and after - before > _NEXT_NIGHT:
            return before
    return nights[-1].started


def split_misdated(nights: list[Night], present: datetime) -> tuple[list[Night], list[Night]]:
    """The nights to judge, and those dated after `present`, which stay only if they are most."""
    earlier = [night for night in nights if night.started <= present]
    later = [night for night in nights if night.started > present]
    return earlier if len(earlier) >= len(later) else [*nights], later if earlier else []


def after_a_break(nights: list[Night]) -> list[Night]:
    """The last night or two, if a long break comes before them: their dates may be wrong too."""
    gaps = [after.started - before.started for before, after in itertools.pairwise(nights)]
    usual = statistics.median_low(gaps or [_SLACK])
    for count in range(min(len(gaps), LASTING_NIGHTS - 1), 0, -1):
        if gaps[-count] > max(_SHORTEST_BREAK, _BREAK_IN_GAPS * usual):
            return nights[-count:]
    return []
