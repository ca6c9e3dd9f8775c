"""Which of two series of figures, taken by turns, varies more from run to run."""

import math
import statistics
from collections.abc import Sequence

from osmeter.derive.stats.interval import CONFIDENCE
from osmeter.derive.stats.ratio import Estimate
from tools.peers.outcome import Unmeasurable, from_logs


def spread(values: Sequence[float]) -> float:
    """The standard deviation of the logs, which is about that of the values over their mean."""
    return statistics.stdev(map(math.log, values))


def spread_ratio(ours: Sequence[float], theirs: Sequence[float]) -> Estimate:
    """The interval is a jackknife's over the turns. An F test would take timings to be normal."""
    from scipy.stats import t

    def log_ratio(left_out: int | None = None) -> float:
        a, b = (spread([v for i, v in enumerate(s) if i != left_out]) for s in (ours, theirs))
        if not a or not b:
            raise Unmeasurable("one side's figures are too coarse to show a spread")
        return math.log(a / b)

    count, whole = len(ours), log_ratio()
    error = math.sqrt((count - 1) * statistics.pvariance([log_ratio(i) for i in range(count)]))
    reach = float(t.ppf((1 + CONFIDENCE) / 2, count - 1)) * error
    return from_logs(Estimate(whole, whole - reach, whole + reach))
