"""One headline row through the nights of one configuration."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from osmeter.bundle.rows import DISTURBED, SummaryRow
from osmeter.catalog.discovery import spec_of
from osmeter.compare.differences import Difference, differences
from osmeter.history.accepted import Acceptance, row_label
from osmeter.history.baseline import Baseline
from osmeter.history.nights import Night, RowName
from osmeter.history.scale import Scale, scale_of
from osmeter.history.steps import find_steps
from osmeter.history.tracker import Alert, Point, State, Tracker


class ChangePoint(NamedTuple):
    night: Night  # the first at the new level
    before: float
    after: float
    causes: list[Difference]


@dataclass
class Trend:
    row: SummaryRow  # from some night: its name and unit
    scale: Scale
    points: list[Point]
    alert: Alert | None  # it stands until the row recovers or the change is accepted
    baseline: Baseline | None  # what the last valid night was, or the next will be, held against
    method_start: int = 0  # the first point measured by the present method

    @property
    def name(self) -> RowName:
        return self.row.key[1:]

    @cached_property
    def label(self) -> str:
        return row_label(self.name)

    @property
    def last(self) -> Point:
        return self.points[-1]

    @property
    def state(self) -> State:
        return self.alert.kind if self.alert else self.last.state

    def causes(self, before: Night, after: Night) -> list[Difference]:
        """What changed between two nights that could touch this row."""
        changes = differences(before.setup, after.setup)
        return [
            change for change in changes if change.could_explain(self.row.metric, self.row.params)
        ]

    def suspected_causes(self) -> list[Difference]:
        """For the alert, or else for the last night."""
        if self.alert:
            onset = 0 if self.alert.kind == "regression" else -1
            return self.causes(self.alert.before, self.alert.points[onset].night)
        before = next((p for p in reversed(self.points[:-1]) if p.cost is not None), None)
        return self.causes(before.night, self.last.night) if before else []

    @cached_property
    def change_points(self) -> list[ChangePoint]:
        valid = [(p.night, p.cost) for p in self.points[self.method_start :] if p.cost is not None]
        return [
            ChangePoint(valid[at][0], before, after, self.causes(valid[at - 1][0], valid[at][0]))
            for at, before, after in find_steps([cost for _, cost in valid], self.scale)
        ]


def _point(night: Night, row: SummaryRow | None, tracker: Tracker, was_run: bool) -> Point:
    """With a cost if the figure is valid, and otherwise with the reason."""
    if night.broken:
        return Point(night, row, "broken", "the run broke")
    if row is None or row.status == "skipped":
        if not was_run and row is None:
            return Point(night, row, "skipped", "its experiment was not asked for")
        reason = (row and row.note) or "the bundle has no such row"
        return Point(night, row, "missing" if tracker.is_expected else "skipped", reason)
    if row.status != "ok":
        state: State = "broken" if row.status == "failed" else "invalid"
        return Point(night, row, state, row.note or f"it is marked {row.status}")
    cost = None if row.value is None else tracker.scale.cost(row.value)
    if cost is None:
        return Point(night, row, "invalid", "it has no figure above zero")
    _, mark, disturbance = row.note.partition(DISTURBED)
    return Point(night, row, cost=cost, disturbance=mark + disturbance)


def follow(example: SummaryRow, nights: list[Night], acceptances: list[Acceptance]) -> Trend:
    """`acceptances` are those that cover the row, oldest first."""
    name, scale = example.key[1:], scale_of(example)
    spec = spec_of(example.metric, example.params)
    tracker, pending = Tracker(scale), acceptances[::-1]
    trend, method = Trend(example, scale, [], None, None), None
    for night in nights:
        while pending and pending[-1].moment < night.started:
            pending.pop()
            tracker.accept()
        manifest = night.setup.manifest
        version = manifest.method_versions.get(spec.name) if spec else None
        if version is not None and method not in (None, version):
            tracker, trend.method_start = Tracker(scale), len(trend.points)
        method = method if version is None else version
        was_run = spec is None or spec.name in manifest.parameters.experiments
        point = _point(night, night.rows.get(name), tracker, was_run)
        trend.points.append(point)
        if point.cost is not None:
            tracker.add(point)
    if pending:
        tracker.accept()
        if trend.last.state == "missing":
            trend.last.state = "accepted"
    trend.alert = tracker.alert
    if tracker.alert:
        trend.baseline = tracker.alert.baseline
    else:
        trend.baseline = tracker.baseline() if trend.last.cost is None else trend.last.baseline
    return trend
