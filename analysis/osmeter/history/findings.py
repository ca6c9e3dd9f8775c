"""The conclusion that every view of a history opens on."""

import statistics

from osmeter.catalog.discovery import specs
from osmeter.history.gate import Verdict
from osmeter.history.judging import History, HostHistory
from osmeter.history.messages import TONES, explain, track_title
from osmeter.report.disturbances import causes
from osmeter.report.document import Banner, Paragraph
from osmeter.report.labels import Labels
from osmeter.report.wording import count, some

_KINDS = {
    "regression": ("Regression", "regression"),
    "drift": ("Drift", "drifting row"),
    "warning": ("Warning", "one-night warning"),
    "missing": ("Missing", "missing row"),
    "invalid": ("Invalid measurement", "invalid measurement"),
    "broken": ("Not measured", "row that failed"),
    "improved": ("Improved", "improved row"),
}


def _place(history: History, track: HostHistory) -> str:
    return f" on {track_title(track)}" if len(history.current) > 1 else ""


def _rows(history: History, state: str) -> dict[tuple[str, str], list[str]]:
    """The labels of the rows in a state, for each place and reason."""
    rows: dict[tuple[str, str], list[str]] = {}
    for track, trend in history.trends(state):
        if not (state == "broken" and track.nights[-1].broken):
            place = _place(history, track)
            rows.setdefault((place, explain(trend)), []).append(trend.label)
    return rows


def _opens(verdict: Verdict) -> bool:
    """Whether the banner is about the first thing that could not be judged."""
    return bool(verdict.problems) and verdict.problems[0].headline == verdict.headline


def findings(history: History, verdict: Verdict) -> list[Paragraph]:
    found = [
        Paragraph(f"{entry.name}: {entry.reason}", "Damaged bundle.", "bad")
        for entry in history.damaged_newest
    ]
    found += [
        Paragraph(problem.text, "Not judged.", "bad")
        for problem in verdict.problems[_opens(verdict) :]
    ]
    for state, (lead, _) in _KINDS.items():
        found += [
            Paragraph(f"{some(names)}{place}: {reason}", f"{lead}.", TONES[state])
            for (place, reason), names in _rows(history, state).items()
        ]
    labels = Labels(specs())
    for track in history.current:
        place = _place(history, track)
        rows = (trend.last.row for trend in track.trends if trend.last.disturbance)
        found += [
            Paragraph(f"{labels.some(cause.rows)}{place}: {cause.text}.", "Disturbed.", "warning")
            for cause in causes(filter(None, rows))
        ]
    return found


def _tally(history: History) -> str:
    judged = sum(trend.last.is_judged for track in history.current for trend in track.trends)
    parts = [f"{count(judged, 'headline row')} compared with a baseline"]
    for state in ("regression", "drift", "warning", "missing", "invalid", "improved"):
        if rows := history.trends(state):
            parts.append(count(len(rows), _KINDS[state][1]))
    if learning := history.trends("learning"):
        usual = statistics.mode(trend.last.reason for _, trend in learning)
        parts.append(f"{len(learning):,} still learning ({usual})")
    if damaged := history.folder.damaged:
        parts.append(f"{count(len(damaged), 'damaged bundle')} left out")
    return ", ".join(parts) + "."


def banner(history: History, verdict: Verdict) -> Banner:
    text = verdict.problems[0].text if _opens(verdict) else _tally(history)
    return Banner(verdict.headline, text, verdict.tone)
