"""The conclusion that every view of a history opens on."""

import statistics

from osmeter.history.judging import History, Track
from osmeter.history.wording import TONES, explain, track_title, when
from osmeter.report.document import Banner, Paragraph
from osmeter.report.wording import count, sentence, some

_KINDS = {
    "regression": ("Regression", "regression"),
    "drift": ("Drift", "drifting row"),
    "warning": ("Warning", "one-night warning"),
    "missing": ("Missing", "missing row"),
    "invalid": ("Invalid measurement", "invalid measurement"),
    "broken": ("Not measured", "row that failed"),
    "improved": ("Improved", "improved row"),
}


def _broken(history: History) -> list[Track]:
    return [track for track in history.current if track.nights[-1].broken]


def _rows(history: History, state: str) -> dict[tuple[str, str], list[str]]:
    """The labels of the rows in a state, for each place and reason."""
    rows: dict[tuple[str, str], list[str]] = {}
    for track, trend in history.trends(state):
        if not (state == "broken" and track.nights[-1].broken):
            place = f" on {track_title(track)}" if len(history.current) > 1 else ""
            rows.setdefault((place, explain(trend)), []).append(trend.label)
    return rows


def findings(history: History) -> list[Paragraph]:
    found = [
        Paragraph(f"{entry.name}: {entry.reason}", "Damaged bundle.", "bad")
        for entry in history.folder.damaged_newest()
    ]
    for track in _broken(history):
        night = track.nights[-1]
        text = f"{track_title(track)}, {when(night)}: {sentence(night.broken)}"
        found.append(Paragraph(f"{text} Its rows are not judged.", "Broken run.", "bad"))
    for state, (lead, _) in _KINDS.items():
        found += [
            Paragraph(f"{some(labels)}{place}: {reason}", f"{lead}.", TONES[state])
            for (place, reason), labels in _rows(history, state).items()
        ]
    return found


def _tally(history: History) -> str:
    judged = sum(
        trend.last.cost is not None and trend.last.baseline is not None
        for track in history.current
        for trend in track.trends
    )
    parts = [f"{count(judged, 'headline row')} held against a baseline"]
    for state in ("regression", "drift", "warning", "missing", "invalid", "improved"):
        if rows := history.trends(state):
            parts.append(count(len(rows), _KINDS[state][1]))
    if learning := history.trends("learning"):
        usual = statistics.mode(trend.last.reason for _, trend in learning)
        parts.append(f"{len(learning):,} still learning ({usual})")
    if damaged := history.folder.damaged:
        parts.append(f"{count(len(damaged), 'damaged bundle')} left out")
    return ", ".join(parts) + "."


def banner(history: History) -> Banner:
    tally = _tally(history)
    if history.alerts:
        return Banner(f"{count(len(history.alerts), 'row')} got worse", tally, "bad")
    if history.folder.damaged_newest():
        return Banner("The newest bundle is damaged", tally, "bad")
    if _broken(history) or history.trends("broken"):
        return Banner("The last run broke", tally, "bad")
    if history.trends("warning"):
        return Banner("No confirmed regression, but a bad night", tally, "warning")
    if history.trends("missing", "invalid"):
        return Banner("No regression found, but not every row could be judged", tally, "warning")
    if not history.trends("ok", "improved", "changed", "accepted"):
        return Banner("Too few nights to judge", tally, "muted")
    return Banner("No regression", tally, "good")
