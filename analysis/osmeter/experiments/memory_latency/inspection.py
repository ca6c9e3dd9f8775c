"""The levels in someone's curve, found as they would be in a run of one round."""

from osmeter import readings
from osmeter.catalog.discovery import specs
from osmeter.derive.figure import Figure
from osmeter.derive.measured import RoundId
from osmeter.derive.tabulate import note_of, status_of
from osmeter.experiments.memory_latency.level_figures import Setting, level_figures
from osmeter.experiments.memory_latency.levels import Caches
from osmeter.tables.curve import CurveFile
from osmeter.units import format_size

_ROUND = RoundId(1, 1)


def inspect_curve(curve: CurveFile, caches: Caches) -> readings.Reading:
    """`caches` are the kernel's sizes on bare metal. A level that is not shown is `unused`."""
    spec = specs()["memory_latency"]
    points = {
        size: Figure("memory.latency", {"size": size}, {_ROUND: ns})
        for size, ns in curve.points.items()
    }
    span = f"{len(points)} sizes from {format_size(min(points))} to {format_size(max(points))}"
    reading = readings.Reading(
        source=f"a latency curve in {curve.source}, {span}",
        rows=[],
        unused=[*curve.unused],
        notes=[*curve.notes],
    )
    if not caches:
        reading.notes.append("The levels are named from the curve alone; --caches would help.")
    for figure in level_figures(points, points, Setting(caches), spec):
        level, note = str(figure.params["level"]), note_of(figure, [])
        if figure.rounds:
            row = readings.LevelFigure(
                metric=figure.metric,
                params=figure.params,
                value=figure.rounds[_ROUND],
                unit=spec.metrics[figure.metric].unit,
                level=level,
                status=status_of(figure),
                note=note,
            )
            reading.rows.append(row)
        else:
            reading.unused.append(readings.Unused(where=level, text=figure.metric, reason=note))
    return reading
