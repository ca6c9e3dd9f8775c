"""One headline row through the nights of one configuration."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from osmeter.bundle.rows import DISTURBED, SummaryRow
from osmeter.catalog.discovery import spec_of
from osmeter.compare.differences import Difference, differences
from osmeter.history.accepted import Acceptance, row_label
from osmeter.history.baseline import SETTLED_NIGHTS, Baseline
from osmeter.history.change_points import find_steps
from osmeter.history.nights import Night, RowName
from osmeter.history.scale import Scale, scale_of
from osmeter.history.tracker import LASTING_NIGHTS, Alert, Point, State, Tracker

_NEW_METHOD = "The method has changed since, so the alert stays until it is accepted."
_AFTER_A_BREAK = (
    f"After a long break in the runs, the alert clears only after {LASTING_NIGHTS} nights."
)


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
    baseline: Baseline | None  # what the last valid night was, or the next will be, compared with
    method_start: int = 0  # the first point measured by the present method
    held_because: str = ""  # why the alert stands, if the latest nights do not show it
    open_nights: int = 0  # the latest on which it was expected, and was unjudged or a warning

    @property
    def is_long_unjudged(self) -> bool:
        """Whether it has gone without a verdict for long enough to hide a regression."""
        return self.open_nights >= LASTING_NIGHTS and self.last.state != "skipped"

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
        """What changed between two nights that could affect this row."""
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


def _point(
    night: Night, row: SummaryRow | None, scale: Scale, was_run: bool, expected: bool
) -> Point:
    """With a cost if the figure is valid, and otherwise with the reason."""
    if night.broken:
        return Point(night, row, "broken", "the run broke")
    if row is None or row.status == "skipped":
        if not was_run and row is None:
            return Point(night, row, "skipped", "its experiment was not asked for")
        reason = (row and row.note) or "the bundle has no such row"
        return Point(night, row, "missing" if expected else "skipped", reason)
    if row.status != "ok":
        state: State = "broken" if row.status == "failed" else "invalid"
        return Point(night, row, state, row.note or f"it is marked {row.status}")
    cost = None if row.value is None else scale.cost(row.value)
    if cost is None:
        return Point(night, row, "invalid", "it has no figure above zero")
    return Point(night, row, cost=cost, disturbance=row.note.partition(DISTURBED)[2])


class _TrendBuilder:
    """Keeps a tracker for each method version, so that a stray night of another erases nothing."""

    def __init__(self, example: SummaryRow) -> None:
        self._trend = Trend(example, scale_of(example), [], None, None)
        self._spec = spec_of(example.metric, example.params)
        self._is_headline = example.headline
        self._tracker = Tracker(self._trend.scale)
        self._methods: dict[int, Tracker] = {}
        self._held: Alert | None = None
        self._expected = False  # whether a night without the row would be missing it
        self._waived_nights = 0  # judged in a row, before an accepted lapse can count again

    def add(self, night: Night, may_clear: bool) -> None:
        trend, spec, manifest = self._trend, self._spec, night.setup.manifest
        row = night.rows.get(trend.name)
        if spec and spec.name in manifest.method_versions and not night.broken:
            self._use_method(manifest.method_versions[spec.name], row)
        was_run = spec is None or spec.name in manifest.parameters.experiments
        if spec and (not self._is_headline or manifest.parameters.has_own_series(spec.name)):
            was_run = row is not None  # it depends on that night's --series
        point = _point(night, row, trend.scale, was_run, self._expected)
        trend.points.append(point)
        if point.cost is not None:
            self._held = None if may_clear else self._tracker.alert or self._held
            self._tracker.add(point)
            self._expected = True
        self._count(point)

    def _count(self, point: Point) -> None:
        trend = self._trend
        if point.is_judged and point.state != "warning":
            trend.open_nights, self._waived_nights = 0, max(0, self._waived_nights - 1)
        elif point.state == "learning" and self._tracker.baseline():
            trend.open_nights = 0
        elif self._waived_nights and not point.is_judged:
            self._waived_nights = SETTLED_NIGHTS
        elif self._expected and point.state != "skipped":
            trend.open_nights += 1

    def _use_method(self, version: int, row: SummaryRow | None) -> None:
        if version not in self._methods:
            self._methods[version] = Tracker(self._trend.scale) if self._methods else self._tracker
            # A new method may have other rows, or leave one to another profile.
            self._expected &= row is not None and row.status != "skipped"
        if self._methods[version] is not self._tracker:
            self._tracker = self._methods[version]
            self._trend.method_start = len(self._trend.points)

    def accept(self) -> None:
        for tracker in {self._tracker, *self._methods.values()}:
            tracker.accept()
        trend = self._trend
        if trend.open_nights >= LASTING_NIGHTS:
            self._waived_nights = SETTLED_NIGHTS
        # Only an absence that has begun is accepted. A later one must still be noticed.
        if trend.points and trend.last.state in ("missing", "invalid"):
            self._expected = False
            if trend.last.state == "missing":
                trend.last.state = "accepted"
        self._held, trend.open_nights = None, 0

    def finish(self) -> Trend:
        trend, tracker = self._trend, self._tracker
        standing = [(tracker.alert, ""), (self._held, _AFTER_A_BREAK)]
        standing += [(other.alert, _NEW_METHOD) for other in self._methods.values()]
        trend.alert, trend.held_because = next((s for s in standing if s[0]), (None, ""))
        if trend.alert:
            trend.baseline = trend.alert.baseline
        else:
            trend.baseline = tracker.baseline() if trend.last.cost is None else trend.last.baseline
        return trend


def build_trend(
    example: SummaryRow,
    nights: list[Night],
    acceptances: list[Acceptance],
    unsure: Collection[Night],
) -> Trend:
    """`acceptances` are those that cover the row, oldest first. An `unsure` night ends no alert."""
    builder, pending = _TrendBuilder(example), acceptances[::-1]
    for night in nights:
        while pending and pending[-1].moment < night.started:
            pending.pop()
            builder.accept()
        builder.add(night, night not in unsure)
    if pending:
        builder.accept()
    return builder.finish()
