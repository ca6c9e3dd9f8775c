"""Tonight's valid headline figures, for Bencher and for github-action-benchmark."""

from collections.abc import Iterator
from typing import Any

from osmeter.bundle.rows import SummaryRow
from osmeter.history.judging import History
from osmeter.history.trend import Trend

# Only `latency` is built into Bencher with our unit. It makes the others on first use.
_MEASURES = {
    "ns": "latency",
    "B/s": "bytes-per-second",
    "B": "bytes",
    "Hz": "hertz",
    "ratio": "ratio",
}


def _figures(history: History) -> Iterator[tuple[str, Trend, SummaryRow]]:
    """Names hold no label, because a reworded label would start a new chart."""
    for track in history.current:
        for trend in track.trends:
            if (
                trend.last.row
                and trend.last.cost is not None
                and not trend.last.explained_by_disturbance
            ):
                host, profile = track.configuration[:2]
                yield "/".join(filter(None, (host, profile, *trend.name))), trend, trend.last.row


def as_bencher_v0(history: History) -> dict[str, Any]:
    benchmarks = {}
    for name, _, row in _figures(history):
        metric = {"value": row.value, "lower_value": row.low, "upper_value": row.high}
        benchmarks[name] = {_MEASURES[row.unit]: {k: v for k, v in metric.items() if v is not None}}
    return benchmarks


def as_bencher_v1(history: History) -> dict[str, Any]:
    return {name: [{"measures": measures}] for name, measures in as_bencher_v0(history).items()}


def as_benchmark_action(history: History, higher_is_better: bool) -> list[dict[str, Any]]:
    """The action takes one direction for a whole file. A row with neither is left out."""
    entries = []
    for name, trend, row in _figures(history):
        if trend.scale.can_be_worse and (trend.scale.sign < 0) == higher_is_better:
            entry = {"name": name, "unit": row.unit, "value": row.value, "extra": trend.label}
            if row.low is not None and row.high is not None:
                entry["range"] = f"± {(row.high - row.low) / 2:.3g}"
            entries.append(entry)
    return entries
