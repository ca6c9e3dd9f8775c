"""Turns one experiment's figures into the rows of the bundle's three tables."""

import math
import statistics
from dataclasses import asdict, dataclass, field, replace

from osmeter.bundle.rows import DISTURBED, CheckRow, RoundRow, Status, SummaryRow, check_numbers
from osmeter.catalog.discovery import experiment_module
from osmeter.derive import declared
from osmeter.derive.audit import Auditor, excused, unwatched
from osmeter.derive.bounds import check_bounds
from osmeter.derive.changed_series import figures_of
from osmeter.derive.evidence import attest
from osmeter.derive.figure import Check, Figure
from osmeter.derive.measured import Gap, Measured
from osmeter.derive.stats.interval import summarise_rounds
from osmeter.params import includes

NOT_RUN = Gap("failed", "the run ended before this was measured")


@dataclass
class Tables:
    summary: list[SummaryRow] = field(default_factory=list)
    rounds: list[RoundRow] = field(default_factory=list)
    checks: list[CheckRow] = field(default_factory=list)

    def add(self, measured: Measured) -> None:
        """Derives the experiment's figures and appends their rows: all of them, or none."""
        module = experiment_module(measured.spec.name, "derive") or declared
        auditor = Auditor(measured)
        new = Tables()
        for figure in figures_of(measured, module.derive):
            _check_plausible(figure)
            check_bounds(figure, measured)
            audit = auditor.checks(figure)
            other = measured.spec.metrics[figure.metric].checked_as
            checks = excused(figure.checks, audit, measured.spec)
            figure.checks = [_naming(other, check) for check in checks]
            figure.notes = figure.notes + _system_notes(figure, measured)
            row = _summary_row(figure, measured, audit)
            new.summary.append(row)
            name = row.host, row.metric, row.params
            new.rounds += [
                RoundRow(*name, pass_number=at[0], round_number=at[1], value=value)
                for at, value in sorted(figure.rounds.items())
            ]
            # A calm audit is listed for headline rows only, or it would fill the table.
            listed = [c for c in audit if row.headline or c.verdict != "pass"]
            listed += unwatched(measured) if row.headline and figure.rounds else []
            new.checks += [CheckRow(*name, **asdict(check)) for check in figure.checks + listed]
        for each in (*new.summary, *new.rounds, *new.checks):
            check_numbers(each)
        self.summary += new.summary
        self.rounds += new.rounds
        self.checks += new.checks


def _naming(quantities: dict[str, str], check: Check) -> Check:
    """A tool that compares another quantity than the row's says which."""
    quantity = quantities.get(check.against) if check.ours is not None else None
    return replace(check, note=f"{quantity}: {check.note}") if quantity else check


def _check_plausible(figure: Figure) -> None:
    figure.rounds = {at: float(v) for at, v in figure.rounds.items() if math.isfinite(v)}
    if figure.rounds and not figure.signed and statistics.median(figure.rounds.values()) <= 0:
        attest(figure, "positive", False, otherwise="the figure is not above zero")


def _system_notes(figure: Figure, measured: Measured) -> list[str]:
    """Off Linux a row says how it differs, and what evidence it goes without."""
    system = measured.system
    if system.is_linux:
        return []
    notes = [f"under Wine {system.wine}, so not a figure of Windows"] if system.wine else []
    if own := measured.spec.elsewhere.get(system.name):
        notes += [text for text, when in own.notes.items() if includes(figure.params, when)]
    lacking = (c.note for c in figure.checks if (c.kind, c.verdict) == ("evidence", "skipped"))
    return notes + [note for note in lacking if note.startswith(system.title)]


def status_of(figure: Figure) -> Status:
    if not figure.rounds:
        return (figure.gap or NOT_RUN).status
    some_failed = figure.gap is not None and figure.gap.status == "failed"
    return "suspect" if some_failed or any(c.verdict == "fail" for c in figure.checks) else "ok"


def note_of(figure: Figure, audit: list[Check]) -> str:
    if not figure.rounds:
        return (figure.gap or NOT_RUN).reason
    notes = [check.note for check in figure.checks if check.verdict == "fail"]
    if figure.gap:
        notes.append(f"some rounds gave no figure: {figure.gap.reason}")
    notes += figure.notes
    notes += [c.note for c in figure.checks if (c.kind, c.verdict) == ("evidence", "inconclusive")]
    disturbances = [check.note for check in audit if check.verdict != "pass"]
    if disturbances:
        notes.append(DISTURBED + ", ".join(disturbances))
    return "; ".join(dict.fromkeys(filter(None, notes)))


def _summary_row(figure: Figure, measured: Measured, audit: list[Check]) -> SummaryRow:
    spec = measured.spec
    row = SummaryRow(
        measured.machine.host,
        figure.metric,
        figure.params,
        unit=spec.metric(figure.metric, figure.params).unit,
        rounds=len(figure.rounds),
        headline=any((h.metric, h.params) == (figure.metric, figure.params) for h in spec.headline),
        status=status_of(figure),
        note=note_of(figure, audit),
    )
    if figure.rounds:
        in_order = [value for _, value in sorted(figure.rounds.items())]
        row.value, row.low, row.high, row.mean, row.sd = summarise_rounds(in_order)
        clocks = [hz for readings in measured.clocks.values() for hz in readings]
        if row.unit == "ns" and clocks:
            row.cycles = row.value * statistics.median(clocks) / 1e9
    return row
