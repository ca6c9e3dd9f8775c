"""The cost and the resolution of each clock."""

from collections.abc import Iterator

from osmeter.derive.evidence import expect_none
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Measured


def derive(measured: Measured) -> Iterator[Figure]:
    for series in measured.ours():
        for figure in (
            figure_of(series, "timer.read", series.pick("clock"), lambda s: s["ns"]),
            figure_of(series, "timer.resolution", series.pick("clock"), lambda s: s["step_ns"]),
        ):
            expect_none(figure, "backward_steps", otherwise="the clock ran backwards")
            yield figure
