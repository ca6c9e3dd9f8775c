"""Turns `--accept` into entries for the file of accepted changes."""

from pathlib import Path

from osmeter.errors import BadInput
from osmeter.history.accepted import Acceptance, RowNames
from osmeter.history.judging import History
from osmeter.history.trend import Trend
from osmeter.report.notes.entries import Entry
from osmeter.report.wording import some

_ACCEPTABLE = ("regression", "drift", "warning", "missing", "improved", "changed")


class _Option(Entry):
    def error(self, text: str) -> BadInput:
        return BadInput(f"--accept: {text}")


def _has_moved(trend: Trend) -> bool:
    return trend.state in _ACCEPTABLE or trend.is_long_unjudged


def acceptances_for(history: History, names: list[str], reason: str) -> list[Acceptance]:
    """Only rows that have moved or gone are taken, so `all` hides no later change in others."""
    known = RowNames(history.folder.nights)
    wanted = {row for name in names for row in known.find(_Option(Path(), name, 0, None))}
    acceptances = []
    for track in history.current:
        rows = {t.name for t in track.trends if _has_moved(t) and t.name in wanted}
        if rows:
            moment, host = track.nights[-1].started, track.configuration.host
            acceptances.append(Acceptance(moment, frozenset(rows), host, reason))
    if not acceptances:
        others = some([t.label for track in history.current for t in track.trends if _has_moved(t)])
        advice = f"These have changed: {others}." if others else "No row has changed."
        raise BadInput(f"There is no change to accept in {some(names)}. {advice}")
    return acceptances
