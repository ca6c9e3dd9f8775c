"""A cross-check in pairs, for figures that swing with the machine from one second to the next.

The tool's series makes our own measurement next to each of the tool's, so a swing that meets both
drops out of their ratio. Rounds stay the unit: each gives the median of its pairs. A swing between
the two halves makes a wild ratio, so the interval is the median's, which one such cannot move.
"""

import math
import statistics
from collections import defaultdict
from dataclasses import replace

from osmeter.crosscheck_tools.refusal import Refused
from osmeter.derive.crosscheck import crosscheck, verdict_on
from osmeter.derive.figure import Figure, Reading
from osmeter.derive.measured import RoundId, Series
from osmeter.derive.stats.interval import summarise
from osmeter.derive.stats.ratio import Estimate


def crosscheck_in_pairs(
    figure: Figure,
    tool: Series | None,
    read: Reading,
    tolerance: float,
    *,
    beside: Reading,
    ours: list[float] | None = None,
) -> None:
    """As `crosscheck`. `beside` reads our half of a pair from the tool's sample.

    The row's own rounds are held against the tool too, and a failure there stands.
    """
    if tool is None or not figure.rounds:
        return
    one_a_round = list({sample.round: sample for sample in tool.samples}.values())
    crosscheck(figure, replace(tool, samples=one_a_round), read, tolerance, ours=ours)
    rounds = _pairs_by_round(tool, read, beside)
    if not rounds or figure.checks[-1].verdict == "fail":
        return
    log_ratios = [statistics.median(math.log(a / b) for a, b in pairs) for pairs in rounds]
    our_halves, their_halves = zip(*(pair for pairs in rounds for pair in pairs), strict=True)
    check = replace(
        figure.checks[-1],
        ours=statistics.median(our_halves),
        theirs=statistics.median(their_halves),
    )
    figure.checks[-1] = verdict_on(check, Estimate(*summarise(log_ratios)[:3]), tolerance)


def _pairs_by_round(
    tool: Series, read: Reading, beside: Reading
) -> list[list[tuple[float, float]]]:
    rounds: dict[RoundId, list[tuple[float, float]]] = defaultdict(list)
    for sample in tool.samples:
        try:
            pair = beside(sample), read(sample)
        except Refused:
            continue
        if sample["exit_status"] == 0 and all(0 < half < math.inf for half in pair):
            rounds[sample.round].append(pair)
    return list(rounds.values())
