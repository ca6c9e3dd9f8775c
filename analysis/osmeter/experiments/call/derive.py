"""Calls less their baseline, and the slope across argument counts."""

import statistics
from collections.abc import Iterator

from osmeter.derive.evidence import expect
from osmeter.derive.figure import Figure, combine, figure_of
from osmeter.derive.measured import Measured, Series
from osmeter.params import Params


def _call(series: Series, metric: str, params: Params) -> Figure:
    figure = figure_of(series, metric, params, lambda s: s["ns"] - s["baseline_ns"])
    otherwise = "the calls did not all happen with their arguments"
    expect(figure, "returns", lambda s: s["total_count"], otherwise=otherwise)
    return figure


def _per_argument(opt: str, calls: list[Figure]) -> Figure:
    counts = [float(call.params["args"]) for call in calls]
    figure = combine(
        "call.per_arg", {"opt": opt}, calls, lambda *ns: statistics.linear_regression(counts, ns)[0]
    )
    figure.signed = True
    return figure


def derive(measured: Measured) -> Iterator[Figure]:
    for opt in ("O0", "O2"):
        calls = [
            _call(series, "call.args", series.pick("args", "opt"))
            for series in measured.ours(opt=opt, bytes=None)
        ]
        yield from calls
        if len(calls) > 1:
            yield _per_argument(opt, calls)
    for series in measured.ours():
        if "bytes" in series.params:
            yield _call(series, "call.struct", series.pick("bytes"))
