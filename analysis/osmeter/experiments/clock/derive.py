"""The counter's rate and the core's."""

import statistics
from collections.abc import Iterator

from osmeter.derive.evidence import attest, expect, unavailable
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Measured


def derive(measured: Measured) -> Iterator[Figure]:
    for series in measured.ours():
        figure = figure_of(series, "clock.rate", series.pick("clock"), lambda s: s["hz"])
        if series.params["clock"] == "counter":
            otherwise = "the CPU does not report an invariant time stamp counter"
            expect(figure, "invariant", lambda _: 1, otherwise=otherwise)
        elif figure.rounds:
            _check_steady(figure, measured.spec.tolerances["steady_clock"])
        yield figure


def _check_steady(figure: Figure, tolerance: float) -> None:
    passes = sorted({at.pass_number for at in figure.rounds})
    if len(passes) < 2:
        unavailable(figure, "steady_clock", "it takes two passes to see a change")
        return
    first, last = (
        statistics.median(hz for at, hz in figure.rounds.items() if at.pass_number == number)
        for number in (passes[0], passes[-1])
    )
    attest(
        figure,
        "steady_clock",
        max(first, last) <= min(first, last) * (1 + tolerance),
        ours=last,
        theirs=first,
        tolerance=tolerance,
        otherwise=f"the core clock went from {first / 1e9:.2f} to {last / 1e9:.2f} GHz in the run",
        remark=f"{first / 1e9:.2f} GHz in the first pass, and {last / 1e9:.2f} in the last",
    )
