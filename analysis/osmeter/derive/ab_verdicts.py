"""What an A/B run's tables say of each row: B over A, its interval, and a verdict."""

import math
import statistics
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from osmeter.bundle.manifest import AB, SIDE
from osmeter.bundle.rows import RoundRow, RowKey, SummaryRow
from osmeter.catalog.discovery import metric_of, spec_of
from osmeter.catalog.spec import Metric
from osmeter.derive.stats.looks import confidence_at, fewest_pairs
from osmeter.derive.stats.ratio import AbsoluteDifference, judge
from osmeter.derive.stats.signed_rank import centre
from osmeter.params import Params
from osmeter.units import Unit

Verdict = Literal["slower", "faster", "same", "inconclusive"]
Pairs = dict[tuple[int, int], tuple[float, float]]  # A's and B's value, by look and round
_NEAR_ZERO = 2  # times a metric's absolute margin


class Cost(Struct, kw_only=True):
    metric: str
    params: Params
    headline: bool
    ratio: float | None = None  # B over A
    low: float | None = None
    high: float | None = None
    verdict: Verdict = "inconclusive"
    unit: Unit
    a: float | None
    b: float | None
    difference: AbsoluteDifference | None = None  # in place of the ratio of a figure near zero
    pairs: int = 0
    settled: bool = False  # more pairs are not worth their time
    reason: str = ""  # why it has no interval


def side_rows(summary: Sequence[SummaryRow]) -> list[tuple[SummaryRow, SummaryRow]]:
    """A's and B's row of each that is judged: the headline rows, or all where there are none."""
    by_key = {row.key: row for row in summary}
    found = []
    for a in (row for row in summary if row.params.get(SIDE) == "A"):
        b = SummaryRow(a.host, a.metric, a.params | {SIDE: "B"}, unit=a.unit, status="skipped")
        spec = spec_of(a.metric, a.params)
        if a.headline or not (spec and spec.headline):
            found.append((a, by_key.get(b.key, b)))
    return found


def pairs_of(ab: AB, a: Sequence[RoundRow], b: Sequence[RoundRow]) -> Pairs:
    """Rounds of one boot share that boot's luck, so they count as one."""
    sides: list[dict[tuple[int, int], list[float]]] = [{}, {}]
    for values, rounds in zip(sides, (a, b), strict=True):
        for row in rounds:
            at = (
                ((row.pass_number + 1) // 2, 0) if ab.boots else (row.pass_number, row.round_number)
            )
            values.setdefault(at, []).append(row.value)
    return {
        at: (statistics.median(sides[0][at]), statistics.median(sides[1][at]))
        for at in sides[0]
        if at in sides[1]
    }


def paired_rows(
    ab: AB, summary: Sequence[SummaryRow], rounds: Sequence[RoundRow]
) -> list[tuple[Cost, Pairs]]:
    """Not yet judged. A row that neither side can measure here is left out."""
    by_key: dict[RowKey, list[RoundRow]] = {}
    for row in rounds:
        by_key.setdefault(row.key, []).append(row)
    rows = []
    for a, b in side_rows(summary):
        params = {key: value for key, value in a.params.items() if key != SIDE}
        cost = Cost(
            metric=a.metric, params=params, headline=a.headline, unit=a.unit, a=a.value, b=b.value
        )
        faults = [(row.status, side, row.note) for side, row in (("A", a), ("B", b))]
        cost.reason = next((f"{s} in {side}: {note}" for s, side, note in faults if s != "ok"), "")
        if {a.status, b.status} != {"skipped"}:
            rows.append((cost, pairs_of(ab, by_key.get(a.key, []), by_key.get(b.key, []))))
    return rows


def costs(ab: AB, summary: Sequence[SummaryRow], rounds: Sequence[RoundRow]) -> list[Cost]:
    rows = paired_rows(ab, summary, rounds)
    for cost, pairs in rows:
        judge_row(cost, pairs, ab, len(rows))
    return [cost for cost, _ in rows]


def judge_row(cost: Cost, pairs: Pairs, ab: AB, rows: int) -> None:
    """Fills in the rest of `cost`. `rows` is how many the run judges."""
    cost.pairs = len(pairs)
    if cost.reason or not pairs:
        cost.reason = cost.reason or "no pair was finished"
        return
    metric = metric_of(cost.metric, cost.params) or Metric(title="", unit=cost.unit)
    confidence = confidence_at(max(pairs)[0], ab.looks, rows)
    level, floor = statistics.median(a for a, _ in pairs.values()), metric.absolute_margin or 0
    if level > _NEAR_ZERO * floor:
        # Less its baseline, a figure may stray below zero in a round. Only its rank counts then.
        logs = [[math.log(max(value, level / 1000)) for value in pair] for pair in pairs.values()]
        estimate, bound = centre([b - a for a, b in logs], confidence), math.log1p(ab.within)
        cost.ratio, cost.low, cost.high = (None if x is None else math.exp(x) for x in estimate)
    else:
        estimate, bound = centre([b - a for a, b in pairs.values()], confidence), floor
        cost.difference = AbsoluteDifference(*estimate, bound)
    if estimate.low is None or estimate.high is None:
        cost.reason = f"an interval needs {fewest_pairs(confidence)} pairs; raise --budget"
        return
    if judge(estimate, bound) == "inside":
        cost.verdict = "same"
    elif abs(estimate.value) > bound and judge(estimate, 0) == "outside":
        more_is_slower = metric.better == "lower"
        cost.verdict = "slower" if (estimate.value > 0) == more_is_slower else "faster"
    narrow = estimate.high - estimate.low <= 2 * bound
    cost.settled = narrow and judge(estimate, bound) != "inconclusive"
