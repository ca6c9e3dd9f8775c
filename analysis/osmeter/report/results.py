"""One measured host's rows, as the report and each experiment's own modules look them up."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from osmeter.bundle.machine import Machine
from osmeter.bundle.manifest import Parameters
from osmeter.bundle.rows import CheckRow, Keyed, RowKey, SummaryRow
from osmeter.params import Param, Params, includes
from osmeter.report.labels import Labels
from osmeter.report.notes.model import HostNotes

if TYPE_CHECKING:
    from osmeter.report.prediction import Known, Prediction

Formula = Callable[[str, Params, "Known"], "Prediction | None"]


class Unknown(Exception):
    """Something that a prediction or an answer needs is not in the bundle. Says what."""


def counter_hz(rows: list[SummaryRow]) -> float | None:
    """The rate at which a host's time counter ticks, if that was found to be steady."""
    rates = (r for r in rows if r.key[1:] == ("clock.rate", "clock=counter") and r.status == "ok")
    return next((row.value for row in rates), None)


@dataclass(frozen=True)
class Results:
    machine: Machine
    server: Machine | None
    by_experiment: dict[str, list[SummaryRow]]  # "" holds rows that this osmeter does not know
    checks: dict[RowKey, list[CheckRow]]
    core_hz: float | None
    parameters: Parameters
    labels: Labels
    formulas: Mapping[str, Formula]  # by experiment
    notes: HostNotes = field(default_factory=HostNotes)
    server_notes: HostNotes = field(default_factory=HostNotes)
    suffix: str = ""  # tells this host's files and anchors from another's
    left_out: frozenset[str] = frozenset()  # experiments that others may build on, but not shown

    @cached_property
    def all_rows(self) -> list[SummaryRow]:
        return [row for rows in self.by_experiment.values() for row in rows]

    @cached_property
    def shown_rows(self) -> list[SummaryRow]:
        return [r for r in self.all_rows if (self.experiment_of(r) or "other") not in self.left_out]

    @cached_property
    def counter_hz(self) -> float | None:
        return counter_hz(self.all_rows)

    def rows(self, metric: str, **params: Param | None) -> list[SummaryRow]:
        """Those that have a figure. None asks for a parameter to be absent."""
        return [row for row in self._named(metric, params) if row.value is not None]

    def row(self, metric: str, **params: Param | None) -> SummaryRow:
        """The row with a figure that best fits: a headline row, or else the first."""
        if found := self.rows(metric, **params):
            return max(found, key=lambda row: row.headline)
        for gap in self._named(metric, params):
            outcome = "was skipped" if gap.status == "skipped" else "has no figure"
            raise Unknown(f"“{self.labels.label(gap)}” {outcome}")
        given = {key: value for key, value in params.items() if value is not None}
        raise Unknown(f"“{self.labels.label(Keyed('', metric, given))}” was not measured")

    def _named(self, metric: str, params: dict[str, Param | None]) -> list[SummaryRow]:
        return [row for row in self._by_metric.get(metric, []) if includes(row.params, params)]

    @cached_property
    def _by_metric(self) -> dict[str, list[SummaryRow]]:
        """Without the rows of a user's series, which need not mean what the usual ones do."""
        found: dict[str, list[SummaryRow]] = {}
        for row in self.all_rows:
            if row.headline or not self.parameters.has_own_series(self.experiment_of(row)):
                found.setdefault(row.metric, []).append(row)
        return found

    def experiment_of(self, row: SummaryRow) -> str:
        """Empty for a row that this osmeter does not know."""
        return self._experiments.get(row.key, "")

    @cached_property
    def _experiments(self) -> dict[RowKey, str]:
        return {row.key: name for name, rows in self.by_experiment.items() for row in rows}

    def checks_of(self, row: SummaryRow) -> list[CheckRow]:
        return self.checks.get(row.key, [])

    def crosschecks(self, row: SummaryRow) -> list[CheckRow]:
        return [check for check in self.checks_of(row) if check.kind == "crosscheck"]

    def tool_figures(self, row: SummaryRow) -> dict[str, float]:
        """Each tool's figure for the row's own quantity: those that a chart may draw on it."""
        return {
            check.against: check.theirs
            for check in self.crosschecks(row)
            if check.theirs and not self.labels.checked_as(row, check.against)
        }

    def without(self, experiment: str) -> "Results":
        if experiment not in self._without:
            others = {name: rows for name, rows in self.by_experiment.items() if name != experiment}
            self._without[experiment] = replace(self, by_experiment=others, checks={})
        return self._without[experiment]

    @cached_property
    def _without(self) -> dict[str, "Results"]:
        return {}
