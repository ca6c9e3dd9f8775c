"""One row of A against the same row of B: the ratio, its interval and the verdict."""

import math
import re
import statistics
from collections.abc import Sequence
from typing import Literal, get_args

from msgspec import Struct, field

from osmeter.bundle.rows import Keyed
from osmeter.catalog.discovery import headline_of, metric_of, spec_of, specs
from osmeter.catalog.spec import Metric
from osmeter.compare.inconclusive import established, to_settle
from osmeter.compare.interval import Run, gap_between, rounds_of, runs_to_settle
from osmeter.compare.margins import relative_margin
from osmeter.compare.sides import Entry, Side
from osmeter.compare.unit_mistakes import unit_mistake_hint
from osmeter.derive.stats.ratio import AbsoluteDifference, Estimate, Judgement, judge
from osmeter.params import Params
from osmeter.report.labels import Labels
from osmeter.units import Unit, shown_unit

Verdict = Literal["differs", "inconclusive", "reproduced", "ratio only", "not comparable"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)

_OF_JUDGEMENT: dict[Judgement, Verdict] = {
    "inside": "reproduced",
    "outside": "differs",
    "inconclusive": "inconclusive",
}
# A size that was found under a limit is that limit's, and its row's note names the limit.
_MEMORY_LIMIT = re.compile(r"limit(?: of|ed to) ([\d.]+ \w+)")
_LARGEST_LOG = 700  # math.exp overflows past it


class RowComparison(Struct, kw_only=True):
    metric: str
    params: Params
    headline: bool
    ratio: float | None = None  # B over A
    low: float | None = None
    high: float | None = None
    verdict: Verdict = "not comparable"
    label: str
    unit: Unit
    a: float | None
    b: float | None
    margin: float | None = None  # relative; None when `difference` decided, or nothing did
    difference: AbsoluteDifference | None = None
    a_cycles: float | None = None
    b_cycles: float | None = None
    a_runs: int = 0  # how many the figure rests on
    b_runs: int = 0
    within: float | None = None  # the narrowest relative margin that holds the whole interval
    establishes: str = ""  # these three are an inconclusive row's
    to_settle: str = ""
    runs_to_settle: int | None = None
    reason: str = ""  # why it is not comparable
    hint: str = ""
    explained_by: list[str] = field(default_factory=list)


def compare_row(
    a: Side, b: Side, one: Entry | None, other: Entry | None, within: float | None = None
) -> RowComparison:
    """One of the two entries may be missing."""
    named = max(filter(None, (one, other)), key=lambda entry: len(entry.params))
    row = RowComparison(
        metric=named.metric,
        params=named.params,
        headline=headline_of(named.metric, named.params) is not None,
        label=Labels(specs()).label(Keyed("", named.metric, named.params)),
        unit=named.unit,
        a=one.value if one else None,
        b=other.value if other else None,
        a_cycles=one.cycles if one else None,
        b_cycles=other.cycles if other else None,
    )
    if one is None or other is None:
        present = {"A": one} if one else {"B": other} if other else {}
        row.reason = _unusable(present) or f"{'B' if one else 'A'} has no such row"
        return row
    row.reason = _unusable({"A": one, "B": other}) or _mismatch(a, b, one, other)
    if row.reason:
        return row
    row.a_runs, row.b_runs = len(one.each_run), len(other.each_run)
    metric = metric_of(row.metric, row.params)
    if metric and one.passes and other.passes:
        _judge(row, metric, relative_margin(metric, [(a, one), (b, other)], within), one, other)
    else:
        row.ratio, row.verdict = _plain_ratio(row.a, row.b), "ratio only"
        row.hint = unit_mistake_hint(row.ratio or 0, row.unit) if a.reading or b.reading else ""
    return row


def _unusable(entries: dict[str, Entry]) -> str:
    faults: dict[tuple[str, str], list[str]] = {}
    for letter, entry in entries.items():
        if entry.status != "ok" or entry.value is None:
            status = "without a figure" if entry.status == "ok" else entry.status
            faults.setdefault((status, entry.note and f": {entry.note}"), []).append(letter)
    return "; ".join(
        f"{status} in {' and '.join(letters)}{note}" for (status, note), letters in faults.items()
    )


def _mismatch(a: Side, b: Side, one: Entry, other: Entry) -> str:
    if units := _unlike([e.unit for e in one.each_run], [e.unit for e in other.each_run]):
        return f"it is in {units[0]} in A and in {units[1]} in B"
    limits = _unlike(*([_memory_limit(e) or "none" for e in x.each_run] for x in (one, other)))
    if limits and not ("limit" in one.params and one.params == other.params):
        return f"the memory limit was {limits[0]} in A and {limits[1]} in B"
    if a.setup is None or b.setup is None:
        return ""
    spec = spec_of(one.metric, one.params)
    if spec is None:
        return "this version of osmeter does not know the metric"
    if versions := _unlike(*(_method_versions(side, one, spec.name) for side in (a, b))):
        return f"the method of {spec.name} is version {versions[0]} in A and {versions[1]} in B"
    return ""


def _unlike(a: Sequence[str], b: Sequence[str]) -> list[str]:
    """What each side's runs have, unless all have the same."""
    return [" or ".join(dict.fromkeys(side)) for side in (a, b)] if len({*a, *b}) > 1 else []


def _method_versions(side: Side, entry: Entry, experiment: str) -> list[str]:
    setups = (run.setup for run in side.each_run if entry.key in run.entries)
    return [str(setup.manifest.method_versions.get(experiment)) for setup in setups if setup]


def _memory_limit(entry: Entry) -> str:
    found = _MEMORY_LIMIT.search(entry.note)
    return found[1] if found else ""


def _plain_ratio(a: float | None, b: float | None) -> float | None:
    return b / a if a and b and a > 0 and 0 < b / a < math.inf else None


def _judge(row: RowComparison, metric: Metric, margin: float, one: Entry, other: Entry) -> None:
    a, b = ([Run(run.value or 0, run.passes) for run in entry.each_run] for entry in (one, other))
    rounds = [[value for run in side for value in rounds_of(run.passes)] for side in (a, b)]
    medians = [statistics.median(values) for values in rounds]
    positive = min(*map(min, rounds), *(run.value for run in a + b)) > 0
    row.ratio = _plain_ratio(*medians)
    if positive:
        gap = gap_between(a, b, logarithmic=True)
        row.ratio, row.low, row.high = _exponential(gap.estimate)
    in_units = margin * min(map(abs, medians))
    if positive and in_units >= (metric.absolute_margin or 0):
        row.margin, bound = margin, math.log1p(margin)
    else:
        gap = gap_between(a, b, logarithmic=False)
        bound = max(in_units, metric.absolute_margin or 0)
        row.difference = AbsoluteDifference(*gap.estimate, bound)
    estimate = gap.estimate
    row.verdict = "ratio only" if estimate.low is None else _OF_JUDGEMENT[judge(estimate, bound)]
    if row.verdict == "inconclusive":
        row.establishes = established(estimate, shown_unit(row), relative=row.difference is None)
        row.runs_to_settle = runs_to_settle(gap, bound, min(len(a), len(b)))
        row.to_settle = to_settle(row.runs_to_settle)
    if row.low and row.high:
        row.within = max(row.high, 1 / row.low) - 1


def _exponential(estimate: Estimate) -> list[float | None]:
    bounded = (end and max(-_LARGEST_LOG, min(end, _LARGEST_LOG)) for end in estimate)
    return [None if end is None else math.exp(end) for end in bounded]
