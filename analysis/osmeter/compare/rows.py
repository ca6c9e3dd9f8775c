"""One row of A against the same row of B: the ratio, its interval and the verdict."""

import math
import re
import statistics
from typing import Literal, get_args

from msgspec import Struct, field

from osmeter.bundle.rows import Keyed
from osmeter.catalog.discovery import headline_of, metric_of, spec_of, specs
from osmeter.catalog.spec import Metric
from osmeter.compare.interval import difference_between, log_ratio_between, rounds_of
from osmeter.compare.margins import relative_margin
from osmeter.compare.sides import Entry, Side
from osmeter.compare.unit_mistakes import unit_mistake_hint
from osmeter.derive.stats.ratio import Estimate, Judgement, judge
from osmeter.params import Params
from osmeter.report.labels import Labels
from osmeter.units import Unit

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


class AbsoluteDifference(Struct):
    """B less A, in the row's unit."""

    value: float
    low: float | None
    high: float | None
    margin: float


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
    reason: str = ""  # why it is not comparable
    hint: str = ""
    explained_by: list[str] = field(default_factory=list)


def compare_row(a: Side, b: Side, one: Entry | None, other: Entry | None) -> RowComparison:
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
    metric = metric_of(row.metric, row.params)
    if metric and one.passes and other.passes:
        _judge(row, metric, relative_margin(metric, [(a, one), (b, other)]), one, other)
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
    if one.unit != other.unit:
        return f"it is in {one.unit} in A and in {other.unit} in B"
    limits = [_memory_limit(entry) or "none" for entry in (one, other)]
    if limits[0] != limits[1] and not ("limit" in one.params and one.params == other.params):
        return f"the memory limit was {limits[0]} in A and {limits[1]} in B"
    if a.setup is None or b.setup is None:
        return ""
    spec = spec_of(one.metric, one.params)
    if spec is None:
        return "this version of osmeter does not know the metric"
    versions = [setup.manifest.method_versions.get(spec.name) for setup in (a.setup, b.setup)]
    if versions[0] != versions[1]:
        return f"the method of {spec.name} is version {versions[0]} in A and {versions[1]} in B"
    return ""


def _memory_limit(entry: Entry) -> str:
    found = _MEMORY_LIMIT.search(entry.note)
    return found[1] if found else ""


def _plain_ratio(a: float | None, b: float | None) -> float | None:
    return b / a if a and b and a > 0 and 0 < b / a < math.inf else None


def _judge(row: RowComparison, metric: Metric, margin: float, one: Entry, other: Entry) -> None:
    rounds = rounds_of(one.passes), rounds_of(other.passes)
    medians = [statistics.median(values) for values in rounds]
    positive = min(map(min, rounds)) > 0
    row.ratio = _plain_ratio(*medians)
    if positive:
        estimate = log_ratio_between(one.passes, other.passes)
        row.ratio, row.low, row.high = _exponential(estimate)
    in_units = margin * min(map(abs, medians))
    if positive and in_units >= (metric.absolute_margin or 0):
        row.margin, bound = margin, math.log1p(margin)
    else:
        estimate = difference_between(one.passes, other.passes)
        bound = max(in_units, metric.absolute_margin or 0)
        row.difference = AbsoluteDifference(*estimate, bound)
    row.verdict = "ratio only" if estimate.low is None else _OF_JUDGEMENT[judge(estimate, bound)]


def _exponential(estimate: Estimate) -> list[float | None]:
    bounded = (end and max(-_LARGEST_LOG, min(end, _LARGEST_LOG)) for end in estimate)
    return [None if end is None else math.exp(end) for end in bounded]
