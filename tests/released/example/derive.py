from collections.abc import Iterator

from osmeter.derive.evidence import expect
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Measured


def derive(measured: Measured) -> Iterator[Figure]:
    for series in measured.ours():
        figure = figure_of(series, "my.metric", series.pick("key"), lambda s: s["ns"])
        expect(figure, "happened", lambda s: s["total_count"], otherwise="it did not happen")
        yield figure
