"""The slope of time against trip count."""

import statistics
from collections.abc import Iterator

from osmeter.derive.evidence import attest
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Measured, Sample


def _points(sample: Sample) -> tuple[list[float], list[float]]:
    names = [name for name in sample.values if name.startswith("trips_")]
    return [float(name.split("_")[1]) for name in names], [sample[name] for name in names]


def _slope(sample: Sample) -> float:
    return statistics.linear_regression(*_points(sample)).slope


def _explained_share(sample: Sample) -> float:
    trips, times = _points(sample)
    return statistics.correlation(trips, times) ** 2 if len(set(times)) > 1 else 0.0


def derive(measured: Measured) -> Iterator[Figure]:
    tolerance = measured.spec.tolerances["linear_fit"]
    for series in measured.ours():
        figure = figure_of(series, "loop.iteration", series.pick("opt"), _slope)
        if series.samples:
            explained = statistics.median(map(_explained_share, series.samples))
            attest(
                figure,
                "linear_fit",
                explained >= 1 - tolerance,
                ours=explained,
                theirs=1,
                tolerance=tolerance,
                otherwise=f"time does not grow in line with the trip count (R² {explained:.2f})",
                remark=f"a straight line explains {explained:.1%} of the variance",
            )
        yield figure
